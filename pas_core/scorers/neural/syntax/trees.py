"""The best tree in which every head comes later and no two arcs cross, as in Kyoto's corpora."""

import numpy as np
from numpy.typing import NDArray


def best_tree(scores: NDArray[np.float32]) -> list[int]:
    """Each phrase's head, and -1 for the last, given the score of each phrase and head: [N, N]."""
    size = len(scores)
    # best[i, j] is the score of the best tree over phrases i to j, and child[i, j] the first dependant of j in it.
    best, child = np.zeros((size, size)), np.zeros((size, size), np.int64)
    for width in range(1, size):
        first = np.arange(size - width)[:, None]
        last, middle = first + width, first + np.arange(width)
        totals = best[first, middle] + scores[middle, last] + best[middle + 1, last]
        best[first, last] = totals.max(1, keepdims=True)
        child[first, last] = first + totals.argmax(1, keepdims=True)
    heads, spans = [-1] * size, [(0, size - 1)]
    while spans:
        start, stop = spans.pop()
        if start < stop:
            dependant = int(child[start, stop])
            heads[dependant] = stop
            spans += [(start, dependant), (dependant + 1, stop)]
    return heads
