import pytest
from hypothesis import given
from hypothesis import strategies as st

from pas_core import limits
from pas_core.knp.case_features import feature_slots
from pas_core.knp.morphemes import parse_morpheme
from pas_core.knp.reader import KnpError, read_knp
from pas_core.slots import Target
from tests.knp_samples import CAT, VERB, noun, rel, sentence


def names(*headers):
    text = "".join(sentence(*header.split(" ", 1)[:1], header=header.partition(" ")[2]) for header in headers)
    return [document.name for document in read_knp(text, "file")]


def test_a_slot_keeps_its_targets_in_order_with_modes_and_flags():
    tags = CAT + rel("=", "著者") + rel("ガ≒", "魚", "d-1", 1, "AND") + rel("ガ", "不特定:人１", mode="?")
    (document,) = read_knp(sentence(tags=tags))
    assert document.slots == {
        (2, "ガ"): (Target(0, "猫"), Target(1, "魚", "AND", True), Target(None, "不特定:人１", "？")),
        (2, "="): (Target(None, "著者"),),
    }


def test_links_and_heads_count_through_the_document():
    (document,) = read_knp(sentence() + sentence("d-2", CAT + rel("ヲ", "魚", "d-2", 1) + rel("ニ", "猫", "", 0)))
    assert [phrase.head for phrase in document.phrases] == [2, 2, -1, 5, 5, -1]
    assert [document.slots[5, case][0].phrase for case in "ガヲニ"] == [0, 4, 3]


def test_a_link_to_nowhere_is_kept_and_is_no_exophor():
    (document,) = read_knp(sentence(tags=rel("ガ", "犬", "d-9", 0) + rel("ヲ", "犬", "d-1", 3)))
    assert [targets[0].dangling for targets in document.slots.values()] == ["d-9 0", "d-1 3"]
    assert not document.slots[2, "ガ"][0].is_exophor


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (["a-1", "a-2", "b-1"], ["a", "b"]),
        (["a-1-01", "a-1-02", "a-2"], ["a"]),
        (["a-1-01 括弧削除", "a-1-02 括弧始:（"], ["a"]),
        (["wiki00000001-00-01", "wiki00000001-01-01"], ["wiki00000001"]),
        (["news-12-01", "news-12-02", "news-13-01"], ["news-12", "news-13"]),
        (["2030-0-0", "2030-0-1", "2030-1-0"], ["2030-0", "2030-1"]),
        (["記事.v2-1", "記事.v2-2"], ["記事.v2"]),
        (["1", "2"], ["file"]),
    ],
)
def test_sentences_are_grouped_by_their_ids(headers, expected):
    assert names(*headers) == expected


@pytest.mark.parametrize("surface", ["*", "+", "#", '"', "<", "EOS", "@", "1", "　", "(o o)", " TEA", "a b c"])
def test_any_surface_is_a_morpheme(surface):
    (document,) = read_knp(sentence().replace(noun("猫"), noun(surface)))
    assert document.surface == f"{surface}が魚は見た"


@pytest.mark.parametrize("line", ["\\  \\  \\  特殊 1 空白 6 * 0 * 0 NIL", "\\␣ \\␣ \\␣ 特殊 1 空白 6 * 0 * 0"])
def test_an_escaped_space_is_a_space(line):
    assert parse_morpheme(line).surface == " "


def test_the_older_layout_is_read():
    text = sentence(tags=CAT.replace(" id=", " tag=")).replace(VERB, "見る みる * 動詞 * 母音動詞 基本形")
    (document,) = read_knp(text)
    assert (document.phrases[2].lemma, document.slots[2, "ガ"][0].phrase) == ("見る", 0)


def test_a_bunsetsu_with_no_plus_line_is_one_phrase():
    (document,) = read_knp(sentence().replace("+ 2D\n", ""))
    assert [(phrase.surface, phrase.head) for phrase in document.phrases] == [("猫が", 2), ("魚は", 2), ("見た", -1)]


def test_windows_line_ends_a_bom_and_blank_lines_change_nothing():
    clean = sentence(tags=CAT) + sentence("d-2")
    assert read_knp("\ufeff" + clean.replace("EOS\n", "EOS\n\n").replace("\n", "\r\n").rstrip()) == read_knp(clean)


def test_the_syntax_key_follows_the_syntax_alone():
    def key(text):
        return read_knp(text)[0].syntax_key

    assert key(sentence("other-1", rel("ガ", "著者"))) == key(sentence()) != key(sentence().replace("+ 2D", "+ 1D", 1))


def test_the_arguments_of_knp_tab_are_found_but_are_not_tags():
    first = sentence(tags="<格解析結果:見る/みる:動1:ガ/C/猫/0/0/d-1;ヲ/N/魚/1/0/d-1;ニ/U/-/-/-/->")
    second = sentence("d-2", "<EID:3><述語項構造:見る/みる:動1:ガ/O/猫/1/0/5;ニ/E/不特定:人/0/-1/4;デ/-/-/-/-/->")
    (document,) = read_knp(first + second)
    assert document.slots == {}
    assert feature_slots(document) == {
        (2, "ガ"): (Target(0, "猫"),),
        (2, "ヲ"): (Target(1, "魚"),),
        (5, "ガ"): (Target(0, "猫"),),
        (5, "ニ"): (Target(None, "不特定:人"),),
    }


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (sentence().removesuffix("EOS\n"), 12, "ends before EOS"),
        (sentence().removesuffix("EOS\n") + sentence("d-2"), 13, "before the EOS"),
        (sentence() + "\n" + sentence(), 15, "used twice"),
        (sentence() + sentence("e-1") + sentence("d-2"), 27, "starts again"),
        (sentence(tags=CAT.removesuffix("/>") + CAT), 11, "not closed"),
        (sentence().replace(VERB, "見た みた 見る"), 12, "too few fields"),
        (sentence().replace(VERB, VERB[:-12]), 12, "too few fields"),
        (sentence().replace("+ -1D", "+ 3D"), 11, "head 3 does not exist"),
        (sentence().replace(f"{VERB}\n", ""), 11, "no morphemes"),
        (f"{VERB}\nEOS\n", 1, "morphological analysis only"),
        (f"# S-ID:d-1\n{VERB}\nEOS\n", 2, "morphological analysis only"),
        ("猫が魚を見た。\n", 1, "must start with"),
        (sentence(header="x" * limits.LINE_CHARACTERS), 1, "longer than"),
        (sentence().replace(VERB, f"{VERB}\n" * limits.SENTENCE_LINES), limits.SENTENCE_LINES + 1, "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_broken_file_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(KnpError, match=f"^line {line}: .*{cause}"):
        read_knp(text)


@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 30), st.text('*+ -1D\n<>"/#EOS²', max_size=4)), max_size=4)
)
def test_damaged_text_is_read_whole_or_refused_cleanly(cuts):
    text = sentence(tags=CAT) + sentence("d-2", CAT)
    for at, length, junk in cuts:
        text = text[:at] + junk + text[at + length :]
    try:
        documents = read_knp(text)
    except KnpError:
        return
    assert "".join(document.knp for document in documents).split() == text.split()
