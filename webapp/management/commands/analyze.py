from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.template.defaultfilters import pluralize

from pas_core.corpus.analysis import analyze_corpus
from pas_core.scorers.registry import load_model
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import empty_line


class Command(base.Command):
    help = COMMAND_SUMMARIES["analyze"]

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_paths(parser)
        parser.add_argument("--out", type=Path, required=True, help="the folder to write")
        base.add_model(parser)
        base.add_text_options(parser)

    def handle(self, *args: Any, paths: list[Path], out: Path, model: Path | None, **options: Any) -> None:
        with base.corpus_of(paths, options, self.progress) as corpus:
            result = analyze_corpus(corpus, load_model(model, settings.TENIOHA_ENCODER), out, progress=self.progress)
        self.say(f"Analysed {result.document_count:,} document{pluralize(result.document_count)} into {out}.")
        if result.tagged_document_count:
            self.say(
                f"{result.tagged_document_count:,} of them had rel tags, which the model's tags replace in the output. "
                "The input is unchanged. To keep gold tags and fill only the gaps, use import_corpus and then "
                "export_corpus --with-proposals."
            )
        self.report_skipped(corpus)
        if corpus.empty:
            self.say(empty_line(corpus.empty, corpus.first_empty))
