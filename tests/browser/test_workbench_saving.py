"""Nothing that a user did is lost, whatever the network, the server or another tab does."""

from playwright.sync_api import expect

from benchmarks.harness.workbench import Workbench
from pas_core.slots import Target

AUTHOR, READER, SOMEONE = ((Target(None, name),) for name in ("著者", "読者", "不特定:人"))


def test_work_done_while_the_server_is_down_arrives_when_it_is_back(core_project, site, page):
    workbench = core_project.open_document(page, "demo-01")
    workbench.focus_slot(2, "ガ")
    site.stop()
    try:
        workbench.press_keys("r")
        workbench.focus_slot(6, "ガ")
        workbench.press_keys("p")
        workbench.wait_for_save_state("offline")
        expect(page.locator("#save-status")).to_contain_text("2 changes")
    finally:
        site.start()
    assert core_project.export_document(workbench, "demo-01").slots == {(2, "ガ"): READER, (6, "ガ"): SOMEONE}


def test_unsent_work_survives_a_reload_and_a_closed_tab(core_project, page):
    page.route("**/writes/", lambda route: route.abort())
    workbench = core_project.open_document(page, "demo-02")
    workbench.focus_slot(4, "ガ")
    workbench.press_keys("r")
    workbench.reload_page().wait_for_save_state("offline")
    expect(workbench.get_cell(4, "ガ")).to_have_text("読者")
    page.close()
    other = core_project.open_document(page.context.new_page(), "demo-20")
    assert core_project.export_document(other, "demo-02").slots == {(4, "ガ"): READER}


def test_keys_take_effect_ahead_of_the_network_and_are_saved_in_order(core_project, page):
    held_routes = []
    workbench = core_project.open_document(page, "demo-03")
    page.route("**/writes/", lambda route: held_routes.append(route))
    workbench.focus_slot(3, "ガ")
    workbench.press_keys(*"arpn" * 8, "r", "A", "u", "P", "j", "a")
    expect(workbench.get_cell(3, "ガ")).to_have_text("読者 ？ 不特定:人")
    workbench.wait_for_save_state("saving")
    assert len(held_routes) == 1

    # The server processes the first request and its response is lost, so that the page has to send it twice.
    page.route("**/writes/", lambda route: route.continue_())
    assert held_routes[0].fetch().ok
    held_routes[0].abort()
    slots = core_project.export_document(workbench, "demo-03").slots
    assert slots == {(3, "ガ"): (*READER, Target(None, "不特定:人", "？")), (workbench.focus[0], "ガ"): AUTHOR}


def create_conflict(core_project, page, document, phrase):
    """Save 読者 in one tab, then enter 不特定:人 in a second tab that has the stale revision."""
    first = core_project.open_document(page, document)
    second = Workbench(page.context.new_page()).open_url(page.url)
    for workbench, key in ((first, "r"), (second, "p")):
        workbench.wait_for_save_state("saved")
        workbench.focus_slot(phrase, "ガ")
        workbench.press_keys(key)
        first.wait_for_save_state("saved" if workbench is first else "refused")
    expect(second.page.locator("#conflict td + td")).to_have_text(["読者", "不特定:人"])
    return first, second


def test_two_tabs_on_one_slot_show_both_versions_and_the_later_one_can_win(core_project, page):
    first, second = create_conflict(core_project, page, "demo-04", 3)
    second.page.click("[data-resolution=mine]")
    assert core_project.export_document(second, "demo-04").slots == {(3, "ガ"): SOMEONE}
    expect(first.get_cell(3, "ガ")).to_have_text("不特定:人")


def test_the_saved_version_can_be_kept_and_editing_continues_from_it(core_project, page):
    _, second = create_conflict(core_project, page, "demo-05", 5)
    second.page.click("[data-resolution=theirs]")
    expect(second.get_cell(5, "ガ")).to_have_text("読者")
    second.press_keys("A")
    assert core_project.export_document(second, "demo-05").slots == {(5, "ガ"): (*READER, Target(None, "著者", "？"))}


def test_undo_and_redo_survive_a_reload(core_project, page):
    workbench = core_project.open_document(page, "demo-06")
    workbench.focus_slot(2, "ガ")
    workbench.press_keys("r", "p")
    workbench.reload_page().press_keys("u", "u")
    expect(workbench.get_cell(2, "ガ")).to_have_class("value proposed")
    assert core_project.export_document(workbench, "demo-06").slots == {}
    workbench.reload_page().press_keys("U")
    assert core_project.export_document(workbench, "demo-06").slots == {(2, "ガ"): READER}


def test_a_page_shows_the_work_that_was_saved_while_it_loaded(core_project, page):
    held_routes = []
    page.route("**/writes/", lambda route: held_routes.append(route))
    first = core_project.open_document(page, "demo-09")
    first.focus_slot(2, "ガ")
    with page.expect_request("**/writes/"):
        first.press_keys("r")
    first.wait_for_save_state("saving")

    def respond_with_stale_page(route):
        stale = route.fetch()
        held_routes[0].continue_()
        first.wait_for_save_state("saved")
        route.fulfill(response=stale)

    second = Workbench(page.context.new_page())
    second.page.route(page.url, respond_with_stale_page)
    second.open_url(page.url).focus_slot(2, "ガ")
    page.close()
    expect(second.get_cell(2, "ガ")).to_have_text("読者", timeout=5000)
    second.press_keys("p")
    assert core_project.export_document(second, "demo-09").slots == {(2, "ガ"): SOMEONE}


def test_work_waits_for_a_lost_login(core_project, site, page):
    workbench = core_project.open_document(page, "demo-07")
    workbench.focus_slot(2, "ガ")
    page.context.clear_cookies()
    workbench.press_keys("r")
    workbench.wait_for_save_state("signed-out")
    site.sign_in(page.context.new_page())
    assert core_project.export_document(workbench, "demo-07").slots == {(2, "ガ"): READER}


def press_with_ime(page, code, shift=False, composing=""):
    """Dispatch a key as a browser reports it with an IME on: with a `code`, but no character."""
    session = page.context.new_cdp_session(page)
    if composing:
        session.send("Input.imeSetComposition", {"text": composing, "selectionStart": 0, "selectionEnd": 0})
    key = "Enter" if code == "Enter" else "Process"
    event = {"key": key, "code": code, "windowsVirtualKeyCode": 229, "modifiers": 8 * shift}
    for kind in ("rawKeyDown", "keyUp"):
        session.send("Input.dispatchKeyEvent", {"type": kind, **event})


def test_keys_work_with_an_ime_on_and_its_enter_never_submits(core_project, page):
    workbench = core_project.open_document(page, "demo-08")
    workbench.focus_slot(3, "ガ")
    press_with_ime(page, "KeyR")
    press_with_ime(page, "KeyP", shift=True)
    expect(workbench.get_cell(3, "ガ")).to_have_text("読者 ？ 不特定:人")

    press_with_ime(page, "KeyB")
    press_with_ime(page, "Enter", composing="かくにん")
    page.keyboard.insert_text("確認")
    press_with_ime(page, "Enter")  # Safari sends it after the conversion has ended
    expect(page.locator("#prompt-text")).to_be_visible()
    workbench.submit_prompt("する")
    assert workbench.focus == (3, "ガ")
    assert core_project.export_document(workbench, "demo-08").memos == {3: "確認する"}
