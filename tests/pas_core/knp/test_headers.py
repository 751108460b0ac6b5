import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pas_core.errors import InputError
from pas_core.knp.headers import (
    Syntax,
    joined_header,
    original_offsets,
    original_text,
    read_metadata,
    read_syntax,
    split_header,
    with_syntax,
)
from pas_core.knp.marks import Mark, Rels, read_mark
from pas_core.knp.reader import read_document, read_knp
from pas_core.knp.writer import write_knp
from tests.knp_samples import sentence
from tests.text_samples import awkward_texts, flat_document


@given(awkward_texts, st.dictionaries(awkward_texts, awkward_texts | st.integers() | st.none(), max_size=2))
def test_any_text_and_any_metadata_come_back_from_the_knp_and_never_act_as_marks(text, metadata):
    document = flat_document(text, metadata)
    assert read_mark(document) is None
    (again,) = read_knp(write_knp(document, {}, Mark(Rels.PROPOSALS)))
    assert (original_text(again), read_metadata(again), read_syntax(again)) == (text, metadata, Syntax.AUTOMATIC)
    assert "".join(text[at] for at in original_offsets(again)) == again.surface
    assert len(again.knp.splitlines()) == len(again.lines)


@given(awkward_texts, st.data())
def test_the_text_comes_back_after_sentences_are_split_and_joined(text, data):
    document = flat_document(text, {"id": 7})
    parts = [(document.lines[s.line], document.phrases[s.phrases[0]].morphemes) for s in document.sentences]
    words = iter(line for line in document.lines if line.endswith(" NIL"))
    parts = [(header, [(morpheme.surface, next(words)) for morpheme in own]) for header, own in parts]
    assume(len(parts) > 1)
    for step in range(4):
        at = data.draw(st.integers(0, len(parts) - 1))
        header, own = parts[at]
        if len(own) > 1 and data.draw(st.booleans()):
            cut = data.draw(st.integers(1, len(own) - 1))
            headers = split_header(header, sum(len(surface) for surface, _ in own[:cut]), f"d-{100 + step}")
            parts[at : at + 1] = zip(headers, (own[:cut], own[cut:]), strict=True)
        elif at + 1 < len(parts):
            parts[at : at + 2] = [(joined_header(header, parts[at + 1][0]), own + parts[at + 1][1])]
    lines = [line for header, own in parts for line in (header, "* -1D", *[line for _, line in own], "EOS")]
    (edited,) = read_knp("\n".join(lines))
    assert (original_text(edited), read_metadata(edited), read_syntax(edited)) == (text, {"id": 7}, Syntax.AUTOMATIC)


def test_a_document_is_checked_only_when_all_its_sentences_are():
    document = flat_document("雨だ。帰る。")
    seen = []
    for each in document.sentences:
        document.lines[each.line] = with_syntax(document.lines[each.line], Syntax.CHECKED)
        seen.append(read_syntax(document))
    assert seen == [Syntax.AUTOMATIC, Syntax.CHECKED]
    assert with_syntax("# S-ID:d-1 MEMO:a b", Syntax.CHECKED) == "# S-ID:d-1 TENIOHA-SYNTAX:checked MEMO:a b"


def test_a_document_that_never_was_text_gives_its_sentences():
    (document,) = read_knp(sentence("d-1") + sentence("d-2"))
    assert (original_text(document), read_syntax(document)) == ("猫が魚は見た\n" * 2, None)


def test_a_layout_that_no_longer_fits_the_morphemes_is_refused():
    with pytest.raises(InputError, match="TENIOHA-TEXT"):
        original_text(read_document(flat_document("雨だ。").knp.replace("雨", "大雨"), "d"))


def test_a_parenthesis_with_a_two_digit_number_stays_in_a_document_whose_name_ends_in_one():
    knp = flat_document("栗（くり）だ。" * 6, name="news-12").knp
    assert [document.name for document in read_knp(knp)] == ["news-12"]
