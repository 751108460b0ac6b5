"""Runs a strategy, and records the corpus's quality against the effort spent."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from statistics import fmean
from typing import NamedTuple

from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.relations import CORE_CASES
from pas_core.review.gate import Sample
from pas_core.review.selection import DEFAULT_TARGET
from pas_core.scorers.interface import Progress, Scorer, silent
from pas_core.simulation.annotator import Annotator
from pas_core.simulation.project import HELD_OUT, LAYERS, Project
from pas_core.simulation.strategies import Strategy, keep_for_evaluation
from pas_core.slots import Labels

LAST_F1 = 95
RETRAINS = {2, 5, 10, 20, 30, 40, 50, 70, 100, 150}  # at these efforts, in hundredths


class Point(NamedTuple):
    effort: float  # as a share of reading everything once
    reviewed: float  # predicates shown, as a share of the gold's
    export_f1: float
    heldout_f1: float


class Conditions(NamedTuple):
    target: float = DEFAULT_TARGET
    error_rate: float = 0.0  # see `Annotator`
    acceptance_rate: float = 0.0

    @property
    def annotator(self) -> Annotator:
        return Annotator(self.error_rate, self.acceptance_rate)


def gold_samples(
    labelled: Iterable[tuple[Document, Labels]], model: Scorer, progress: Progress = silent
) -> list[Sample]:
    gold = [(document, labels) for document, labels in labelled if LAYERS in labels.complete]
    with_arguments = sum(any(case in CORE_CASES for _, case in labels.slots) for _, labels in gold)
    if with_arguments < HELD_OUT:
        raise InputError(
            f"a simulation needs at least {HELD_OUT} gold documents with arguments, and there are {with_arguments} "
            "(see --rels)"
        )
    encodings = model.encode([document for document, _ in gold], progress)
    return [Sample(*each, encoding) for each, encoding in zip(gold, encodings, strict=True)]


def replay(
    gold: Sequence[Sample], starter: Scorer, strategy: Strategy, seed: int, conditions: Conditions
) -> Iterator[tuple[Point, Project]]:
    """A point for each hundredth of effort, without end: when the work is done, the last one repeats."""
    project = Project(gold, starter, random.Random(seed), conditions.annotator)
    if strategy.audits:
        keep_for_evaluation(project, conditions.target)
    items = strategy.items(project, conditions.target)
    trained_at = 0.0
    for step in count():
        while project.effort < step / 100 and (item := next(items, None)):
            project.review(*item)
        if strategy.retrains and step in RETRAINS and project.effort > trained_at:
            trained_at = project.effort
            project.retrain()
            items = strategy.items(project, conditions.target)
        yield Point(project.effort, project.reviewed, project.export_f1, project.heldout_f1), project


def simulate(
    gold: Sequence[Sample],
    starter: Scorer,
    strategy: Strategy,
    seeds: int,
    conditions: Conditions,
    until: float = LAST_F1,
) -> Iterator[Point]:
    """The mean over seeds, until export F1 passes `until` or nothing is left to review."""
    last = None
    for step, states in enumerate(
        zip(*[replay(gold, starter, strategy, s, conditions) for s in range(seeds)], strict=True)
    ):
        mean = Point(*map(fmean, zip(*[point for point, _ in states], strict=True)))
        if mean != last:
            yield (last := mean)
        if mean.export_f1 > until or all(point.effort < step / 100 for point, _ in states):
            return


def reaching(curve: Sequence[Point], f1: float) -> Point | None:
    """Where export F1 first comes to this figure, on the line between two points."""
    if curve[0].export_f1 >= f1:
        return curve[0]
    for before, after in pairwise(curve):
        if after.export_f1 >= f1:
            along = (f1 - before.export_f1) / (after.export_f1 - before.export_f1)
            return Point(*(a + along * (b - a) for a, b in zip(before, after, strict=True)))
    return None


def effort_table(curves: Mapping[str, Sequence[Point]], target: float) -> list[str]:
    """In Markdown. Held-out F1 is compared at one effort: where the first strategy reaches the target, or ends."""
    levels = [f1 for f1 in sorted({80, 85, 90, LAST_F1, target}) if any(reaching(c, f1) for c in curves.values())]
    first = next(iter(curves.values()))
    at = (reaching(first, target) or first[-1]).effort
    rows = [["Strategy", *(f"Effort to F1 {level:g}" for level in levels), f"Held-out F1 at {at:.2f}"]]
    rows.append(["---", *["---:"] * (len(levels) + 1)])
    for name, curve in curves.items():
        efforts = [f"{point.effort:.3f}" if (point := reaching(curve, level)) else "–" for level in levels]
        rows.append([name, *efforts, f"{min(curve, key=lambda point: abs(point.effort - at)).heldout_f1:.1f}"])
    return [f"| {' | '.join(row)} |" for row in rows]
