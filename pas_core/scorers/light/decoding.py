"""From a ranking to proposals."""

import numpy as np

from pas_core.proposals import SURELY_EMPTY, Proposal, Proposals
from pas_core.relations import Layer, layer_of
from pas_core.scorers.light.confidence import chances
from pas_core.scorers.light.existence import Existence
from pas_core.scorers.light.linear import sigmoid
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import Ranking
from pas_core.scorers.light.text import SPECIAL, Text
from pas_core.slots import Target


def decode(
    text: Text, ranking: Ranking, curves: Array, existence: Existence, logits: Array, layers: Layer
) -> list[Proposals]:
    """A slot that was not ranked is proposed as empty, with the doubt that case existence has about it."""
    results: list[Proposals] = [{} for _ in text.starts[1:]]
    documents, places = text.document.tolist(), (np.arange(text.size) - text.first).tolist()
    empties = _rounded(sigmoid(-logits))
    listed = (empties < SURELY_EMPTY) & [layer_of(relation) in layers for relation in existence.relations]
    listed[: len(SPECIAL)] = listed[ranking.phrases, ranking.cases] = False
    for node, column, empty in zip(*[each.tolist() for each in (*listed.nonzero(), empties[listed])], strict=True):
        results[documents[node]][places[node], existence.relations[column]] = Proposal((), empty, ((None, empty),))
    if Layer.CORE not in layers:
        return results

    names: list[int | str | None] = [*SPECIAL, *places[len(SPECIAL) :]]
    sure = _rounded(chances(curves, ranking, logits))
    order = np.argsort(-ranking.scores, kind="stable")
    kept = (order[:, 0] > 0) | (sure[:, 0] < SURELY_EMPTY)
    table = ranking.phrases, ranking.cases, *(np.take_along_axis(each, order, 1) for each in (ranking.nodes, sure))
    for node, case, nodes, odds in zip(*[each[kept].tolist() for each in table], strict=True):
        # A short row is padded with NULL, which must be listed only once.
        candidates = {names[other]: chance for other, chance in reversed(list(zip(nodes, odds, strict=True)))}
        best = names[nodes[0]]
        targets = () if best is None else (Target(best if isinstance(best, int) else None, text.strings[nodes[0]]),)
        ranked = sorted(candidates.items(), key=lambda pair: (pair[0] != best, -pair[1]))
        proposal = Proposal(targets, odds[0], tuple([pair for pair in ranked if pair[1]]))
        results[documents[node]][places[node], CASES[case]] = proposal
    return results


def _rounded(probabilities: Array) -> Array:
    return probabilities.astype(np.float64).round(3)
