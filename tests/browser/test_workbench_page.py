"""The workbench's main workflows, and its accessibility."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness.workbench import Workbench
from benchmarks.keystrokes import measure
from pas_core.relations import ALL_LAYERS
from pas_core.slots import Target
from tests.support import demo

MARKUP = "<b>&amp;</b><img/src=x>"


def test_a_newcomer_is_guided_through_the_first_document(create_demo, page):
    """Runs first, because the admin is a newcomer only until the first judgement."""
    workbench = Workbench(page).open_url(create_demo("Guided", knp=demo(2)).url + "review/")
    assert workbench.document == "demo-01"
    for step, keys in enumerate((["Enter"], ["l"], ["a"], ["u"], ["f", "Escape"], ["s"]), 1):
        expect(page.locator("#tutorial-step")).to_have_text(f"{step} / 6")
        workbench.press_keys(*keys)
    assert workbench.wait_until_ready().document == "demo-02"
    expect(page.locator("#tutorial")).to_be_hidden()


def test_a_finished_document_is_read_again_when_the_project_gains_a_layer(create_demo, page):
    project = create_demo("Growing", knp=demo(1))
    workbench = project.open_document(page, "demo-01")
    workbench.press_keys("d", "Shift+Enter")
    workbench.wait_until_ready().wait_for_save_state("saved")
    page.goto(f"{project.url}settings/")
    page.get_by_label("Coreference").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Open 1 complete document again").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("The settings are saved.")
    page.evaluate("sessionStorage.clear()")  # removes the stored position
    assert project.open_document(page, "demo-01").focus[0] == int(
        page.locator("[data-row]").first.get_attribute("data-row")
    )
    expect(page.locator("#unfinished-layers-banner")).to_contain_text("Coreference")


def test_a_right_predicate_costs_one_key_and_is_summarized_as_a_sentence(core_project, page):
    workbench = core_project.open_document(page, "demo-01")
    workbench.focus_phrase(2)
    expect(page.locator("#predicate-summary")).to_have_text("友達が 著者に りんごを くれました")
    expect(page.locator("#arcs path")).to_have_count(2)
    workbench.press_keys("Enter")
    assert workbench.focus[0] > 2
    expect(workbench.get_cell(2, "ガ")).to_have_class("value confirmed")
    assert set(core_project.export_document(workbench, "demo-01").slots) == {(2, "ガ"), (2, "ヲ"), (2, "ニ")}


def test_a_number_takes_its_candidate_and_the_dot_repeats_it(core_project, page):
    workbench = core_project.open_document(page, "demo-03")
    workbench.focus_slot(5, "ヲ")
    number = page.locator("#candidates .select-candidate", has_text="鍋").locator("kbd").inner_text()
    workbench.press_keys(number)
    workbench.focus_slot(7, "ヲ")
    workbench.press_keys(".")
    expect(workbench.get_cell(7, "ヲ")).to_have_class("value corrected")
    assert core_project.export_document(workbench, "demo-03").slots == {
        (phrase, "ヲ"): (Target(4, "鍋"),) for phrase in (5, 7)
    }


def test_finishing_shows_what_is_unjudged_and_can_be_undone_from_the_next_document(core_project, page):
    workbench = core_project.open_document(page, "demo-04")
    workbench.focus_phrase(3)
    workbench.press_keys("Enter", "d")
    expect(page.locator("#unjudged")).to_contain_text("放つ")
    expect(page.locator("#unjudged")).not_to_contain_text("知らせる")
    workbench.press_keys("N", "y")
    assert workbench.wait_until_ready().document == "demo-05"
    assert {phrase for phrase, _ in core_project.export_document(workbench, "demo-04", mode_option=None).slots} == {3}
    workbench.press_keys("u")
    assert workbench.document == "demo-04"
    assert core_project.export_document(workbench, "demo-04", mode_option=None) is None


def test_an_unfit_document_keeps_its_reason_and_stays_out_of_the_export(core_project, page):
    workbench = core_project.open_document(page, "demo-06")
    workbench.press_keys("d", "Shift+Enter")
    workbench.wait_until_ready().wait_for_save_state("saved")
    core_project.open_document(page, "demo-06").press_keys("X")
    workbench.submit_prompt("文が途中で切れている")
    assert core_project.export_document(workbench.wait_until_ready(), "demo-06", mode_option=None) is None
    core_project.open_document(page, "demo-06")
    expect(page.locator("#document-status")).to_contain_text("文が途中で切れている")


def test_the_queue_shows_the_selection_reason_and_prefetches_the_next_document(core_project, page):
    with page.expect_response(
        lambda response: "/next/" in response.url and response.request.post_data_json["holding"]
    ) as prefetch:
        workbench = Workbench(page).open_url(f"{core_project.url}review/")
    expect(page.locator("#selection-reason")).not_to_be_empty()
    first, second = workbench.document, prefetch.value.json()["sheet"]["name"]
    page.context.set_offline(True)
    workbench.press_keys("s")
    assert workbench.wait_until_ready().document == second != first


def test_markup_stays_text_wherever_it_is_shown(create_demo, page):
    knp = demo(1).replace("友達 ともだち 友達", f"{MARKUP} ともだち {MARKUP}").replace("くれ", MARKUP)
    project = create_demo("Markup", layers=ALL_LAYERS, knp=knp + knp.replace("demo-01", "demo-02"))
    for document in ("demo-01", "demo-02"):
        workbench = project.open_document(page, document)
        workbench.focus_slot(2, "ヲ")
        workbench.pick_phrase(0)
        for key in "bc":
            workbench.press_keys(key)
            workbench.submit_prompt(MARKUP)
        workbench.wait_for_save_state("saved")
    for selector in (
        "#text",
        "#predicate-summary",
        ".memo",
        ".chip",
        "#candidates",
        "#comments",
        "#advice",
        "#precedents",
    ):
        expect(page.locator(selector)).to_contain_text(MARKUP)
    workbench.press_keys("d")
    expect(page.locator("#unjudged")).to_be_visible()
    expect(page.locator("#workbench img")).to_have_count(0)


@pytest.mark.parametrize(("scheme", "language", "confirm"), [("light", "en", "Confirm"), ("dark", "ja", "確定")])
def test_axe_finds_nothing_serious(layered_project, page, scheme, language, confirm):
    def assert_no_serious_violations():
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        assert [(violation["id"], [node["html"] for node in violation["nodes"]]) for violation in serious] == []

    page.emulate_media(color_scheme=scheme)
    page.context.add_cookies([{"name": "django_language", "value": language, "url": layered_project.site.url}])
    workbench = layered_project.open_document(page, "demo-02")
    workbench.focus_slot(12, "ガ")
    workbench.press_keys("a", "P")
    expect(page.locator("#advice")).to_be_visible()
    expect(page.locator("#predicate-header .primary")).to_contain_text(confirm)
    expect(workbench.get_cell(12, "ガ").locator("..")).to_have_attribute(
        "title", {"en": "corrected", "ja": "修正済み"}[language]
    )
    assert_no_serious_violations()
    for key in "f?tbd":
        workbench.press_keys(key)
        assert_no_serious_violations()
        workbench.press_keys("Escape")


def test_the_keystroke_benchmark_reaches_gold(site, page, tmp_path):
    (tmp_path / "gold.knp").write_text(demo(14).removeprefix(demo(10)), encoding="utf-8")
    result = measure(site, page, tmp_path)
    assert result["export_matches_gold"]
    assert result["keystrokes"] >= result["changed_slots"] / 4 + result["documents"] > 4
