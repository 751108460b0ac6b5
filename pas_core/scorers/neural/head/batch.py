"""Windows as padded tensors. A window's nodes are the fixed candidates, followed by its phrases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from pas_core.relations import EXOPHORS
from pas_core.scorers.neural.compute import on_device
from pas_core.scorers.neural.encoding import CONJUNCT, HEAD, SENTENCE
from pas_core.scorers.neural.head.pairs import pair_features
from pas_core.scorers.neural.windows import Window

FIXED = (None, *EXOPHORS)  # the candidates of every slot; None is "no argument"


class Batch(NamedTuple):
    """B windows of up to N phrases, and so of M = len(FIXED) + N nodes."""

    features: Tensor  # [B, N, fields]
    vectors: Tensor  # [B, N, width]
    heads: Tensor  # [B, N]: the place in the window of each phrase's head, or its own place if that is not there
    pairs: Tensor  # [B, M, M, kinds of pair feature]
    real: Tensor  # [B, N]: not padding
    own: Tensor  # [B, N]
    allowed: Tensor  # [B, N, M]: the nodes that a phrase may take as a target


def collate(windows: Sequence[Window]) -> Batch:
    syntax = _padded([_local_syntax(window) for window in windows])
    features = _padded([w.encoding.features[w.phrases] for w in windows])
    places = np.arange(syntax.shape[1])
    real = places < np.array([len(w.phrases) for w in windows])[:, None]
    own = (places >= np.array([[w.own.start] for w in windows])) & (places < np.array([[w.own.stop] for w in windows]))
    sentence = syntax[..., SENTENCE]
    phrases = real[:, None] & (sentence[:, None] <= sentence[..., None]) & (places != places[:, None])
    allowed = np.concatenate([np.ones((*real.shape, len(FIXED)), bool), phrases], -1)
    indexes = _padded([w.phrases for w in windows])
    strings = [[w.encoding.strings[index] for index in w.phrases.tolist()] for w in windows]
    arrays = (
        features.astype(np.int64),
        _padded([w.encoding.vectors[w.phrases] for w in windows]),
        syntax[..., HEAD].astype(np.int64),
        pair_features(syntax, features, indexes, strings, len(FIXED)),
        real,
        own,
        allowed,
    )
    return Batch(*map(on_device, arrays))


def _local_syntax(window: Window) -> NDArray[np.int32]:
    """The window's rows, with links counted in the window. One that leaves it points at its own phrase."""
    syntax = window.encoding.syntax[window.phrases]
    for column in (HEAD, CONJUNCT):
        places = np.searchsorted(window.phrases, syntax[:, column]).clip(max=len(syntax) - 1)
        syntax[:, column] = np.where(window.phrases[places] == syntax[:, column], places, np.arange(len(syntax)))
    return syntax


def _padded(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    result = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(result, arrays, strict=True):
        row[: len(array)] = array
    return result
