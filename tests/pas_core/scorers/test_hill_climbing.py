"""The search against exhaustive search, on graphs small enough for that."""

from itertools import combinations, product

import numpy as np
import pytest

from pas_core.scorers.light.outline import outline
from pas_core.scorers.light.text import NULL, Text
from pas_core.scorers.ouchi2015.perceptron import Scores
from pas_core.scorers.ouchi2015.templates import Features
from pas_core.scorers.pa_graph.features import dependency_paths
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.pa_graph.inference import Edges, Pairs
from pas_core.scorers.pa_graph.search import climb
from pas_core.scorers.registry import load_model, starter_folder

pytestmark = pytest.mark.slow

GRAPHS, SLOTS, WIDTH = 200, 5, 3


@pytest.fixture(scope="module")
def tables():
    """Pairs that weigh as much as edges, so that the best local choices are seldom the best graph."""
    rng = np.random.default_rng(0)
    local = rng.normal(size=(GRAPHS, SLOTS, WIDTH)).astype(np.float32)
    local[..., 1:][rng.random((GRAPHS, SLOTS, WIDTH - 1)) < 0.2] = -np.inf
    pairs = rng.normal(size=(GRAPHS, SLOTS, WIDTH, SLOTS, WIDTH)).astype(np.float32)
    pairs *= np.triu(np.ones((SLOTS, SLOTS), np.float32), 1)[:, None, :, None]
    return local, pairs + pairs.transpose(0, 3, 4, 1, 2)


def total(local, pairs, choices):
    edges = list(enumerate(choices))
    return sum(local[edge] for edge in edges) + sum(pairs[(*a, *b)] for a, b in combinations(edges, 2))


@pytest.fixture(scope="module")
def best(tables):
    graphs = list(product(range(WIDTH), repeat=SLOTS))
    return np.array([max(total(*table, graph) for graph in graphs) for table in zip(*tables, strict=True)])


def test_restarts_find_the_best_graph_where_one_climb_often_does_not(tables, best):
    found = {restarts: np.isclose(climb(*tables, restarts).score, best, atol=1e-3).mean() for restarts in (1, 10, 100)}
    assert found[1] < 0.85 < 0.95 < found[10] <= found[100] == 1


def test_a_climb_ends_where_no_one_change_helps_and_knows_what_each_would_cost(tables):
    for local, pairs, choices, score, alternatives in zip(*tables, *climb(*tables, 1), strict=True):
        assert score == pytest.approx(total(local, pairs, choices), abs=1e-3)
        for slot, other in product(range(SLOTS), range(WIDTH)):
            change = total(local, pairs, [*choices[:slot], other, *choices[slot + 1 :]]) - score
            assert change < 1e-3
            assert alternatives[slot, other] - alternatives[slot, choices[slot]] == pytest.approx(change, abs=1e-3)


def exhaustive(graphs, scores, predicates):
    """The arguments of the best of all admissible graphs over these predicates, with no shortlist."""
    links = np.arange(graphs.bounds[predicates[0]], graphs.bounds[predicates[-1] + 1])
    edges = Edges(*(each.ravel() for each in np.meshgrid(links, range(3), indexing="ij")))
    slot, node, predicate = 3 * graphs.owner[edges.links] + edges.cases, graphs.argument[edges.links], graphs.predicate
    first, second = np.nonzero((slot[:, None] < slot) & (node[:, None] != NULL) & (node != NULL))
    paths = dependency_paths(graphs.text, predicate[edges.links[first]], predicate[edges.links[second]])[0]
    table = np.zeros((len(slot), len(slot)))
    table[first, second] = scores.of_pairs(Pairs(edges, first, second, paths, node[first] == node[second]))
    options = [np.flatnonzero((slot == each) & graphs.is_admissible[edges]) for each in np.unique(slot)]
    every = np.array(list(product(*options)))
    totals = scores.of_links(links).ravel()[every].sum(1) + table[every[:, :, None], every[:, None]].sum((1, 2))
    return node[every[totals.argmax()]].tolist()


@pytest.mark.parametrize("system", ["ouchi2015", "shibata2016"])
def test_on_short_sentences_a_trained_system_answers_as_exhaustive_search_would(system, demo):
    model, text = load_model(starter_folder(system)), Text([outline(document) for document in demo])
    graphs, logits = Graphs(text), model.existence.logits(text)
    if system == "ouchi2015":
        scores = Scores(model.ranker, Features(graphs, logits))
    else:
        scores = model.ranker.scores(graphs, logits)
    ranking = model.ranker.rank(text, logits)
    answers = dict(
        zip(
            zip(*ranking[:2], strict=True),
            ranking.nodes[range(len(ranking.nodes)), ranking.scores.argmax(1)],
            strict=True,
        )
    )

    sentence, sizes = text.sentence_start[graphs.predicates], []
    for start in np.unique(sentence):
        predicates = np.flatnonzero(sentence == start)
        if len(predicates) <= 2 and text.sentence_end[start] - start <= 5:
            found = [answers[predicate, case] for predicate in graphs.predicates[predicates] for case in range(3)]
            assert found == exhaustive(graphs, scores, predicates)
            sizes.append(len(predicates))
    assert min(sizes.count(1), sizes.count(2)) >= 3
