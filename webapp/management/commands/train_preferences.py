from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["train_preferences"]

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_paths(parser)
        base.add_text_options(parser)
        base.add_training(parser)

    def handle(self, *args: Any, paths: list[Path], out: Path, epochs: int | None, seed: int, **options: Any) -> None:
        from pas_core.scorers.shibata2016.pretraining import train_preferences  # torch would slow `--help` down

        with base.model_folder(out) as folder, base.corpus_of(paths, options) as corpus:
            model, count = train_preferences((document for _, document in corpus), epochs, self.progress, seed)
            model.save(folder)
        self.say(f"Learned from {count:,} predicate-argument structures. The preferences are in {out}.")
        self.report_skipped(corpus)
