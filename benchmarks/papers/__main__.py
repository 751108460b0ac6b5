"""Prints the papers' tables with our figures beside theirs."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.harness.splits import checkout
from benchmarks.harness.stopwatch import BASELINE_HELP
from benchmarks.papers.shibata import main_table
from benchmarks.papers.study import WITH_PREFERENCES, Study
from benchmarks.papers.timing import speed
from benchmarks.papers.yoshino import adaptation, corpus_size, pointwise_table
from pas_core.scorers.registry import STARTER
from pas_core.tuning import tune_process

PARTS = ("shibata", "yoshino", "size", "adaptation", "speed")


def write_starters(study: Study) -> None:
    """shibata2016 ships one run, which keeps it small and a project's retraining short."""
    models = study.model("ouchi2015"), study.single_runs(WITH_PREFERENCES)[0], study.model("yoshino2013")
    for model in models:
        model.save(STARTER.parent / model.system / "starter")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("kwdlc", type=checkout)
    parser.add_argument("wac", type=checkout)
    parser.add_argument("--only", choices=PARTS, action="append", help="default: all, and speed if it has a baseline")
    parser.add_argument("--starters", action="store_true", help="also replace the models that ship with the systems")
    parser.add_argument("--models", type=Path, help="keeps the trained models; one that is there is reused")
    parser.add_argument("--plot", type=Path, metavar="SVG", help="where to draw accuracy against corpus size")
    parser.add_argument("--baseline", type=Path, help=BASELINE_HELP)
    arguments = parser.parse_args()
    if "speed" in (arguments.only or ()) and not arguments.baseline:
        parser.error("speed needs --baseline")
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(arguments.kwdlc, arguments.wac, arguments.models or Path(scratch))
        parts = (
            lambda: main_table(study),
            lambda: pointwise_table(study),
            lambda: corpus_size(study, arguments.plot),
            lambda: adaptation(study),
            lambda: speed(study, arguments.baseline) if arguments.baseline else None,
        )
        for name, part in zip(PARTS, parts, strict=True):
            if name in (arguments.only or PARTS):
                part()
        if arguments.starters:
            write_starters(study)


if __name__ == "__main__":
    tune_process()
    main()
