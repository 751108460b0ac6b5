"""Every annotation that the guideline defines can be entered in the page, and appears in the export."""

import re

from playwright.sync_api import expect
from rhoknp import Document as Oracle

from pas_core.relations import RELATIONS
from pas_core.slots import Target


def read_rel_tags(document, phrase):
    """Return the rel tags of `phrase` as rhoknp parses them."""
    rel_tags = Oracle.from_knp(document.knp).base_phrases[phrase].rel_tags
    return [(tag.type, tag.target, tag.mode and tag.mode.value) for tag in rel_tags]


def test_every_relation_type_reaches_the_export(layered_project, page):
    relations = [*(relation for layer in RELATIONS.values() for relation in layer), "ニツキ", "=別名"]
    workbench = layered_project.open_document(page, "demo-01")
    workbench.focus_phrase(8)
    for relation in relations:
        workbench.press_keys("t")
        workbench.select_menu_item(relation)
        workbench.pick_phrase(1)
    exported = layered_project.export_document(workbench, "demo-01")
    assert exported.slots == {(8, relation): (Target(1, "りんご"),) for relation in relations}
    assert read_rel_tags(exported, 8) == [(relation, "りんご", None) for relation in relations]


def test_several_targets_take_their_modes_and_marks(layered_project, page):
    workbench = layered_project.open_document(page, "demo-02")
    workbench.focus_slot(8, "ヲ")
    workbench.pick_phrase(6)
    workbench.pick_phrase(7, add=True)
    workbench.focus_slot(8, "ニ")
    workbench.pick_phrase(3)
    workbench.pick_phrase(2, add=True)
    workbench.press_keys("m", ",", "z")
    workbench.focus_slot(8, "ガ")
    workbench.press_keys("a", "R", "P", "R")
    workbench.focus_slot(8, "デ")
    workbench.pick_phrase(1)
    workbench.press_keys("q")
    assert read_rel_tags(layered_project.export_document(workbench, "demo-02"), 8) == [
        ("ガ", "著者", None),
        ("ガ", "不特定:人", "？"),
        ("ヲ", "棚", None),
        ("ヲ", "照明", "AND"),
        ("ニ≒", "月曜日", None),
        ("ニ", "来週", "OR"),
        ("デ", "店", None),
        ("デ", "なし", "？"),
    ]


def test_exophors_strings_and_memos_reach_the_export(layered_project, page):
    workbench = layered_project.open_document(page, "demo-03")
    workbench.focus_slot(3, "ガ")
    workbench.press_keys("o", "W", "E")
    workbench.select_menu_item("前文")
    workbench.press_keys("E")
    workbench.select_menu_item("Free text…")
    workbench.submit_prompt("料理人")
    workbench.focus_slot(3, "ヲ")
    workbench.pick_phrase(1)
    workbench.press_keys("v")
    workbench.submit_prompt("ねぎ")
    workbench.press_keys("b")
    page.click("[data-code=ID]")
    workbench.submit_prompt(" 要確認")
    exported = layered_project.export_document(workbench, "demo-03")
    assert [target.text for target in exported.slots[3, "ガ"]] == ["不特定:物", "不特定:状況", "前文", "料理人"]
    assert exported.slots[3, "ヲ"] == (Target(1, "ねぎ"),)
    assert exported.memos == {3: "ID 要確認"}


def test_a_proposed_numbered_exophor_has_the_models_probability_among_the_candidates(layered_project, page):
    workbench = layered_project.open_document(page, "demo-07")
    workbench.focus_slot(4, "ガ")
    numbered, plain = (
        page.locator("#candidates .select-candidate").filter(has=page.get_by_text(name, exact=True))
        for name in ("不特定:人1", "不特定:人")
    )
    expect(numbered).to_contain_text("%")
    expect(plain).not_to_contain_text("%")


def test_a_numbered_exophor_is_offered_by_its_uses_and_joins_its_later_mention(layered_project, page):
    workbench = layered_project.open_document(page, "demo-07")
    workbench.focus_slot(4, "ガ")
    workbench.press_keys("p", "i")
    workbench.focus_slot(2, "ガ２")
    workbench.press_keys("p", "i")
    expect(page.locator(".chip")).to_contain_text("不特定:人1 拾った·ガ")
    workbench.press_keys("i")
    expect(page.locator(".chip")).to_contain_text("不特定:人2 a new one")
    workbench.focus_slot(6, "=")
    workbench.press_keys("e")
    page.locator("#menu-items button", has_text="拾った·ガ").click()
    expect(page.locator("#entities li", has_text="不特定:人1")).to_have_text(re.compile(r"男性\s+拾ったガ"))
    slots = layered_project.export_document(workbench, "demo-07").slots
    names = {key: targets[0].text for key, targets in slots.items()}
    assert names == {(4, "ガ"): "不特定:人1", (6, "="): "不特定:人1", (2, "ガ２"): "不特定:人2"}


def test_coreference_is_shown_as_one_entity_with_all_its_mentions(layered_project, page):
    workbench = layered_project.open_document(page, "demo-16")
    for phrase, earlier in ((4, 1), (8, 4)):
        workbench.focus_slot(phrase, "=")
        workbench.pick_phrase(earlier)
    expect(page.locator("#entities .mention")).to_have_text(["生徒", "生徒", "彼女"])
    expect(page.locator("#text .coreferent")).to_have_text(["生徒に", "生徒は", "彼女は"])


def test_a_violation_is_saved_unchanged_and_one_key_applies_the_fix(layered_project, page):
    workbench = layered_project.open_document(page, "demo-09")
    workbench.focus_slot(9, "ガ")
    workbench.press_keys("a")
    expect(page.locator("[data-rule=request-subject]")).to_be_visible()
    expect(page.locator(".slot.advised")).to_have_text("著者")
    workbench.press_keys("y")
    expect(page.locator("[data-rule]")).to_have_count(0)
    assert layered_project.export_document(workbench, "demo-09").slots == {(9, "ガ"): (Target(None, "読者"),)}


def test_precedents_show_the_same_predicate_in_another_document(layered_project, page):
    workbench = layered_project.open_document(page, "demo-05")
    workbench.focus_slot(5, "ヲ")
    workbench.pick_phrase(4)
    workbench.wait_for_save_state("saved")
    layered_project.open_document(page, "demo-15").focus_phrase(5)
    expect(page.locator("#precedents li")).to_have_text(re.compile(r"図書館を開いた。\s*ヲ 館"))


def test_not_a_predicate_leaves_noun_relations_alone(layered_project, page):
    workbench = layered_project.open_document(page, "demo-12")
    workbench.focus_slot(1, "ノ？")
    workbench.pick_phrase(0)
    workbench.focus_slot(1, "ガ")
    workbench.press_keys("a", "x")
    assert layered_project.export_document(workbench, "demo-12").slots == {(1, "ノ？"): (Target(0, "姉"),)}


def test_the_mouse_does_it_without_a_key(layered_project, page):
    workbench = layered_project.open_document(page, "demo-06")
    page.click("#text [data-phrase='10']", button="right")
    workbench.get_cell(10, "ガ").click()
    page.click("#text [data-phrase='4']")
    page.click("#text [data-phrase='0']", modifiers=["Shift"])
    page.click("#editing [data-command=mode]")
    page.click("#grid-pane [data-command=relation]")
    workbench.get_menu_item("デ").click()
    page.click("#focus-pane [data-command=something]")
    page.click("#editing [data-command=approximate]")
    assert read_rel_tags(layered_project.export_document(workbench, "demo-06"), 10) == [
        ("ガ", "猫", None),
        ("ガ", "私", "OR"),
        ("デ≒", "不特定:物", None),
    ]
