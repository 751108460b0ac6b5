from types import SimpleNamespace

import numpy as np
import pytest

from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.scorers.neural.encoder.tokens import tokenise
from pas_core.scorers.neural.encoding import Encoding, describe
from pas_core.scorers.neural.learning.loss import lessons
from pas_core.scorers.neural.windows import windows
from pas_core.slots import Labels

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("lengths", [[7] * 2000, [3, 900, 2], [48] * 5, [97], [1] * 300])
def test_each_phrase_is_in_the_care_of_one_window_of_bounded_size(parsed, lengths):
    found = windows(describe(parsed(*[[("語", -1)] * length for length in lengths])))
    assert [index for window in found for index in window.phrases[window.own]] == list(range(sum(lengths)))
    assert max(len(window.phrases) for window in found) <= 120
    assert sum(len(window.phrases) for window in found) <= 2.5 * sum(lengths)


def test_the_end_of_a_long_document_is_analysed_as_well_as_its_start(shipped, long_document, f1):
    assert len(long_document.sentences) >= 200
    (encoding,) = shipped.encode([long_document])
    (proposals,) = shipped.propose([encoding], Layer.CORE)
    filled = np.bincount([4 * phrase // len(long_document.phrases) for phrase, _ in proposed_slots(proposals)])

    assert Encoding.from_bytes(encoding).vectors.any(axis=1).all()
    assert len(filled) == 4
    assert filled.min() > 0.9 * filled.max()
    assert f1([long_document], [proposals]) > 60


def test_every_judged_slot_of_a_long_document_is_taught_once(fitted, long_document):
    relations = fitted.head.relations
    slots = len(long_document.phrases) * len(relations)
    taught = list(lessons(describe(long_document), Labels(long_document.slots, ALL_LAYERS), relations))
    assert sum(len(lesson.filled) for lesson in taught) == len(long_document.slots)
    assert sum(lesson.empty.sum() + len(lesson.filled) for lesson in taught) == slots


def test_each_phrase_finds_its_tokens_however_many_rows_the_text_takes(long_document):
    """With a tokenizer that gives no offsets, and has each character as a token."""
    tokenizer = SimpleNamespace(
        is_fast=False, cls_token_id=1, sep_token_id=2, encode=lambda word, add_special_tokens: list(map(ord, word))
    )
    tokens = tokenise(tokenizer, long_document.phrases)
    flat = [token for row in tokens.rows for token in row]

    assert len(tokens.rows) > 2
    assert max(map(len, tokens.rows)) <= 512
    for phrase, parts in zip(long_document.phrases, tokens.parts, strict=True):
        word, tail, whole = ("".join(chr(token) for token in flat[a:b] if token > 2) for a, b in parts)
        assert whole == phrase.surface
        assert word == phrase.content[-1].surface
        assert whole.endswith(word + tail)
