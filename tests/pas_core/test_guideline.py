import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pas_core.corpus.demo import demo_knp
from pas_core.guideline import MEMO_CODES, RULES, Guideline, checks
from pas_core.knp.reader import read_knp
from pas_core.relations import AMBIGUOUS, AND, AUTHOR, CORE_CASES, MODES, OPTIONAL, OR, READER, SOMEONE
from pas_core.slots import Target

pytestmark = pytest.mark.slow

DEMO = read_knp(demo_knp())
# 0 友達が 1 りんごを 2 くれました。 3 その 4 りんごは 5 とても 6 大きかったです。 7 うれしくて、 8 すぐ 9 食べました。
APPLE = DEMO[0]
SHOP = DEMO[1]  # … 10 火曜日から 11 また 12 お越しください。
RECIPE = DEMO[2]  # … 9 塩か 10 醤油を 11 加えてください。
LIGHTHOUSE = DEMO[3]  # 0 灯台は、 … 4 施設である。 … 11 放つ。
LIBRARY = DEMO[4]  # … 13 計画に 14 ついて 15 語った。
CAT = DEMO[5]  # … 4 猫は 5 尻尾が 6 長いです。 7 毎朝、 8 大きな …


def link(phrase, mode="", document=APPLE):
    return Target(phrase, document.phrases[phrase].target_string, mode)


def exophor(name, mode=""):
    return Target(None, name, mode)


def check(document, key, slot, others=()):
    return Guideline(document, {**document.slots, **dict(others), key: slot}).check(*key)


# Rule, document, slot, what it holds, the position at fault, and the fix.
BREACHES = [
    ("dangling-link", APPLE, (9, "ヲ"), (Target(None, "梨", dangling="x-1 0"), link(4, AND)), 0, (link(4),)),
    ("self-link", APPLE, (4, "="), (link(4),), 0, ()),
    ("self-link", APPLE, (9, "ヲ"), (link(9),), 0, None),
    ("foreign-string", APPLE, (9, "ヲ"), (Target(4, "梨"),), 0, (link(4),)),
    ("misspelt-exophor", APPLE, (9, "ガ"), (exophor("不特定： 人１"),), 0, (exophor("不特定:人1"),)),
    ("later-sentence", APPLE, (2, "ニ"), (link(7),), 0, None),
    ("later-sentence", APPLE, (1, "="), (link(4),), 0, None),
    ("later-sentence", APPLE, (2, "デ"), (link(4),), 0, None),
    ("forward-coreference", APPLE, (0, "="), (link(1),), 0, None),
    ("not-nearest", APPLE, (9, "ヲ"), (link(1),), 0, (link(4),)),
    ("not-nearest", APPLE, (9, "ヲ"), (link(1), link(4, AND)), 0, (link(4),)),
    ("repeated-target", APPLE, (9, "ヲ"), (link(4), link(4, AND)), 1, (link(4),)),
    ("missing-mode", APPLE, (9, "ガ"), (exophor(AUTHOR), link(0)), 1, (exophor(AUTHOR), link(0, AND))),
    ("leading-mode", APPLE, (9, "ヲ"), (link(4, OR),), 0, (link(4),)),
    ("missing-conjunct", RECIPE, (11, "ヲ"), (Target(10, "醤油"),), 0, (Target(10, "醤油"), Target(9, "塩", OR))),
    ("misplaced-optional", APPLE, (9, "デ"), (exophor(OPTIONAL),), 0, ()),
    ("misplaced-optional", APPLE, (9, "デ"), (link(0), exophor(OPTIONAL, AND)), 1, (link(0), exophor(OPTIONAL, "？"))),
    (
        "person-mode",
        APPLE,
        (9, "ガ"),
        (exophor(READER), exophor(SOMEONE, AND)),
        1,
        (exophor(READER), exophor(SOMEONE, AMBIGUOUS)),
    ),
    ("request-subject", SHOP, (12, "ガ"), (exophor(SOMEONE),), 0, (exophor(READER),)),
    ("wrong-case", CAT, (6, "ヲ"), (Target(5, "尻尾"), exophor(READER, AMBIGUOUS)), 0, (exophor(READER),)),
    ("missing-argument", APPLE, (2, "ヲ"), (), None, (link(1),)),
    ("missing-argument", APPLE, (2, "ヲ"), (exophor("不特定:物"),), None, (link(1),)),
    ("two-cases", APPLE, (9, "ガ"), (link(4),), 0, None),
    ("time-limit", SHOP, (12, "時間"), (Target(10, "火曜日"),), 0, ()),
    ("function-word", LIBRARY, (14, "ニ"), (Target(13, "計画"),), 0, ()),
    ("function-word", CAT, (8, "ガ"), (Target(9, "声"),), 0, ()),
]


@pytest.mark.parametrize(("rule", "document", "key", "slot", "target", "fix"), BREACHES, ids=[b[0] for b in BREACHES])
def test_a_breach_names_its_rule_its_target_and_its_fix(rule, document, key, slot, target, fix):
    assert check(document, key, slot) == [(rule, RULES[rule].section, target, fix)]


def test_every_rule_has_an_example():
    assert {rule for rule, *_ in BREACHES} | {"ga2-without-ga"} == set(RULES)


def test_the_demo_breaks_no_rule():
    for document in DEMO:
        empty = {(phrase, case): () for phrase in range(len(document.phrases)) for case in CORE_CASES}
        slots = empty | document.slots
        guideline = Guideline(document, slots)
        assert [(document.name, key) for key in slots if guideline.check(*key)] == []


def test_an_unjudged_slot_is_not_missing_its_argument():
    assert Guideline(APPLE, {}).check(2, "ヲ") == []


def test_a_second_subject_is_wrong_only_once_the_first_is_judged_empty():
    second = {(9, "ガ２"): (exophor(AUTHOR),)}
    assert Guideline(APPLE, second).check(9, "ガ２") == []
    assert [b.rule for b in Guideline(APPLE, second | {(9, "ガ"): ()}).check(9, "ガ２")] == ["ga2-without-ga"]


def test_a_subject_left_out_of_a_filled_slot_may_be_waiting_for_the_second_subject():
    first = {(6, "ガ"): (Target(4, "猫"),)}
    assert Guideline(CAT, first).check(6, "ガ") == []
    assert [b.rule for b in Guideline(CAT, first | {(6, "ガ２"): ()}).check(6, "ガ")] == ["missing-argument"]


def test_a_verb_that_is_spelt_like_a_compound_particle_is_known_by_its_subject():
    slots = {(14, "ガ"): (exophor(AUTHOR),), (14, "ニ"): (link(13, document=LIBRARY),)}
    guideline = Guideline(LIBRARY, slots)
    assert [guideline.check(*key) for key in slots] == [[], []]


def test_a_link_to_a_later_sentence_is_fixed_to_an_earlier_mention():
    [breach] = Guideline(APPLE, {(4, "="): (link(1),), (2, "デ"): (link(4),)}).check(2, "デ")
    assert breach.fix == (link(1),)


def test_the_y_of_x_is_y_is_not_a_nearer_mention():
    assert check(LIGHTHOUSE, (11, "ガ"), (Target(0, "灯台"),)) == []


def test_a_phrase_that_is_only_like_the_target_is_not_a_nearer_mention():
    assert check(APPLE, (9, "ヲ"), (link(1),), {(4, "="): (link(1)._replace(approximate=True),)}) == []


def test_a_noun_whose_verb_is_left_out_may_be_its_own_argument():
    assert check(APPLE, (1, "ヲ"), (link(1),)) == []


def test_a_mode_may_join_two_kinds_of_coreference():
    assert check(APPLE, (4, "=構"), (link(0, AND),)) == []


def test_a_plain_target_may_follow_an_approximate_one_without_a_mode():
    assert check(APPLE, (4, "="), (link(1)._replace(approximate=True), exophor("不特定:物1"))) == []


def test_one_numbered_exophor_in_two_digit_widths_is_a_repeat():
    [breach] = check(APPLE, (9, "ガ"), (exophor("不特定:人1"), exophor("不特定:人１", AND)))
    assert breach.rule == "repeated-target"


def test_entities_are_built_once_and_only_when_needed(monkeypatch):
    built = []
    entities = checks.Entities
    monkeypatch.setattr(checks, "Entities", lambda slots: built.append(slots) or entities(slots))
    guideline = Guideline(APPLE, APPLE.slots)
    guideline.check(2, "ヲ")
    assert not built
    guideline.check(9, "ヲ")
    guideline.check(9, "ヲ")
    assert len(built) == 1


@st.composite
def edits(draw):
    document = draw(st.sampled_from(DEMO))
    phrases = st.sampled_from(document.phrases)
    source = draw(phrases).index
    near = st.sampled_from([p for p in document.phrases if source in (p.index, p.head)])
    targets = st.builds(
        lambda target, mode, approximate: target._replace(mode=mode, approximate=approximate),
        st.one_of(
            (phrases | near).map(lambda phrase: Target(phrase.index, phrase.target_string)),
            phrases.map(lambda phrase: Target(phrase.index, "〓")),
            st.sampled_from([AUTHOR, READER, SOMEONE, OPTIONAL, "不特定：人"]).map(exophor),
            st.just(Target(None, "梨", dangling="x-1 0")),
        ),
        st.sampled_from(["", *MODES]),
        st.sampled_from([False, False, True]),
    )
    relation = draw(st.sampled_from([*CORE_CASES, "時間", "ノ", "=", "=構"]))
    return document, (source, relation), tuple(draw(st.lists(targets, max_size=4)))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(edits())
def test_applying_a_fix_clears_its_own_breach(edit):
    document, key, slot = edit
    before = check(document, key, slot)
    for breach in before:
        if breach.fix is not None:
            after = check(document, key, breach.fix)
            assert sum(b.rule == breach.rule for b in after) < sum(b.rule == breach.rule for b in before)


def test_the_memo_codes_are_the_nine_of_appendix_f():
    assert [memo.code for memo in MEMO_CODES] == ["ME", "ID", "AG", "PO", "CO", "NO", "SE", "TY", "RU"]
