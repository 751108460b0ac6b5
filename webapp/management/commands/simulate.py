from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from pas_core.corpus.meaning import labelled_documents
from pas_core.errors import InputError
from pas_core.review.selection import DEFAULT_TARGET
from pas_core.scorers.registry import load_model
from pas_core.simulation.replay import RETRAINS, Conditions, Point, effort_table, gold_samples, simulate
from pas_core.simulation.strategies import STRATEGIES
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES

SEEDS = 3


class Command(base.Command):
    help = COMMAND_SUMMARIES["simulate"]
    epilog = (
        f"By default that is {len(STRATEGIES)} strategies with {SEEDS} seeds each, and a run retrains up to "
        f"{len(RETRAINS)} times: minutes for a dozen documents, and hours for a thousand. "
        "For a first look, give --strategy default --seeds 1."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.epilog = self.epilog
        base.add_paths(parser)
        base.add_model(parser)
        parser.add_argument("--strategy", choices=STRATEGIES, action="append", help="may be repeated (default: all)")
        parser.add_argument("--seeds", type=int, default=SEEDS, help=f"runs to take the mean of (default: {SEEDS})")
        parser.add_argument("--target", type=float, default=DEFAULT_TARGET, help="the F1 that the queue plans for")
        parser.add_argument(
            "--error-rate", type=float, default=0.0, help="share of arguments that the annotator errs in"
        )
        parser.add_argument(
            "--acceptance-rate", type=float, default=0.0, help="share of wrong proposals that the annotator accepts"
        )
        base.add_rels(parser)
        base.add_json(parser)

    def handle(
        self, *args: Any, paths: list[Path], seeds: int, target: float, error_rate: float, **options: Any
    ) -> None:
        if seeds < 1 or not 50 <= target <= 100 or not 0 <= error_rate <= 1:
            raise InputError("--seeds is at least 1, --target is from 50 to 100, and --error-rate is from 0 to 1")
        if not 0 <= (acceptance_rate := options["acceptance_rate"]) <= 1:
            raise InputError(f"--acceptance-rate must be from 0 to 1, not {acceptance_rate}")
        conditions = Conditions(target, error_rate, acceptance_rate)
        model = load_model(options["model"], settings.TENIOHA_ENCODER)
        with base.corpus_of(paths, options) as corpus:
            gold = gold_samples(labelled_documents(corpus, options["rels"]), model, self.progress)
        self.report_skipped(corpus, options["json"])
        curves: dict[str, list[Point]] = {name: [] for name in options["strategy"] or STRATEGIES}
        for number, (name, curve) in enumerate(curves.items(), 1):
            stage = f"Strategy {number} of {len(curves)}, {name}, effort"
            self.progress(stage, 0, 100)
            for point in simulate(gold, model, STRATEGIES[name], seeds, conditions):
                curve.append(point)
                self.progress(stage, round(100 * point.effort), 100)
        if options["json"]:
            return self.say_json({name: [_dump_point(point) for point in curve] for name, curve in curves.items()})
        return self.say(*effort_table(curves, target))


def _dump_point(point: Point) -> dict[str, float]:
    return {
        "effort": round(point.effort, 4),
        "reviewed": round(point.reviewed, 4),
        "export_f1": round(point.export_f1, 4),
        "heldout_f1": round(point.heldout_f1, 4),
    }
