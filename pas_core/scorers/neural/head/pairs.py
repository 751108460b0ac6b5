"""How any two nodes of a window stand to each other: by dependency path, by distance and by spelling."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pas_core.scorers.neural.encoding import BUNSETSU, CONJUNCT, DEPENDENCIES, DEPENDENCY, HEAD, SENTENCE

_STEPS = 4  # paths are told apart up to this many steps up, and as many down
_DISTANCES = np.array([-24, -14, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10])
_SENTENCES = np.array([-1, 0, 1, 2, 3])
_SIZES = (
    (_STEPS + 1) ** 2 + 1,  # the path
    _STEPS**2 + 1,  # the path between their coordinations
    len(_DISTANCES) + 1,
    len(_SENTENCES) + 2,  # the last value is for two phrases of one bunsetsu
    2 * len(DEPENDENCIES) + 1,  # the type and direction of a direct dependency
    6,  # how alike their words are
    6,  # how alike their function words and their heads' words are
)
_OFFSETS = np.cumsum([0, *_SIZES])
PAIR_FEATURES = 96  # all the values above, and three for pairs with a fixed candidate; rounded up for the matmul


def pair_features(
    syntax: NDArray[np.int32],
    features: NDArray[np.int16],
    indexes: NDArray[np.int64],
    strings: list[list[str]],
    fixed: int,
) -> NDArray[np.uint8]:
    """From [B, N, ...] arrays of phrases, the value of each kind of feature: [B, fixed + N, fixed + N, kinds]."""
    count, size = indexes.shape
    window = np.arange(count)[:, None]
    heads, conjuncts, kind = syntax[..., HEAD], syntax[..., CONJUNCT], syntax[..., DEPENDENCY]
    same_sentence = _same(syntax[..., SENTENCE])

    up = _steps_up(heads)
    path = np.where(same_sentence, up * (_STEPS + 1) + up.swapaxes(1, 2), _SIZES[0] - 1)
    up = _steps_up(conjuncts[window, heads[window, conjuncts]])
    up = up[window[..., None], conjuncts[..., None], conjuncts[:, None]].clip(max=_STEPS - 1)
    joint_path = np.where(same_sentence, up * _STEPS + up.swapaxes(1, 2), _SIZES[1] - 1)

    distance = np.searchsorted(_DISTANCES, indexes[:, None] - indexes[..., None], "right")
    sentences = np.searchsorted(_SENTENCES, syntax[..., None, SENTENCE] - syntax[:, None, :, SENTENCE], "right")
    sentences[same_sentence & _same(syntax[..., BUNSETSU])] = _SIZES[3] - 1
    link = ((heads[..., None] == np.arange(size)) & ~np.eye(size, dtype=bool)) * (1 + kind[..., None])
    link = np.where(link.swapaxes(1, 2) > 0, link.swapaxes(1, 2) + len(DEPENDENCIES), link)

    word, ending, particles = features[..., 0], features[..., 2], features[..., 6]
    spelling = np.where(_same(word), 2, _same(ending))
    for row, texts in zip(spelling, strings, strict=True):
        array = np.array([text[-24:] for text in texts])
        inside = np.strings.find(array[:, None], array) >= 0
        known = row[: len(texts), : len(texts)]
        known[inside], known[inside.T], known[inside & inside.T] = 3, 4, 5
    context = _same(particles) + 2 * np.where(_same(heads), 2, _same(word[window, heads]))

    result = np.empty((count, fixed + size, fixed + size, len(_SIZES)), np.uint8)
    result[:, :fixed, :fixed], result[:, :fixed, fixed:], result[:, fixed:, :fixed] = _OFFSETS[-1] + np.arange(3)
    for at, values in enumerate((path, joint_path, distance, sentences, link, spelling, context)):
        result[:, fixed:, fixed:, at] = values + _OFFSETS[at]
    return result


def _same(values: NDArray[Any]) -> NDArray[np.bool_]:
    return values[..., None] == values[:, None]


def _steps_up(heads: NDArray[np.int32]) -> NDArray[np.int8]:
    """Steps from phrase i up to the first one that is, or is above, phrase j: [B, N, N]. A cycle does no harm."""
    count, size = heads.shape
    window, places = np.arange(count)[:, None], np.arange(size)
    ancestors: list[NDArray[Any]] = [np.broadcast_to(places, heads.shape)]
    for _ in range(3 * _STEPS):
        ancestors.append(heads[window, ancestors[-1]])
    above = np.zeros((count, size, size), bool)
    above[window, np.stack(ancestors), places] = True
    steps = np.full(above.shape, _STEPS, np.int8)
    for step in reversed(range(_STEPS)):
        steps[above[window, ancestors[step]]] = step
    return steps
