"""What review costs by each strategy, and how soon mistakes are found."""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.harness.splits import checkout, split_documents
from pas_core.proposals import Annotated
from pas_core.relations import ALL_LAYERS, CORE_CASES
from pas_core.review import gate, mistakes
from pas_core.review.gate import Sample
from pas_core.review.selection import DEFAULT_TARGET
from pas_core.scorers.interface import Example, Scorer
from pas_core.scorers.registry import load_model
from pas_core.simulation.annotator import plausible_mistake
from pas_core.simulation.project import LAYERS
from pas_core.simulation.replay import Conditions, Point, effort_table, gold_samples, simulate
from pas_core.simulation.strategies import STRATEGIES
from pas_core.slots import Labels, SlotKey
from pas_core.tuning import tune_process
from webapp.plots import Line, plot, standalone

DOCUMENTS, SEEDS = 1500, 3
PLANTED, SERVED = 0.03, 0.05  # shares of the gold slots
ERROR_RATE, NOISY_TARGET = 0.1, 85


def strategies(gold: Sequence[Sample], model: Scorer, picture: Path | None) -> Iterator[str]:
    curves = {
        name: list(simulate(gold, model, strategy, SEEDS, Conditions(), DEFAULT_TARGET))
        for name, strategy in STRATEGIES.items()
    }
    if picture:
        draw(curves, picture)
    yield from effort_table(curves, DEFAULT_TARGET)


def draw(curves: dict[str, list[Point]], file: Path) -> None:
    lines = [Line(name, [(p.effort, p.export_f1) for p in curve], dots=False) for name, curve in curves.items()]
    svg = plot("F1 of the export against effort", "Effort, where 1 is reading everything once", lines, (520, 280))
    file.write_text(standalone(svg))


def noise(gold: Sequence[Sample], model: Scorer, picture: Path | None) -> Iterator[str]:
    """Such an annotator never brings the corpus past 90, so both run until 85."""
    conditions = Conditions(error_rate=ERROR_RATE)
    names = ("default", "whole_documents")
    curves = {name: list(simulate(gold, model, STRATEGIES[name], SEEDS, conditions, NOISY_TARGET)) for name in names}
    yield from effort_table(curves, NOISY_TARGET)


def planted_mistakes(gold: Sequence[Sample], model: Scorer, picture: Path | None) -> Iterator[str]:
    slots = [(at, key) for at, sample in enumerate(gold) for key in sample.labels.slots if key[1] in CORE_CASES]
    proposals, shares = gate.propose(model, gold, LAYERS), []
    for seed in range(SEEDS):
        rng = random.Random(seed)
        planted = rng.sample(slots, round(PLANTED * len(slots)))
        spoilt = [sample._replace(labels=Labels({**sample.labels.slots}, ALL_LAYERS)) for sample in gold]
        for at, key in planted:
            spoilt[at].labels.slots[key] = plausible_mistake(gold[at], key, proposals[at], rng)
        first = islice(second_queue(spoilt, model), round(SERVED * len(slots)))
        shares.append(100 * len({*planted} & {*first}) / len(planted))
    yield f"{PLANTED:.0%} of {len(slots):,} slots were made wrong."
    yield f"{fmean(shares):.0f}% of them are in the first {SERVED:.0%} of slots served."


def second_queue(samples: Sequence[Sample], starter: Scorer) -> Iterator[tuple[int, SlotKey]]:
    """The slots in the order in which the app serves them."""
    keys = dict(enumerate(sample.document.syntax_key for sample in samples))
    items = []
    for fold, (others, unseen) in enumerate(mistakes.folds(keys)):
        model = starter.retrain([Example(samples[at].encoding, samples[at].labels) for at in others], seed=fold)
        found = gate.propose(model, [samples[at] for at in unseen], LAYERS)
        for at, proposals in zip(unseen, found, strict=True):
            left = mistakes.suspects(Annotated(*samples[at][:2], proposals), LAYERS)
            while left:
                shown = [each for each in left if mistakes.shown_with(left[0].suspicion, each.suspicion)]
                items.append((-left[0].suspicion, at, shown))
                left = left[len(shown) :]
    return ((at, each.slot) for _, at, shown in sorted(items, key=lambda item: item[:2]) for each in shown)


PARTS: dict[str, Callable[[Sequence[Sample], Scorer, Path | None], Iterator[str]]] = {
    "strategies": strategies,
    "noise": noise,
    "mistakes": planted_mistakes,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.review", description=__doc__)
    parser.add_argument("corpus", type=checkout)
    parser.add_argument("--model", type=Path, required=True, help="one that was not trained on the corpus")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--picture", type=Path, help="an SVG file for the curves")
    arguments = parser.parse_args()
    documents = random.Random(0).sample(split_documents(arguments.corpus, "train"), DOCUMENTS)
    model = load_model(arguments.model)
    gold = gold_samples([(document, Labels(document.slots, ALL_LAYERS)) for document in documents], model)
    for name in arguments.only or PARTS:
        print(*PARTS[name](gold, model, arguments.picture), "", sep="\n", flush=True)


if __name__ == "__main__":
    tune_process()
    main()
