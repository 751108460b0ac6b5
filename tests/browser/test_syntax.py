"""From plain text to an export, with syntax corrections."""

import zipfile

import pytest
from playwright.sync_api import expect
from rhoknp import Document as Oracle

import pas_core
from benchmarks.harness.workbench import Workbench, create_project, wait_for_jobs
from pas_core.slots import Target
from tests.editing import KNP

TEXT = "太郎は 図書館で本を借りた。\n家で読んだ。"


def get_phrase_spans(page):
    return page.locator("#text [data-phrase]")


def press_editor_keys(workbench, *keys):
    """Press `keys` in the syntax editor. A key that opens a dialog is ignored during a request, so wait first."""
    for key in keys:
        if key in "pcmrndt":
            expect(workbench.page.locator("#syntax")).to_have_attribute("aria-busy", "false")
        workbench.press_keys(key)


def close_editor(workbench):
    workbench.press_keys("Escape")
    expect(workbench.page.locator("#syntax")).to_be_hidden()


def test_pasted_text_is_corrected_annotated_and_exported(site, page):
    project = create_project(site, page, "Text")
    page.fill("[name=text]", TEXT)
    page.click("form.fields button.primary")
    expect(page.locator(".report")).to_contain_text("Read 1 document, 2 sentences")
    wait_for_jobs(page, project)
    workbench = Workbench(page).open_url(f"{project}review/")
    expect(page.locator(".workbench-header [data-syntax=automatic]")).to_be_visible()
    expect(get_phrase_spans(page)).to_have_text(["太郎は ", "図書", "館で", "本を", "借りた。", "家で", "読んだ。"])

    workbench.focus_slot(6, "ヲ")
    workbench.pick_phrase(3)
    workbench.focus_phrase(2)
    press_editor_keys(workbench, "T", "1", "v")
    close_editor(workbench)
    expect(get_phrase_spans(page)).to_have_text(["太郎は ", "図書館で", "本を", "借りた。", "家で", "読んだ。"])
    expect(page.locator(".workbench-header [data-syntax=checked]")).to_be_visible()
    expect(workbench.get_cell(5, "ヲ")).to_have_text("本")
    wait_for_jobs(page.context.new_page(), project)
    expect(workbench.get_cell(3, "ガ")).to_have_class("value proposed")
    workbench.focus_slot(5, "ガ")
    workbench.pick_phrase(0)
    workbench.wait_for_save_state("saved")

    page.goto(f"{project}exports/")
    page.click("#export-partial")
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("link", name="Download").click(timeout=60_000)
    with zipfile.ZipFile(download.value.path()) as archive:
        knp = archive.read(archive.namelist()[0]).decode()
    verb = Oracle.from_knp(knp).base_phrases[5]
    assert {case: [a.base_phrase.text for a in verb.pas.get_arguments(case)] for case in "ガヲ"} == {
        "ガ": ["太郎は "],
        "ヲ": ["本を"],
    }
    assert pas_core.original_text(pas_core.read_knp(knp)[0]) == TEXT
    assert knp.count("TENIOHA-SYNTAX:checked") == 2


@pytest.fixture(scope="module")
def syntax_project(create_demo):
    return create_demo("Tosses", knp="".join(KNP.replace("toss", name) for name in ("words", "join", "tabs", "undo")))


def test_every_kind_of_edit_is_made_by_keyboard(syntax_project, page):
    workbench = syntax_project.open_document(page, "words")
    workbench.focus_phrase(0)
    page.context.set_offline(True)
    workbench.press_keys("T")
    expect(page.locator("#syntax-error")).to_contain_text("The server does not answer.")
    workbench.press_keys("3", "r")  # neither may reach the page behind, where they judge
    close_editor(workbench)
    expect(page.locator("#save-status")).to_have_attribute("data-state", "saved")
    page.context.set_offline(False)
    press_editor_keys(workbench, "T", "L", "L", "n")
    workbench.select_menu_item("ARTIFACT")
    press_editor_keys(workbench, "d")
    workbench.select_menu_item("銀貨")
    press_editor_keys(workbench, "t")
    workbench.select_menu_item("A")
    press_editor_keys(workbench, "j", "p")
    workbench.select_menu_item("固有名詞")
    press_editor_keys(workbench, "r")
    workbench.submit_prompt("ギンカ")
    press_editor_keys(workbench, "m")
    workbench.submit_prompt("<b>銀</b>")
    expect(page.locator("#morpheme-details")).to_contain_text("<b>銀</b>")
    press_editor_keys(workbench, "j", "j", "c")
    workbench.select_menu_item("母音動詞 基本連用形")
    press_editor_keys(workbench, "3", "k", "l", "l", "l", "4")
    close_editor(workbench)
    exported = syntax_project.export_document(workbench, "words")
    assert exported.lines[2] == "+ 1A <NE:ARTIFACT:太郎が>"
    assert exported.phrases[1].morphemes[0][:5] == ("銀貨", "ギンカ", "<b>銀</b>", "名詞", "固有名詞")
    assert exported.phrases[-1].morphemes[0].form == "基本連用形"
    assert [[exported.phrases[index].surface for index in sentence.phrases] for sentence in exported.sentences] == [
        ["太郎が", "銀貨", "投げる"],
        ["。", "落ちた"],
    ]


def test_a_join_asks_about_colliding_judgements_and_undo_and_redo_go_through_it(syntax_project, page):
    workbench = syntax_project.open_document(page, "join")
    for phrase, key in ((1, "a"), (2, "r")):
        workbench.focus_slot(phrase, "ガ")
        workbench.press_keys(key)
    press_editor_keys(workbench, "T", "1")
    expect(page.locator("#menu-title")).to_contain_text("Both phrases have ガ")
    workbench.press_keys("Escape")
    press_editor_keys(workbench, "1")
    workbench.select_menu_item("Both")
    close_editor(workbench)
    expect(workbench.get_cell(1, "ガ")).to_have_text("著者 AND 読者")

    workbench.press_keys("u", "u")
    expect(get_phrase_spans(page)).to_have_count(4)
    expect(workbench.get_cell(2, "ガ")).not_to_have_text("読者")
    assert syntax_project.export_document(workbench, "join").slots == {(1, "ガ"): (Target(None, "著者"),)}
    workbench.reload_page().press_keys("U", "U")
    expect(get_phrase_spans(page)).to_have_count(3)
    assert syntax_project.export_document(workbench, "join").slots == {
        (1, "ガ"): (Target(None, "著者"), Target(None, "読者", "AND"))
    }


def test_a_tab_that_has_the_old_syntax_still_judges_the_phrase_that_it_shows(syntax_project, page):
    stale = syntax_project.open_document(page, "tabs")
    other = Workbench(page.context.new_page()).open_url(page.url)
    other.focus_phrase(0)
    press_editor_keys(other, "T", "l", "l", "2")
    expect(get_phrase_spans(other.page)).to_have_count(5)
    stale.focus_slot(3, "ヲ")
    stale.pick_phrase(1)
    assert syntax_project.export_document(stale, "tabs").slots == {(4, "ヲ"): (Target(2, "銀貨"),)}
    stale.press_keys("T")
    expect(get_phrase_spans(page)).to_have_count(5)
    expect(page.locator("#sentence .caret")).to_have_text("落")


def test_edit_judge_undo_undo_restores_the_link_that_the_join_removed(syntax_project, page):
    workbench = syntax_project.open_document(page, "undo")
    workbench.focus_phrase(2)
    workbench.press_keys("Enter")
    expected = syntax_project.export_document(workbench, "undo").knp
    workbench.focus_phrase(2)
    press_editor_keys(workbench, "T", "1")
    workbench.select_menu_item("Remove it and join")
    close_editor(workbench)
    expect(get_phrase_spans(page)).to_have_count(3)
    workbench.focus_slot(1, "ヲ")
    workbench.press_keys("r")
    expect(workbench.get_cell(1, "ヲ")).to_have_text("読者")

    workbench.press_keys("u", "u")
    expect(get_phrase_spans(page)).to_have_count(4)
    expect(workbench.get_cell(2, "ヲ")).to_have_text("銀貨")
    expect(workbench.get_cell(2, "ヲ")).to_have_class("value confirmed")
    assert syntax_project.export_document(workbench, "undo").knp == expected
