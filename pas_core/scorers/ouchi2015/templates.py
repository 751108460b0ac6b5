"""The feature templates: each conjoins some of `pa_graph.features`."""

import numpy as np

from pas_core.scorers.light.linear import conjoined, hashed
from pas_core.scorers.light.outline import Array
from pas_core.scorers.pa_graph.features import atomic_features
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.pa_graph.inference import Pairs

# Each has a weight for each case. What speaks of the predicate alone comes with the path, which also tells NULL, the
# author and the reader from phrases.
_LOCAL = """
    path
    path distance between
    path same_bunsetsu p.kind a.pos
    path a.particles
    path a.particles p.marked
    path a.particles p.marked p.kind p.voice
    path a.particles a.punctuation p.form
    path a.particles a.pos p.kind
    path a.particles a.word
    path a.particles a.character
    path a.particles p.frame
    path a.particles p.ending
    path a.particles a.head.ending
    path a.particles below.ending
    path a.particles p.head.kind p.head.marked
    path a.ending a.kind a.marked p.kind
    a.particles between distance a.is_first
    a.person a.particles p.kind
    a.person p.style
    path a.word
    path a.pos p.form p.marked
    a.word p.frame
    a.stem p.kind
    a.character p.character
    a.pos p.frame
    a.category p.frame
    path a.category a.particles p.kind
    path a.category p.takesヲ p.marked
    path a.particles p.takesヲ p.marked
    path p.takesニ p.marked
    path p.takesガ p.kind
    path p.valency p.voice p.marked
    path p.frame
    path p.frame p.marked
    path p.character p.kind
    path p.pos p.kind p.marked p.is_inner
    path p.voice p.marked
    path p.style p.voice p.kind
    path p.auxiliaries
    path p.ending p.punctuation
    path p.particles p.form p.kind
    path p.head.word
    path p.head.pos p.head.particles p.form
    path p.head.style p.head.kind p.form
    path p.head.ending p.head.marked
    path root.style p.kind p.after_topic
    path root.ending p.sentence
"""
# What the first edge and the second edge each bring. All have the two cases, and whether the argument is shared.
# The first three also have the path between the predicates.
_GLOBAL = (
    ("", ""),
    ("p.ending", "p.kind"),
    ("path p.voice", "path p.voice"),
    ("path a.particles", "path a.particles"),
    ("p.form p.kind p.voice", "p.form p.kind p.voice"),
)
_WITH_PATH = 3


class Features:
    def __init__(self, graphs: Graphs, existence: Array) -> None:
        atoms = atomic_features(graphs, existence)
        self.local = hashed([atoms[name] for name in line.split()] for line in _LOCAL.strip().splitlines())
        is_exophor = graphs.argument < graphs.text.starts[0]
        self._sides = [
            hashed([is_exophor, *[atoms[name] for name in template[side].split()]] for template in _GLOBAL)
            for side in (0, 1)
        ]

    def of_pairs(self, pairs: Pairs) -> Array:
        """[pairs, templates]"""
        links, cases = pairs.edges
        first, second = (conjoined(side[links], cases[:, None]) for side in self._sides)
        path = pairs.path[:, None] * (np.arange(len(_GLOBAL)) < _WITH_PATH)
        return conjoined(first[pairs.first] + path, second[pairs.second] + pairs.is_shared[:, None])
