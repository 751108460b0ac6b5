"""Runs the app's queue and stopping rule, and compares the rule's verdicts with the corpus's true F1."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pas_core.review.gate import Sample
from pas_core.review.sampling import Status
from pas_core.review.uncertainty import Interval
from pas_core.scorers.interface import Scorer
from pas_core.simulation.project import Project
from pas_core.simulation.replay import RETRAINS, Conditions
from pas_core.simulation.strategies import default, keep_for_evaluation

TOLERANCE = 1.0  # F1 points under the target, beyond which `Status.REACHED` is false
PLANNING_INTERVAL = 20  # documents; the app plans again after each retrain, by default every 100 predicates


class Check(NamedTuple):
    """The state of a run after one document."""

    effort: float
    true_f1: float
    status: Status
    measured: Interval | None  # None until the audits are complete; then any target up to `low` counts as reached


class StoppingResult(NamedTuple):
    is_false_stop: bool  # at some check
    is_false_for_any_target: bool  # at some check, the rule would have been false for some target
    first_audited: Check | None  # where the audits are first complete
    first_reached: Check | None  # where the true F1 first reaches the target
    first_stop: Check | None


def simulate_checks(
    gold: Sequence[Sample], starter: Scorer, seed: int, conditions: Conditions, retrains: bool = False
) -> Iterator[Check]:
    """Apply the stopping rule after every document, until the queue is empty."""
    project = Project(gold, starter, random.Random(seed), conditions.annotator, holds_out=False)
    keep_for_evaluation(project, conditions.target)
    retrain_efforts = sorted((step / 100 for step in RETRAINS if retrains), reverse=True)
    items = default(project, conditions.target)
    while item := next(items, None):
        project.review(*item)
        if is_retrain_due := bool(retrain_efforts) and project.effort >= retrain_efforts[-1]:
            retrain_efforts.pop()
            project.retrain()
        if is_retrain_due or project.opened % PLANNING_INTERVAL == 0:
            items = default(project, conditions.target)
        estimate = project.estimate_quality()
        measured = estimate.measured if project.audit_progress.is_complete else None
        yield Check(project.effort, project.export_f1, project.get_status(estimate, conditions.target), measured)


def summarize_checks(checks: Sequence[Check], target: float) -> StoppingResult:
    stops = [check for check in checks if check.status is Status.REACHED]
    audited = [check for check in checks if check.measured]
    return StoppingResult(
        any(check.true_f1 < target - TOLERANCE for check in stops),
        any(check.measured and check.true_f1 < check.measured.low - TOLERANCE for check in audited),
        audited[0] if audited else None,
        next((check for check in checks if check.true_f1 >= target), None),
        stops[0] if stops else None,
    )
