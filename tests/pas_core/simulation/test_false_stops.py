"""The queue and the stopping rule on a synthetic corpus, with a model that is too confident."""

import random

import pytest

from benchmarks.stopping import CachedScorer
from pas_core.knp.reader import read_knp
from pas_core.proposals import Proposal
from pas_core.relations import ALL_LAYERS
from pas_core.review.gate import Sample
from pas_core.review.sampling import Status
from pas_core.simulation.replay import Conditions
from pas_core.simulation.stopping import Check, simulate_checks, summarize_checks
from pas_core.slots import Labels, Target
from tests.knp_samples import sentence

pytestmark = pytest.mark.slow

(DOCUMENT,) = read_knp(sentence())
AUTHOR, READER = (Target(None, "著者"),), (Target(None, "読者"),)
SLOTS = [(phrase, case) for phrase in range(3) for case in ("ガ", "ヲ", "ニ")]
RUNS, TARGET = 20, 90


def simulate_run(seed, acceptance_rate):
    """The proposals are wrong twice as often as their confidences say, which gives an F1 of about 76."""
    rng = random.Random(seed)
    gold = [Sample(DOCUMENT, Labels(dict.fromkeys(SLOTS, AUTHOR), ALL_LAYERS), b"%d" % index) for index in range(80)]

    def propose_slot():
        confidence = rng.uniform(0.76, 1)
        return Proposal(READER if rng.random() < 2 * (1 - confidence) else AUTHOR, confidence)

    model = CachedScorer(gold, [{slot: propose_slot() for slot in SLOTS} for _ in gold])
    checks = list(simulate_checks(gold, model, seed, Conditions(TARGET, acceptance_rate=acceptance_rate)))
    return summarize_checks(checks, TARGET)


@pytest.mark.parametrize("acceptance_rate", [0, 0.5, 1])
def test_at_most_one_run_in_twenty_is_told_to_stop_under_the_target(acceptance_rate):
    results = [simulate_run(seed, acceptance_rate) for seed in range(RUNS)]
    assert sum(result.is_false_stop for result in results) <= RUNS / 20
    if acceptance_rate == 0:
        assert all(result.first_stop and result.first_stop.effort < 1 for result in results)
    if acceptance_rate == 1:
        assert sum(bool(result.first_reached) for result in results) <= RUNS / 20


def test_one_false_verdict_at_any_check_fails_a_run():
    checks = [Check(0.3, 88.9, Status.REACHED, None), Check(0.6, 95, Status.REACHED, None)]
    assert summarize_checks(checks, TARGET).is_false_stop
    assert not summarize_checks(checks[1:], TARGET).is_false_stop
