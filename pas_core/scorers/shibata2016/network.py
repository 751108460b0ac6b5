"""Local and global scores, each from a network with one hidden layer (Shibata et al. 2016, equations 5 to 8)."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.pa_graph.inference import Pairs
from pas_core.scorers.shibata2016.inputs import EDGE_FEATURES, Inputs
from pas_core.scorers.shibata2016.preferences import SPREAD, WIDTH, Preferences
from pas_core.scorers.shibata2016.table import Table

_PATHS = 256  # buckets; a few dozen shapes are met


class Network(nn.Module):
    """A weight matrix times a feature vector of ones and zeros is a sum of rows, so those matrices are Tables."""

    def __init__(self) -> None:
        super().__init__()
        self.predicates, self.arguments = Table(WIDTH, SPREAD), Table(WIDTH, SPREAD)
        self.features, self.side_features = Table(WIDTH, 0.05), Table(2 * WIDTH, 0.05)
        self.local_words = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.local_cases = nn.Parameter(0.5 * torch.randn(len(CASES), WIDTH))
        self.local_edge = nn.Linear(EDGE_FEATURES, WIDTH, bias=False)
        self.local_out = nn.Parameter(0.02 * torch.randn(len(CASES), WIDTH))
        self.global_words = nn.Linear(2 * WIDTH, 2 * WIDTH, bias=False)  # as a pair's first edge, and as its second
        self.global_cases = nn.Parameter(0.5 * torch.randn(2 * len(CASES) ** 2, WIDTH))  # and whether they share
        self.global_paths = nn.Parameter(0.05 * torch.randn(_PATHS, WIDTH))
        self.global_out = nn.Parameter(torch.zeros(WIDTH))

    def add(self, vocabulary: dict[str, Array], preferences: Preferences | None) -> None:
        """A word that the argument prediction model knows starts from its embedding there."""
        for name, keys in vocabulary.items():
            getattr(self, name).add(keys, getattr(preferences, name, None))

    def rows_of(self, keys: Inputs) -> Inputs:
        return keys._replace(**{name: getattr(self, name).rows(getattr(keys, name)) for name in keys._fields[:-1]})


class Reading(NamedTuple):
    """A network's scores for some graphs."""

    network: Network
    rows: Inputs

    def local_scores(self, links: Array) -> Tensor:
        network = self.network
        shared = network.local_words(self._words(links)) + _summed(network.features.vectors, self.rows.features[links])
        hidden = (
            network.local_edge(torch.from_numpy(self.rows.edges[links])).add_(shared[:, None]).add_(network.local_cases)
        )
        return (_tanh(hidden) * network.local_out).sum(2)

    def global_scores(self, pairs: Pairs) -> Tensor:
        network, (links, cases) = self.network, pairs.edges
        is_used = np.zeros(len(links), bool)
        is_used[pairs.first] = is_used[pairs.second] = True
        used = np.unique(links[is_used])
        sides = network.global_words(self._words(used)) + _summed(
            network.side_features.vectors, self.rows.side_features[used]
        )
        parts = torch.cat([network.global_cases, network.global_paths, sides.view(-1, WIDTH)])
        row = len(network.global_cases) + _PATHS + 2 * np.searchsorted(used, links)
        rows = [
            2 * (cases[pairs.first] * len(CASES) + cases[pairs.second]) + pairs.is_shared,
            len(network.global_cases) + pairs.path % _PATHS,
            row[pairs.first],
            row[pairs.second] + 1,
        ]
        blocks = np.array_split(np.stack(rows, 1), len(pairs.first) // 2048 + 1)  # so that each stays in the cache
        return torch.cat([_tanh(_summed(parts, block)) @ network.global_out for block in blocks])

    @torch.no_grad()
    def of_links(self, links: Array) -> Array:
        return self.local_scores(links).numpy()

    @torch.no_grad()
    def of_pairs(self, pairs: Pairs) -> Array:
        return self.global_scores(pairs).numpy()

    def _words(self, links: Array) -> Tensor:
        tables = (self.network.predicates, self.rows.predicates), (self.network.arguments, self.rows.arguments)
        return torch.cat([functional.embedding(torch.from_numpy(rows[links]), t.vectors) for t, rows in tables], 1)


def _tanh(values: Tensor) -> Tensor:
    """Overwrites them. On some processors torch's own tanh takes four times as long."""
    return values.mul_(2).sigmoid_().mul(2).sub_(1)


def _summed(vectors: Tensor, rows: Array) -> Tensor:
    return functional.embedding_bag(torch.from_numpy(rows), vectors, mode="sum")
