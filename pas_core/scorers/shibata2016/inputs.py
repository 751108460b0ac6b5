"""What the networks read of each link: its predicate, its argument, and its feature vector."""

from typing import NamedTuple

import numpy as np

from pas_core.scorers.light.linear import hashed
from pas_core.scorers.light.outline import Array, Atom
from pas_core.scorers.pa_graph.features import atomic_features
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.shibata2016.preferences import Preferences

EDGE_FEATURES = 3
_WORDS = ("p.frame", "a.word", "a.stem", "p.head.word")  # no part of the feature vector
_OF_SIDES = ("path", "a.particles", "p.ending", "p.kind", "p.voice")
_LEAST_WORDS, _LEAST_FEATURES = 2, 3  # phrases that must have one, for it to be given a vector
_WORD_DROPOUT, _FEATURE_DROPOUT = 0.3, 0.1


class Inputs(NamedTuple):
    """All but the last hold keys or, once they are looked up, rows of the network's table of that name."""

    predicates: Array  # [links]
    arguments: Array
    features: Array  # [links, features]
    side_features: Array  # what the global score knows of each of its two edges
    edges: Array  # [links, CASES, EDGE_FEATURES]: it is overt, its slot has an overt one, and the prediction score

    def with_dropout(self, rng: np.random.Generator) -> "Inputs":
        """Some words and features become unknown, so that the network leans on no single one."""
        rates = {"predicates": _WORD_DROPOUT, "arguments": _WORD_DROPOUT, "features": _FEATURE_DROPOUT}
        rows = {name: getattr(self, name) for name in rates}
        return self._replace(**{n: each * (rng.random(each.shape, np.float32) >= rates[n]) for n, each in rows.items()})


def keys_of(graphs: Graphs, existence: Array, preferences: Preferences | None) -> Inputs:
    atoms = atomic_features(graphs, existence)
    edges = np.zeros((*graphs.is_overt.shape, EDGE_FEATURES), np.float32)
    edges[..., 0], edges[..., 1] = graphs.is_overt, graphs.in_slot(graphs.is_overt)
    if preferences:
        edges[..., 2] = (preferences.scores(graphs) / 4).tanh()
    features = hashed((column,) for name, column in atoms.items() if name not in _WORDS)
    return Inputs(atoms["p.frame"], atoms["a.word"], features, hashed((atoms[name],) for name in _OF_SIDES), edges)


def vocabulary_of(graphs: Graphs, keys: Inputs) -> dict[str, Array]:
    """For each table, the keys that are common enough to learn a vector for."""
    text = graphs.text
    least = round(_LEAST_FEATURES * len(graphs.owner) / text.size)  # a phrase is in many links
    return {
        "predicates": _frequent(text.atom(graphs.predicates, Atom.FRAME), _LEAST_WORDS),
        "arguments": _frequent(text.atoms[:, Atom.WORD], _LEAST_WORDS),
        "features": _frequent(keys.features, least),
        "side_features": _frequent(keys.side_features, least),
    }


def _frequent(keys: Array, least: int) -> Array:
    unique, counts = np.unique(keys, return_counts=True)
    return unique[counts >= least]
