from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from pas_core.corpus.meaning import labelled_documents
from pas_core.corpus.splits import exclude_held_out
from pas_core.errors import InputError
from pas_core.scorers.registry import DEFAULT_ENCODER, DEFAULT_SYSTEM, SYSTEMS, train_model
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["train"]

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_paths(parser)
        base.add_training(parser)
        parser.add_argument("--system", choices=SYSTEMS, default=DEFAULT_SYSTEM)
        parser.add_argument(
            "--encoder",
            default=settings.TENIOHA_ENCODER or DEFAULT_ENCODER,
            help="for neural: a Hugging Face name, a local folder, or none (default: %(default)s)",
        )
        parser.add_argument(
            "--preferences", type=Path, metavar="FOLDER", help="for shibata2016: what train_preferences wrote"
        )
        base.add_rels(parser)
        base.add_ignore_splits(parser)

    def handle(self, *args: Any, paths: list[Path], out: Path, encoder: str, **options: Any) -> None:
        with base.model_folder(out) as folder:
            with base.corpus_of(paths, options) as corpus:
                documents = list(labelled_documents(corpus, options["rels"]))
                # --ids is an explicit choice of the training documents.
                splits = {} if options["ignore_splits"] or options["ids"] else corpus.splits
            self.report_skipped(corpus)
            trainable = exclude_held_out(documents, splits)
            if held_out_count := len(documents) - len(trainable):
                self.say(
                    f"Left out {held_out_count:,} documents whose texts are in the corpus's dev, test or heldout list. "
                    "To train on them, add --ignore-splits."
                )
            examples = [(document, labels) for document, labels in trainable if labels.slots or labels.complete]
            if not examples:
                raise InputError(
                    "there is nothing to learn from: the files have no rel tags, or only a machine's (see --rels)"
                )
            model = train_model(
                examples,
                system=options["system"],
                encoder=None if encoder.lower() == "none" else encoder,
                epochs=options["epochs"],
                progress=self.progress,
                seed=options["seed"],
                preferences=options["preferences"],
            )
            model.save(folder)
        self.say(f"Trained on {len(examples):,} of {len(documents):,} documents. The model is in {out}.")
