"""Linear models over hashed features. With no vocabulary, a retrain can learn words that its starter never saw."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from pas_core.scorers.interface import Progress
from pas_core.scorers.light.outline import Array

_MIXER = np.uint32(0x9E3779B1)
_BATCH = 512
_FIRST_SQUARES = 1.0  # keeps the first steps of a weight short when its gradient is small


def conjoined(*columns: Array, salt: int = 0) -> Array:
    """One 32-bit number for each row of these columns, whose high bits are well mixed."""
    mixed: Array = np.array([salt + 1], np.uint32)
    for column in columns:
        mixed = (mixed * _MIXER) ^ column.astype(np.uint32, copy=False)
        mixed ^= mixed >> 15
    return mixed * _MIXER


def hashed(templates: Iterable[Sequence[Array]]) -> Array:
    """A template is the columns that it conjoins. Gives [rows, templates]."""
    return np.stack([conjoined(*columns, salt=at) for at, columns in enumerate(templates)], 1)


def buckets(features: Array, weights: Array) -> Array:
    """The rows of `weights` for these features. Its length is a power of two."""
    return features >> (33 - len(weights).bit_length())


def scores(weights: Array, features: Array) -> Array:
    """From weights [buckets, ...] and features [rows, templates]: [rows, ...]."""
    total = np.zeros((len(features), *weights.shape[1:]), np.float32)
    for rows in buckets(features, weights).T:
        total += weights.take(rows, 0)
    return total


def fitted(
    start: Array,
    features: Array,
    slope: Callable[[Array, Array], Array],
    rate: float,
    epochs: int,
    progress: Progress,
    seed: int,
) -> Array:
    """New weights by AdaGrad. `slope(rows, their scores)` is the loss's gradient for those scores."""
    weights, squares = start.copy(), np.full_like(start, _FIRST_SQUARES)
    rng = np.random.default_rng(seed)
    for epoch in range(epochs):
        progress("Training", epoch, epochs)
        for rows in np.array_split(rng.permutation(len(features)), len(features) // _BATCH + 1):
            gradient = slope(rows, scores(weights, features[rows]))
            if (active := np.flatnonzero(gradient.any(1))).size:
                touched = buckets(features[rows[active]], weights).ravel()
                order = touched.argsort()
                unique, firsts = np.unique(touched[order], return_index=True)
                sums = np.add.reduceat(gradient[active[order // features.shape[1]]], firsts)
                squares[unique] += sums**2
                weights[unique] -= rate * sums / np.sqrt(squares[unique])
    return weights


def sigmoid(logits: Array) -> Array:
    return (1 + np.tanh(logits / 2)) / 2
