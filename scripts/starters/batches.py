"""Collated batches. They are built once and stay on the device, so that no step waits for the CPU."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from pas_core.batching import chunks
from pas_core.document import Document
from pas_core.scorers.neural.compute import on_device
from pas_core.scorers.neural.encoder.tokens import Tokens, get_span_indexes, tokenise
from pas_core.scorers.neural.head.batch import Batch, collate
from pas_core.scorers.neural.learning.loss import Answers, Lesson, collate_answers
from pas_core.scorers.neural.windows import Window
from scripts.starters.recipe import XLMR_LARGE

PAD_TOKEN_ID = 1
UNKNOWN_TOKEN_ID = 3
MASK_TOKEN_ID = 250_001
_LENGTH_MULTIPLE = 8  # the fused attention kernels need aligned rows
_TOKENS_PER_PHRASE = 2


class Instance(NamedTuple):
    window: Window
    tokens: Tokens
    gold: Lesson | None


class TokenBatch(NamedTuple):
    ids: Tensor  # [rows, length]
    mask: Tensor  # [rows, length]: False for padding
    indexes: Tensor  # [tokens]: flat indexes of the tokens that are not padding
    span_tokens: Tensor  # the tokens of every phrase part, concatenated, as indexes in [tokens]
    span_offsets: Tensor  # [phrases * parts]: where each part starts in `span_tokens`


class TrainingBatch(NamedTuple):
    tokens: TokenBatch
    phrases: Batch
    gold: Answers | None


@cache
def load_tokenizer() -> Any:
    tokenizer_file = str(XLMR_LARGE.download_file("tokenizer.json"))
    return PreTrainedTokenizerFast(tokenizer_file=tokenizer_file, cls_token="<s>", sep_token="</s>", unk_token="<unk>")


def create_instance(document: Document, window: Window, gold: Lesson | None = None) -> Instance:
    phrases = [document.phrases[index] for index in window.phrases.tolist()]
    return Instance(window, tokenise(load_tokenizer(), phrases), gold)


def build_batches(instances: Sequence[Instance], batch_size: int, rng: random.Random) -> Iterator[TrainingBatch]:
    """Group instances of similar token and phrase counts into batches of about `batch_size` phrases."""

    def get_sort_key(instance: Instance) -> tuple[float, float]:
        token_count = instance.tokens.length * rng.uniform(0.93, 1.07)
        return token_count // _LENGTH_MULTIPLE, len(instance.window.phrases) + 4 * rng.random()

    ordered = sorted(instances, key=get_sort_key)
    for group in chunks(ordered, batch_size * _TOKENS_PER_PHRASE, lambda instance: instance.tokens.length):
        phrases = collate([instance.window for instance in group])
        gold = [instance.gold for instance in group if instance.gold]
        tokens = _collate_tokens([instance.tokens for instance in group])
        yield TrainingBatch(tokens, phrases, collate_answers(gold, phrases) if gold else None)


def _collate_tokens(texts: Sequence[Tokens]) -> TokenBatch:
    rows = [row for text in texts for row in text.rows]
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max() + -lengths.max() % _LENGTH_MULTIPLE) < lengths[:, None]
    ids = np.full(mask.shape, PAD_TOKEN_ID)
    ids[mask] = np.concatenate(rows)
    return TokenBatch(*map(on_device, (ids, mask, np.flatnonzero(mask), *get_span_indexes(texts))))
