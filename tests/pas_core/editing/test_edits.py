import pytest
from hypothesis import given
from hypothesis import strategies as st
from rhoknp import Document as Oracle

import pas_core
from pas_core.corpus.demo import demo_knp
from pas_core.editing.carrying import Collision, Keep, Renumbering
from pas_core.editing.edits import Edit, Kind, edited
from pas_core.editing.tree import line_range, read_trees
from pas_core.entities import referent
from pas_core.errors import InputError
from pas_core.knp.headers import Syntax, read_syntax
from pas_core.knp.reader import read_knp
from pas_core.slots import Target
from tests.editing import KNP, assert_trees, boundary, edits, list_valid_edits

pytestmark = pytest.mark.slow

DEMO = read_knp(demo_knp())
(TOSS,) = read_knp(KNP)


def cut(document):
    return " ".join("|".join(document.phrases[at].surface for at in s.phrases) for s in document.sentences)


def links(document):
    """As another program reads them."""
    return [
        (phrase.text, tag.type, tag.target, tag.sid, tag.base_phrase_index)
        for phrase in Oracle.from_knp(document.knp).base_phrases
        for tag in phrase.rel_tags
    ]


def test_a_split_renumbers_the_links_from_other_sentences_and_touches_nothing_else():
    new = edited(TOSS, boundary(2, "phrase"))
    assert cut(new) == "太郎|が|銀貨|投げる。 落ちた"
    assert links(new)[-2:] == [("落ちた", "ガ", "銀貨", "toss-1", 2), ("落ちた", "デ", "投げる", "toss-1", 3)]
    assert "<談話関係:toss-1/3/原因・理由>" in new.knp
    assert edited(new, boundary(2, "morpheme")).knp == KNP


def test_relations_go_with_the_part_that_has_the_head_word():
    joined = edited(TOSS, boundary(5, "morpheme"), {"ガ": Keep.SECOND})
    new = edited(joined, boundary(5, "bunsetsu"))
    assert cut(new) == cut(TOSS)
    assert {key for key in new.slots if key[0] < 3} == {(2, "ノ"), (2, "ガ")}
    assert "<用言:動>" in new.lines[new.phrases[2].line]
    assert [phrase.bunsetsu for phrase in new.phrases] == [0, 1, 2, 0]


def test_a_join_names_its_collisions_and_keeps_both_values_unless_told_otherwise():
    new = edited(TOSS, boundary(5, "morpheme"))
    assert sorted(Renumbering(TOSS, new).collisions(TOSS.slots)) == [
        Collision("ガ", (Target(None, "著者"),), (Target(0, "太郎"),)),
        Collision("ヲ", (Target(1, "銀貨"),)),
    ]
    assert {key: targets for key, targets in new.slots.items() if key[0] == 1} == {
        (1, "ノ"): (Target(0, "太郎"),),
        (1, "ガ"): (Target(None, "著者"), Target(0, "太郎", "AND")),
    }
    assert new.memos == {1: "前"}
    assert edited(TOSS, boundary(5, "morpheme"), {"ガ": Keep.FIRST}).slots[1, "ガ"] == (Target(None, "著者"),)


def test_sentences_split_and_join_with_ids_that_keep_the_document_whole():
    split = edited(TOSS, boundary(3, "sentence"))
    assert cut(split) == "太郎が 銀貨|投げる。 落ちた"
    assert [sentence.sid for sentence in split.sentences] == ["toss-1", "toss-3", "toss-2"]
    assert links(split)[-2:] == [("落ちた", "ガ", "銀貨", "toss-3", 0), ("落ちた", "デ", "投げる", "toss-3", 1)]
    joined = edited(TOSS, boundary(9, "bunsetsu"))
    assert cut(joined) == "太郎が|銀貨|投げる。|落ちた"
    assert [phrase.head for phrase in joined.phrases] == [2, 2, 3, -1]


def test_words_split_and_join_with_the_dictionarys_analysis():
    split = edited(TOSS, boundary(4, "morpheme"))
    assert [word[:2] for word in split.phrases[1].morphemes] == [("銀", "ぎん"), ("貨", "貨")]
    assert edited(split, boundary(4, "none")).knp == KNP


def test_a_words_fields_change_and_its_lemma_follows_its_part_of_speech():
    def word(kind, value, at=9):
        return edited(TOSS, Edit(kind, at, value=value)).phrases[3].morphemes[0][1:]

    assert word(Kind.READING, "オチタ") == ("オチタ", "落ちる", "動詞", "*", "母音動詞", "タ形")
    assert word(Kind.LEMMA, "墜ちる")[1] == "墜ちる"
    assert word(Kind.POS, "名詞 普通名詞")[1:] == ("落ちた", "名詞", "普通名詞", "*", "*")
    assert word(Kind.CONJUGATION, "母音動詞 基本連用形")[1] == "落ちたる"
    noun = edited(TOSS, Edit(Kind.POS, 9, value="名詞 普通名詞"))
    assert edited(noun, Edit(Kind.POS, 9, value="動詞")).knp == KNP


def test_named_entities_are_set_replaced_and_removed_and_follow_their_words():
    def entities(document):
        return [(each.category.value, each.text) for each in Oracle.from_knp(document.knp).named_entities]

    wide = edited(TOSS, Edit(Kind.ENTITY, 1, 3, "ARTIFACT"))
    assert entities(wide) == [("ARTIFACT", "太郎が銀貨")]
    assert entities(edited(wide, Edit(Kind.ENTITY, 2, 2))) == []
    assert entities(edited(TOSS, boundary(1, "bunsetsu"))) == [("PERSON", "太郎")]
    assert entities(edited(TOSS, boundary(2, "none"))) == [("PERSON", "太郎が")]


def test_a_dependency_moves_and_changes_its_type():
    new = edited(edited(TOSS, Edit(Kind.HEAD, 0, 3)), Edit(Kind.DEPENDENCY, 0, value="A"))
    assert new.lines[1:3] == ["* 1A <文頭>", "+ 1A <NE:PERSON:太郎>"]


def test_checking_is_said_in_every_header_before_its_memo():
    new = edited(TOSS, Edit(Kind.CHECKED))
    assert (read_syntax(TOSS), read_syntax(read_knp(new.knp)[0])) == (None, Syntax.CHECKED)
    assert new.lines[0] == "# S-ID:toss-1 TENIOHA-SYNTAX:checked MEMO:そのまま"


def test_the_arguments_that_knp_wrote_as_features_become_tags_before_their_numbers_go_stale():
    (document,) = read_knp(
        "\n".join(line.partition(" <rel")[0] for line in KNP.splitlines()).replace(
            "+ -1D\n投げる", "+ -1D <格解析結果:投げる/なげる:動1:ヲ/C/銀貨/1/0/toss-1>\n投げる"
        )
    )
    new = edited(document, boundary(2, "phrase"))
    assert new.slots == {(3, "ヲ"): (Target(2, "銀貨"),)}
    assert "格解析結果" not in new.knp


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (boundary(0, "none"), "nothing before this"),
        (boundary(99, "none"), "no character 99"),
        (boundary(1, "sentence"), "inside a named entity"),
        (boundary(1, "word"), "not one of none, morpheme"),
        (Edit(Kind.HEAD, 5, 0), "a later one"),
        (Edit(Kind.HEAD, 0, 9), "within its sentence"),
        (Edit(Kind.DEPENDENCY, 9, value="P"), "depends on nothing"),
        (Edit(Kind.POS, 0, value="名詞"), "not one of JUMAN's"),
        (Edit(Kind.CONJUGATION, 9, value="母音動詞 基本形"), "cannot have the conjugation"),
        (Edit(Kind.LEMMA, 0, value="a\nEOS"), "printable"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, message):
    with pytest.raises(InputError, match=message):
        edited(TOSS, edit)


def assert_edit_invariants(old, new):
    assert new.surface == old.surface
    assert_trees(new)
    renumbering = Renumbering(old, new)
    loops = {(c.relation, *c.first) for c in renumbering.collisions(old.slots) if not c.second}
    for (phrase, relation), targets in old.slots.items():
        kept = {referent(target) for target in new.slots.get((renumbering.phrases[phrase], relation), ())}
        expected = [t for t in targets if (relation, t) not in loops and not t.is_optional_mark]
        assert {referent(target) for target in renumbering.targets(expected)} <= kept


def check_run(document, data):
    """Apply one edit that must succeed, and then random edits, of which only an invalid one may be rejected."""
    text = pas_core.original_text(document) if read_syntax(document) else None
    old, document = document, edited(document, data.draw(st.sampled_from(list_valid_edits(document))))
    assert len(document.phrases) == len(old.phrases) + 1
    assert_edit_invariants(old, document)
    for _ in range(data.draw(st.integers(1, 12))):
        edit = data.draw(edits(document))
        try:
            old, document = document, edited(document, edit)
        except InputError:
            assert edit not in list_valid_edits(document)
            assert edit.kind is not Kind.CHECKED
        else:
            assert_edit_invariants(old, document)
    assert read_knp(document.knp) == [document]
    assert len(Oracle.from_knp(document.knp).base_phrases) == len(document.phrases)
    assert text in (None, pas_core.original_text(document))


@given(st.sampled_from([TOSS, *DEMO]), st.data())
def test_any_run_of_edits_keeps_the_text_a_tree_and_every_link(document, data):
    check_run(document, data)


@pytest.fixture(scope="module")
def from_text():
    return pas_core.parse_text('彼は 1 + 2D を（たぶん）\n書いた。 * ｶﾞｽ👨‍👩‍👧が"EOS"と<b>出た。')[0]


@pytest.mark.encoder
@given(st.data())
def test_plain_text_can_still_be_restored_after_any_run_of_edits(from_text, data):
    check_run(from_text, data)


def test_the_sentences_of_kwdlc_are_written_back_as_they_were_read(corpora):
    for file in sorted((corpora / "kwdlc").rglob("*.knp"))[::20]:
        for document in read_knp(file.read_text("utf-8")):
            for index, tree in enumerate(read_trees(document)):
                assert tree.lines() == [document.lines[at] for at in line_range(document, index)]
