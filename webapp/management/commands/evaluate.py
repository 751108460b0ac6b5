from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from pas_core.corpus.evaluation import evaluate_corpus
from pas_core.metrics import COLUMNS
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["evaluate"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("gold", type=Path, metavar="GOLD")
        parser.add_argument("predicted", type=Path, metavar="PREDICTED")
        base.add_reading_options(parser)
        base.add_json(parser)

    def handle(self, *args: Any, gold: Path, predicted: Path, **options: Any) -> None:
        with base.corpus_of([gold], options) as truth, base.corpus_of([predicted], options) as guesses:
            count, scores = evaluate_corpus(truth, guesses)
        for corpus in (truth, guesses):
            self.report_skipped(corpus, options["json"])
        by_case = {name: {case: score.row([case]) for case in score.protocol.cases} for name, score in scores.items()}
        if options["json"]:
            return self.say_json({**{name: score.row() for name, score in scores.items()}, "by_case": by_case})
        lines = [f"F1 on {count:,} documents", " " * 8 + "".join(f"{column:>16}" for column in COLUMNS)]
        for name, score in scores.items():
            lines.append(_line(name, 8, score.row()))
            lines += [_line(f"  {case}", 8 - len(case), row) for case, row in by_case[name].items()]  # kana are wide
        return self.say(*lines)


def _line(label: str, width: int, row: dict[str, float]) -> str:
    return f"{label:{width}}" + "".join(f"{value:16.1f}" for value in row.values())
