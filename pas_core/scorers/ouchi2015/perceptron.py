"""Linear local and global scores (Shibata et al. 2016, equation 3), learned by the averaged perceptron."""

from typing import NamedTuple

import numpy as np

from pas_core.scorers.interface import Progress
from pas_core.scorers.light import linear
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import Ranking
from pas_core.scorers.light.text import Text, Truth
from pas_core.scorers.ouchi2015.templates import Features
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.pa_graph.inference import Pairs, Teacher, Violation, rank

_LOCAL_BUCKETS, _GLOBAL_BUCKETS = 2**19, 2**18
_STEP = 0.005  # against a margin of 1 for each wrong edge


class Perceptron(NamedTuple):
    local: Array  # [buckets, CASES]
    joint: Array  # [buckets]

    @classmethod
    def blank(cls) -> "Perceptron":
        return cls(np.zeros((_LOCAL_BUCKETS, len(CASES)), np.float32), np.zeros(_GLOBAL_BUCKETS, np.float32))

    def rank(self, text: Text, existence: Array) -> Ranking:
        graphs = Graphs(text)
        return rank(graphs, Scores(self, Features(graphs, existence)))

    def learned(
        self, text: Text, existence: Array, truth: Truth, epochs: int, progress: Progress, seed: int
    ) -> "Perceptron":
        graphs = Graphs(text)
        features, teacher = Features(graphs, existence), Teacher(graphs, truth, seed)
        # The mean of all steps' weights is the last less the mean of each update times the steps before it.
        current, late, steps = Perceptron(*map(np.copy, self)), Perceptron(*map(np.zeros_like, self)), 0
        for epoch in range(epochs):
            for violation in teacher.epoch(Scores(current, features)):
                progress("Training", epoch, epochs)
                _update(current, features, violation, _STEP)
                _update(late, features, violation, _STEP * steps)
                steps += 1
        return Perceptron(*[last - lag / max(1, steps) for last, lag in zip(current, late, strict=True)])

    def arrays(self) -> dict[str, Array]:
        return {"local": self.local, "joint": self.joint}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Perceptron":
        return cls(local=arrays["local"], joint=arrays["joint"])


class Scores(NamedTuple):
    weights: Perceptron
    features: Features

    def of_links(self, links: Array) -> Array:
        return linear.scores(self.weights.local, self.features.local[links])

    def of_pairs(self, pairs: Pairs) -> Array:
        return linear.scores(self.weights.joint, self.features.of_pairs(pairs))


def _update(weights: Perceptron, features: Features, violation: Violation, step: float) -> None:
    (links, cases), edge_signs, pairs, pair_signs = violation
    rows = linear.buckets(features.local[links], weights.local)
    np.add.at(weights.local, (rows, cases[:, None]), step * edge_signs[:, None])
    np.add.at(weights.joint, linear.buckets(features.of_pairs(pairs), weights.joint), step * pair_signs[:, None])
