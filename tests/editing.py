"""A document to edit, random edits, and what must hold after any of them."""

from pathlib import Path

from hypothesis import strategies as st

from pas_core.editing.edits import CATEGORIES, DEPENDENCIES, LEVELS, Edit, Kind
from pas_core.editing.tree import phrase_starts

KNP = Path(__file__).with_name("toss.knp").read_text("utf-8")  # 太郎が|銀貨|投げる。 落ちた
_VALUES = {
    Kind.POS: st.sampled_from(["名詞 普通名詞", "動詞", "形容詞", "接尾辞 動詞性接尾辞", "助詞 格助詞", "特殊 記号"]),
    Kind.CONJUGATION: st.sampled_from(["母音動詞 基本連用形", "母音動詞 タ形", "子音動詞ラ行 基本形"]),
    Kind.LEMMA: st.text(max_size=4) | st.sampled_from(["a b", '<rel type="ガ" target="著者"/>', "1D"]),
    Kind.READING: st.text(max_size=4) | st.sampled_from(["よみ", "1D"]),
    Kind.ENTITY: st.sampled_from([*CATEGORIES, ""]),
    Kind.DEPENDENCY: st.sampled_from(DEPENDENCIES),
    Kind.HEAD: st.just(""),
    Kind.CHECKED: st.just(""),
}


def boundary(at, level):
    return Edit(Kind.BOUNDARY, at, value=level)


def edits(document):
    """Mostly of boundaries, and often where one is already."""
    *starts, length = phrase_starts(document)
    sentences = [starts[sentence.phrases.start] for sentence in document.sentences]
    places = st.integers(0, length - 1) | st.sampled_from(starts) | st.sampled_from(sentences)
    boundaries = st.builds(Edit, st.just(Kind.BOUNDARY), places, st.just(0), st.sampled_from(LEVELS))
    others = st.tuples(st.sampled_from(list(_VALUES)), places, st.integers(0, 8)).flatmap(
        lambda drawn: _VALUES[drawn[0]].map(lambda value: Edit(drawn[0], drawn[1], drawn[1] + drawn[2], value))
    )
    return st.integers(0, 2).flatmap(lambda pick: boundaries if pick else others)


def list_valid_edits(document):
    """Return edits that the editor must accept: a new phrase or bunsetsu boundary before a word inside a sentence."""
    valid_edits, offset = [], 0
    for phrase in document.phrases:
        for index, morpheme in enumerate(phrase.morphemes):
            if index:
                valid_edits += [boundary(offset, level) for level in ("phrase", "bunsetsu")]
            offset += len(morpheme.surface)
    return valid_edits


def assert_trees(document):
    for sentence in document.sentences:
        *others, root = (document.phrases[index] for index in sentence.phrases)
        assert root.head == -1
        assert all(phrase.index < phrase.head <= root.index for phrase in others)
