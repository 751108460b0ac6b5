"""The best graph under a system's scores, and what sets a wrong one apart from the right one (sections 3.2, 4.3)."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import SHORTLIST, Ranking, rows_of, shortlisted
from pas_core.scorers.light.text import NULL, Truth
from pas_core.scorers.pa_graph.features import dependency_paths
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.pa_graph.search import climb

RESTARTS, _TRAINING_RESTARTS = 10, 3


class Edges(NamedTuple):
    links: Array
    cases: Array


class Pairs(NamedTuple):
    """Pairs of edges that both have an argument, the earlier slot's first."""

    edges: Edges
    first: Array  # places in `edges`
    second: Array
    path: Array  # between their predicates
    is_shared: Array  # they have the same argument

    def only(self, kept: Array) -> "Pairs":
        return Pairs(self.edges, *[column[kept] for column in self[1:]])


class Scores(Protocol):
    """A system's scores for one `Graphs`."""

    def of_links(self, links: Array) -> Array:
        """The local scores: [links, CASES]."""

    def of_pairs(self, pairs: Pairs) -> Array:
        """The global scores: [pairs]."""


class Violation(NamedTuple):
    """What only the right graphs have, with the sign 1, and what only their best rivals have, with -1."""

    edges: Edges
    edge_signs: Array
    pairs: Pairs
    pair_signs: Array


class _Lattice(NamedTuple):
    """A batch of graphs, with the shortlisted candidates of each slot: [graphs, slots, SHORTLIST]."""

    links: Array
    cases: Array
    local: Array
    pairs: Pairs  # whose edges are the flattened `links` and `cases`
    table: Array  # the pairs' scores, as `climb` takes them


def rank(graphs: Graphs, scores: Scores) -> Ranking:
    parts = []
    for batch in graphs.batches(np.ones(len(graphs.predicates), bool)):
        lattice = _lattice(graphs, scores, batch)
        links, cases = lattice.links.reshape(-1, SHORTLIST), lattice.cases[..., 0].ravel()
        alternatives = climb(lattice.local, lattice.table, RESTARTS).alternatives.reshape(-1, SHORTLIST)
        parts.append(Ranking(graphs.predicate[links[:, 0]], cases, graphs.argument[links], alternatives))
    return Ranking.of(parts)


class Teacher:
    """Knows which edges are right. In a slot that nobody judged all are, and none has a cost."""

    def __init__(self, graphs: Graphs, truth: Truth, seed: int) -> None:
        self._graphs, self._rng = graphs, np.random.default_rng(seed)
        right = truth.is_to_be_learned(graphs.predicate, graphs.argument) & graphs.is_admissible
        # NULL also stands for an argument that is not a candidate.
        right |= (graphs.argument == NULL)[:, None] & ~graphs.in_slot(right) & graphs.is_admissible
        self._right = right | ~truth.is_judged(graphs.predicate) | ~graphs.in_slot(right)
        self._wanted = np.any(truth.is_judged(graphs.predicates), 1)

    def epoch(self, scores: Scores) -> Iterator[Violation]:
        """One for each batch, found with the scores as they are by then."""
        for batch in self._graphs.batches(self._wanted, self._rng):
            lattice = _lattice(self._graphs, scores, batch, self._right)
            right = self._right[lattice.links, lattice.cases]
            gold = climb(np.where(right, lattice.local, -np.inf), lattice.table, _TRAINING_RESTARTS)
            rival = climb(lattice.local + ~right, lattice.table, _TRAINING_RESTARTS)  # plus the Hamming distance
            in_gold, in_rival = (each.choices[..., None] == np.arange(SHORTLIST) for each in (gold, rival))
            has_loss = ((rival.score > gold.score) & (in_rival & ~right).any((1, 2)))[:, None, None]
            ours, theirs = ((each & has_loss).ravel().astype(np.float32) for each in (in_gold, in_rival))
            pairs, signs = lattice.pairs, ours - theirs
            pair_signs = ours[pairs.first] * ours[pairs.second] - theirs[pairs.first] * theirs[pairs.second]
            edges = Edges(*[column[signs != 0] for column in pairs.edges])
            yield Violation(edges, signs[signs != 0], pairs.only(pair_signs != 0), pair_signs[pair_signs != 0])


def _lattice(graphs: Graphs, scores: Scores, batch: Array, right: Array | None = None) -> _Lattice:
    count, size = batch.shape
    slots = size * len(CASES)
    rows, is_real = rows_of(graphs.bounds[batch], graphs.bounds[batch + 1])
    by_link = np.full((*rows.shape, len(CASES)), -np.inf, np.float32)
    by_link[is_real] = np.where(graphs.is_admissible[rows[is_real]], scores.of_links(rows[is_real]), -np.inf)
    local = by_link.swapaxes(2, 3).reshape(count, slots, -1)
    links = np.repeat(rows, len(CASES), 1)
    cases = np.broadcast_to(np.arange(slots)[:, None] % len(CASES), links.shape)
    merit = local
    if right is not None:  # the best right candidate has to be on the shortlist
        best = np.where(right[links, cases], local, -np.inf).argmax(-1)
        merit = np.where(np.arange(local.shape[-1]) == best[..., None], np.inf, local)
    kept = shortlisted(merit)
    links, cases, local = (np.take_along_axis(each, kept, -1) for each in (links, cases, local))

    nodes = graphs.argument[links].reshape(count, -1)
    is_edge = np.isfinite(local).reshape(count, -1) & (nodes != NULL)
    slot = np.arange(slots).repeat(SHORTLIST)
    graph, first, second = np.nonzero(is_edge[:, :, None] & is_edge[:, None] & (slot[:, None] < slot))
    predicates = graphs.predicates[batch]
    earlier, later = (each.ravel() for each in np.broadcast_arrays(predicates[:, :, None], predicates[:, None]))
    paths = dependency_paths(graphs.text, earlier, later)[0].reshape(count, size, size)
    owner = slot // len(CASES)
    pairs = Pairs(
        Edges(links.ravel(), cases.ravel()),
        graph * len(slot) + first,
        graph * len(slot) + second,
        paths[graph, owner[first], owner[second]],
        nodes[graph, first] == nodes[graph, second],
    )
    table = np.zeros((count, len(slot), len(slot)), np.float32)
    table[graph, first, second] = table[graph, second, first] = scores.of_pairs(pairs)
    return _Lattice(links, cases, local, pairs, table.reshape(count, slots, SHORTLIST, slots, SHORTLIST))
