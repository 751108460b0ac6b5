"""How often "you can stop" is false, and how late it comes, when annotators accept wrong proposals."""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from typing import cast

from benchmarks.harness.splits import checkout, split_documents
from pas_core.proposals import Proposals
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.review import gate
from pas_core.review.gate import Sample
from pas_core.review.selection import DEFAULT_TARGET
from pas_core.scorers.interface import Scorer
from pas_core.scorers.registry import load_model
from pas_core.simulation.project import LAYERS
from pas_core.simulation.replay import Conditions, gold_samples
from pas_core.simulation.stopping import StoppingResult, simulate_checks, summarize_checks
from pas_core.slots import Labels
from pas_core.tuning import tune_process

ACCEPTANCE_RATES = (0.0, 0.5, 1.0)
COLUMNS = (
    *("Accepted", "Runs", "False stops", "At any target", "Interval holds", "Bias", "Half width"),
    *("Reach the target", "Of those, stop", "Effort to reach", "Effort to stop", "True F1 at stop"),
)


class CachedScorer:
    """Serves proposals that were computed once, for runs without retraining."""

    def __init__(self, gold: Sequence[Sample], proposals: Iterable[Proposals]) -> None:
        self._proposals = dict(zip((sample.encoding for sample in gold), proposals, strict=True))

    def propose(self, encodings: Iterable[bytes], layers: Layer) -> Iterator[Proposals]:
        return (self._proposals[encoding] for encoding in encodings)


def simulate_run(
    gold: Sequence[Sample], model: Scorer, seed: int, conditions: Conditions, options: argparse.Namespace
) -> StoppingResult:
    documents = random.Random(seed).sample(gold, min(len(gold), options.documents))
    checks = list(simulate_checks(documents, model, seed, conditions, options.retrain))
    return summarize_checks(checks, conditions.target)


def format_row(acceptance_rate: float, results: Sequence[StoppingResult]) -> str:
    false_counts = sum(r.is_false_stop for r in results), sum(r.is_false_for_any_target for r in results)
    cells = [f"{acceptance_rate:.0%}", len(results), *false_counts, *format_intervals(results), *format_stops(results)]
    return f"| {' | '.join(map(str, cells))} |"


def format_intervals(results: Sequence[StoppingResult]) -> list[str]:
    """Describe the interval at the check where the audits are first complete."""
    checks = [result.first_audited for result in results]
    rows = [(check.true_f1, check.measured) for check in checks if check and check.measured]
    if not rows:
        return ["–"] * 3
    return [
        str(sum(measured.low <= true_f1 <= measured.high for true_f1, measured in rows)),
        f"{fmean(measured.value - true_f1 for true_f1, measured in rows):+.1f}",
        f"{fmean((measured.high - measured.low) / 2 for _, measured in rows):.1f}",
    ]


def format_stops(results: Sequence[StoppingResult]) -> list[str]:
    """The efforts and the F1 are medians over the runs that both reach the target and stop."""
    reached = [(result.first_reached, result.first_stop) for result in results if result.first_reached]
    rows = [(reach.effort, stop.effort, stop.true_f1) for reach, stop in reached if stop]
    if not rows:
        return [str(len(reached)), "0", *["–"] * 3]
    reach_effort, stop_effort, true_f1 = map(median, zip(*rows, strict=True))
    return [str(len(reached)), str(len(rows)), f"{reach_effort:.2f}", f"{stop_effort:.2f}", f"{true_f1:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stopping", description=__doc__)
    parser.add_argument("corpus", type=checkout)
    parser.add_argument("--splits", nargs="+", default=["dev"], help="that the model was not trained on (default: dev)")
    parser.add_argument("--model", type=Path, help="default: the starter")
    parser.add_argument("--documents", type=int, default=200, help="drawn for each run (default: 200)")
    parser.add_argument("--runs", type=int, default=100, help="for each acceptance rate (default: 100)")
    parser.add_argument("--target", type=float, default=DEFAULT_TARGET)
    parser.add_argument("--retrain", action="store_true", help="retrain as `tenioha simulate` does, which is slow")
    options = parser.parse_args()
    model = load_model(options.model)
    documents = [document for split in options.splits for document in split_documents(options.corpus, split)]
    gold = gold_samples([(document, Labels(document.slots, ALL_LAYERS)) for document in documents], model)
    if not options.retrain:
        model = cast(Scorer, CachedScorer(gold, gate.propose(model, gold, LAYERS)))
    print(f"| {' | '.join(COLUMNS)} |", f"|{' ---: |' * len(COLUMNS)}", sep="\n")
    for rate in ACCEPTANCE_RATES:
        conditions = Conditions(options.target, acceptance_rate=rate)
        results = [simulate_run(gold, model, seed, conditions, options) for seed in range(options.runs)]
        print(format_row(rate, results), flush=True)


if __name__ == "__main__":
    tune_process()
    main()
