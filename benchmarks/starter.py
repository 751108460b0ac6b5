"""Rebuilds the starter model from the train splits of KWDLC and the Wikipedia Annotated Corpus (WAC).

The first stage is `tenioha train` on WAC alone. Each later one goes on from the one before with both corpora, and sees
KWDLC more often: its web text, with its authors and readers, is nearer to what most projects annotate. The starter is
the mean of the later stages, which overfits less than the last, and it is calibrated on KWDLC.
"""

import argparse
import sys
import time
from pathlib import Path

from benchmarks.harness.splits import checkout, gold
from pas_core.scorers.interface import Options
from pas_core.scorers.neural import NeuralScorer, average, train
from pas_core.scorers.registry import DEFAULT_ENCODER, STARTER, load_model, train_model
from pas_core.tuning import tune_process

KWDLC_PASSES = 4  # for each pass over WAC
LATER_STAGES = {"both": 1.0, "both-again": 0.6}  # each one's folder, and the scale of its learning rates
STARTED = time.monotonic()


def stage(folder: Path) -> NeuralScorer:
    model = load_model(folder)
    assert isinstance(model, NeuralScorer)
    return model


def report(stage: str, done: int, total: int) -> None:
    if done % 100 == 0 or done == total:
        print(f"{time.monotonic() - STARTED:6.0f} s  {stage} {f'{done}/{total}' if total else ''}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.starter", description=__doc__)
    parser.add_argument("kwdlc", type=checkout)
    parser.add_argument("wac", type=checkout)
    parser.add_argument(
        "--stages", type=Path, required=True, help="keeps each stage's model; one that is there is reused"
    )
    parser.add_argument("--out", type=Path, default=STARTER, help="default: the starter that ships")
    arguments = parser.parse_args()

    kwdlc, wac = gold(arguments.kwdlc), gold(arguments.wac)
    if not (folder := arguments.stages / "wac-only").exists():
        train_model(wac, progress=report).save(folder)
    for seed, (name, pace) in enumerate(LATER_STAGES.items(), 1):
        start, folder = stage(folder), arguments.stages / name
        if not folder.exists():
            options = Options(DEFAULT_ENCODER, epochs=1, seed=seed)
            train(kwdlc * KWDLC_PASSES + wac, options, report, start, pace).save(folder)
    average([stage(arguments.stages / name) for name in LATER_STAGES], kwdlc, report).save(arguments.out)


if __name__ == "__main__":
    tune_process()
    main()
