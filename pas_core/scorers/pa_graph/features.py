"""The atomic features of links. One system conjoins them by templates, and the other in a hidden layer."""

import numpy as np

from pas_core.scorers.light.linear import conjoined
from pas_core.scorers.light.outline import CASES, Array, Atom, number_of
from pas_core.scorers.light.text import NULL, SPECIAL, Text
from pas_core.scorers.pa_graph.graphs import Graphs

_LONGEST_PATH = 8
_DISTANCES = np.array([-6, -3, -2, -1, 0, 2, 3, 4, 6, 10])
_LOGITS = np.array([-3, -1.5, -0.5, 0.5, 1.5])
_TOPICS = [number_of("は"), number_of("も")]


def dependency_paths(text: Text, nodes: Array, predicates: Array) -> tuple[Array, Array]:
    """The shape of the path from each node to its predicate, and the phrase on the predicate's side just below its top.

    Heads come after their dependents, so the two sides meet if the one that is behind always steps up.
    """
    ends = np.stack([nodes, predicates])
    steps, coordinations = np.zeros_like(ends), np.zeros_like(ends)
    below = np.full_like(nodes, NULL)
    for _ in range(_LONGEST_PATH):
        moving = np.flatnonzero((ends[0] != ends[1]) & (ends.min(0) >= len(SPECIAL)))
        side = ends[:, moving].argmin(0)
        here = ends[side, moving]
        steps[side, moving] += 1
        coordinations[side, moving] |= text.is_coordinate[here]
        below[moving] = np.where(side == 1, here, below[moving])
        ends[side, moving] = text.head[here]
    shape = conjoined(*np.minimum(steps, 3), *coordinations, ends[0] == ends[1])
    return np.where(nodes < len(SPECIAL), nodes, shape).astype(np.uint32), below


def atomic_features(graphs: Graphs, existence: Array) -> dict[str, Array]:
    """A column for each feature, with a row for each link. `p` is the predicate and `a` the argument."""
    text, predicate, argument = graphs.text, graphs.predicate, graphs.argument
    path, below = dependency_paths(text, argument, predicate)
    is_phrase = argument >= len(SPECIAL)
    governor, root = text.head[predicate], text.sentence_end[predicate] - 1
    places = {
        "p": (predicate, "frame valency character pos kind particles auxiliaries voice style ending form punctuation"),
        "a": (argument, "word stem category character pos kind particles ending punctuation person"),
        "p.head": (governor, "word category pos kind particles style ending"),
        "a.head": (text.head[argument], "kind ending"),
        "root": (root, "style ending"),
        "below": (below, "ending"),
    }
    features = {
        f"{place}.{name}": text.atom(nodes, Atom[name.upper()])
        for place, (nodes, names) in places.items()
        for name in names.split()
    }
    marked = _marked_dependents(text)
    features |= {f"p.takes{case}": np.digitize(existence[predicate, at], _LOGITS) for at, case in enumerate(CASES)}
    return features | {
        "path": path,
        "distance": np.where(is_phrase, np.searchsorted(_DISTANCES, predicate - argument, "right"), -1 - argument),
        "between": np.where(is_phrase, np.minimum(text.predicates_between(argument, predicate), 3), -1),
        "same_bunsetsu": is_phrase & (text.bunsetsu[argument] == text.bunsetsu[predicate]),
        "a.is_first": argument == text.sentence_start[predicate],
        "a.marked": marked[argument],
        "p.marked": marked[predicate],
        "p.head.marked": marked[governor],
        "p.is_inner": (governor != NULL) & (text.bunsetsu[governor] == text.bunsetsu[predicate]),
        "p.sentence": np.minimum(text.sentence[predicate], 2),
        "p.after_topic": _follows_topic(text)[predicate],
    }


def _marked_dependents(text: Text) -> Array:
    """For each phrase, as bits: which of が, を, に and a topic marker its dependents end in."""
    own = np.where((text.marker >= 0) & (text.marker < 3), 1 << text.marker.clip(0, 2), 0) | 8 * _is_topic(text)
    marked = np.zeros(text.size, np.int64)
    np.bitwise_or.at(marked, text.head, own)
    marked[: len(SPECIAL)] = 0
    return marked


def _is_topic(text: Text) -> Array:
    return np.isin(text.atoms[:, Atom.PARTICLES], _TOPICS)


def _follows_topic(text: Text) -> Array:
    so_far = _is_topic(text).cumsum()
    return so_far > so_far[text.sentence_start - 1]
