"""Networks as a ranker, each trained by Adam on the max-margin loss (Shibata et al. 2016, equations 9 and 10)."""

import copy
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel

from pas_core.scorers.interface import Progress
from pas_core.scorers.light.outline import Array
from pas_core.scorers.light.ranking import Ranking
from pas_core.scorers.light.text import Text, Truth
from pas_core.scorers.neural.compute import seeded
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.pa_graph.inference import Pairs, Teacher, Violation, rank
from pas_core.scorers.shibata2016.inputs import keys_of, vocabulary_of
from pas_core.scorers.shibata2016.network import Network, Reading
from pas_core.scorers.shibata2016.preferences import Preferences
from pas_core.scorers.shibata2016.table import arrays_of, load_arrays

_RUNS = 3
_RATE, _LATER_RATE = 3e-3, 1e-3  # for new networks, and for those that are retrained


class Runs(NamedTuple):
    """Networks that were trained apart, from different seeds. Their scores are averaged."""

    networks: Sequence[Network]
    preferences: Preferences | None

    @classmethod
    def blank(cls, preferences: Preferences | None, seed: int) -> "Runs":
        with seeded(seed, cpu_only=True):
            return cls([Network() for _ in range(_RUNS)], preferences)

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> "Runs":
        networks = [Network() for name in arrays if name.endswith(".global_out")]
        runs = cls(networks, Preferences() if "preferences.transforms" in arrays else None)
        load_arrays(runs._module(), arrays)
        return runs

    def scores(self, graphs: Graphs, existence: Array) -> "_Mean":
        inputs = self.networks[0].rows_of(keys_of(graphs, existence, self.preferences))
        return _Mean([Reading(network, inputs) for network in self.networks])

    def rank(self, text: Text, existence: Array) -> Ranking:
        return rank(graphs := Graphs(text), self.scores(graphs, existence))

    def learned(self, text: Text, existence: Array, truth: Truth, epochs: int, progress: Progress, seed: int) -> "Runs":
        graphs, networks, means = Graphs(text), copy.deepcopy(self.networks), []
        keys = keys_of(graphs, existence, self.preferences)
        rate = _LATER_RATE if networks[0].global_out.any() else _RATE
        vocabulary = vocabulary_of(graphs, keys)
        with seeded(seed, cpu_only=True):
            for network in networks:
                network.add(vocabulary, self.preferences)
        inputs, teacher, rng = networks[0].rows_of(keys), Teacher(graphs, truth, seed), np.random.default_rng(seed)
        for run, network in enumerate(networks):
            optimizer, mean = torch.optim.Adam(network.parameters(), rate, fused=True), AveragedModel(network)
            for epoch in range(epochs):
                reading = Reading(network, inputs.with_dropout(rng))
                for violation in teacher.epoch(reading):
                    progress("Training", run * epochs + epoch, len(networks) * epochs)
                    optimizer.zero_grad()
                    _loss(reading, violation).backward()
                    optimizer.step()
                if epoch >= epochs // 3:
                    mean.update_parameters(network)
            means.append(cast(Network, mean.module))
        return self._replace(networks=means)

    def arrays(self) -> dict[str, Array]:
        return arrays_of(self._module())

    def _module(self) -> nn.Module:
        preferences = {"preferences": self.preferences} if self.preferences else {}
        return nn.ModuleDict({"networks": nn.ModuleList(self.networks), **preferences})


class _Mean(NamedTuple):
    readings: list[Reading]

    def of_links(self, links: Array) -> Array:
        return np.mean([reading.of_links(links) for reading in self.readings], 0)

    def of_pairs(self, pairs: Pairs) -> Array:
        return np.mean([reading.of_pairs(pairs) for reading in self.readings], 0)


def _loss(reading: Reading, violation: Violation) -> torch.Tensor:
    """Less the Hamming distance, which has no gradient."""
    (links, cases), edge_signs, pairs, pair_signs = violation
    local = reading.local_scores(links)[np.arange(len(links)), cases] @ torch.from_numpy(edge_signs)
    return -local - reading.global_scores(pairs) @ torch.from_numpy(pair_signs)
