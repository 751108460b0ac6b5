from hypothesis import given
from hypothesis import strategies as st
from rhoknp import Document as Oracle

from pas_core.knp.marks import Mark, Rels, read_mark
from pas_core.knp.reader import read_knp
from pas_core.knp.tags import tag_text
from pas_core.knp.writer import write_knp
from pas_core.relations import Layer
from pas_core.slots import Target
from tests.knp_samples import CAT, rel, relations, sentence, targets, texts

FISH = (Target(1, "魚"),)


def rewritten(tags, changes, **options):
    (document,) = read_knp(sentence(tags=tags))
    return write_knp(document, {**document.slots, **changes}, **options)


def test_a_changed_slot_takes_the_place_of_the_old_and_all_else_stays():
    others = rel("ニ", "著者") + rel("ニ", "読者", mode="?")
    before = f"<文末>{CAT}<用言:動>{rel('ヲ', '不特定:物')}{others}<unknown x>"
    after = f"<文末>{CAT}<用言:動>{rel('ヲ', '魚', 'd-1', 1)}{others}<unknown x>"
    assert rewritten(before, {(2, "ヲ"): FISH}) == sentence(tags=after)


def test_new_tags_come_before_the_features_and_emptied_ones_leave_no_space():
    assert rewritten("<文末>", {(2, "ヲ"): FISH}) == sentence(tags=rel("ヲ", "魚", "d-1", 1) + "<文末>")
    assert rewritten(CAT, {(2, "ガ"): ()}) == sentence()


def test_a_file_in_the_older_layout_gets_links_in_that_layout():
    assert 'sid="d-1" tag="1"' in rewritten(CAT.replace(" id=", " tag="), {(2, "ヲ"): FISH})


def test_a_bunsetsu_with_no_plus_line_gets_one_only_for_a_tag():
    (document,) = read_knp(sentence().replace("+ 2D\n", ""))
    text = write_knp(document, {(1, "ノ"): (Target(0, "猫"),)})
    assert text == sentence().replace("+ 2D\n", "", 1).replace("+ 2D", f"+ 2D {rel('ノ', '猫', 'd-1', 0)}")


def test_a_memo_is_added_changed_and_removed():
    assert rewritten(f"{CAT}<NE:X:y>", {}, memos={2: "CO"}) == sentence(tags=f'{CAT}<memo text="CO"/><NE:X:y>')
    assert rewritten('<memo text="CO"/>', {}, memos={2: "ME"}) == sentence(tags='<memo text="ME"/>')
    assert rewritten('<memo text="CO"/>', {}, memos={2: ""}) == sentence()


def test_a_mark_stands_before_the_memo_of_the_header_and_can_be_taken_off():
    original = sentence(header="KNP:5.0 MEMO:あとで")
    mark = Mark(Rels.PARTIAL, Layer.CORE | Layer.NOUNS)
    (marked,) = read_knp(write_knp(read_knp(original)[0], {}, mark))
    assert marked.lines[0] == "# S-ID:d-1 TENIOHA:partial TENIOHA-COMPLETE:core,nouns KNP:5.0 MEMO:あとで"
    assert read_mark(marked) == mark
    assert write_knp(marked, {}) == original


@given(st.dictionaries(st.tuples(st.integers(0, 5), relations), targets(6), max_size=6), texts)
def test_whatever_is_written_is_read_back_by_us_and_by_rhoknp(slots, memo):
    (document,) = read_knp(sentence(tags=f"<文末>{CAT}") + sentence("d-2", CAT))
    text = write_knp(document, slots, memos={0: memo})
    (again,) = read_knp(text)
    safe = {key: tuple(t._replace(text=tag_text(t.text)) for t in ts) for key, ts in slots.items() if ts}
    assert (again.slots, again.memos, again.phrases) == (safe, {0: tag_text(memo)}, document.phrases)
    phrases = Oracle.from_knp(text).base_phrases
    assert sum(len(phrase.rel_tags) for phrase in phrases) == sum(map(len, slots.values()))
    assert {name for phrase in phrases for name in phrase.features} == {"文末"}
