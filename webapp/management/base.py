"""What the commands share: progress on a terminal, one clear message on failure, and the options for reading."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from tqdm import tqdm

from annotation.operations.outages import DISK_FULL, is_disk_full, is_storage_error
from pas_core.corpus.output import INTERNAL_PREFIX, Manifest, stage_output
from pas_core.corpus.sources import Corpus, TextOptions, open_corpus, read_ids
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.scorers.interface import Progress, silent
from pas_core.text.cutting import Unit
from pas_core.text.tables import DEFAULT_COLUMN
from webapp.reports import format_skipped_files


class Command(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }
    _bar: "tqdm[Any] | None" = None
    _stage = ""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (InputError, OSError, OperationalError) as error:
            message = f"the database cannot be used: {error}" if isinstance(error, OperationalError) else error
            raise CommandError(DISK_FULL if is_disk_full(error) else message) from error
        except Exception as error:
            if is_storage_error(error):
                raise CommandError(f"the storage cannot be used: {error}") from error
            raise
        finally:
            self._end_progress()

    def progress(self, stage: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            return
        if self._bar is None or stage != self._stage:
            self._end_progress()
            # tqdm draws nothing on a terminal that gives its size as 0, as some in containers and over ssh do.
            columns, rows = os.get_terminal_size(sys.stderr.fileno())
            self._bar = tqdm(
                desc=stage, initial=done, total=total or None, leave=False, ncols=(columns or 80) - 1, nrows=rows or 24
            )
            self._stage = stage
        self._bar.update(done - self._bar.n)

    def say(self, *lines: str) -> None:
        self._end_progress()
        self.stdout.write("\n".join(lines))
        self.stdout.flush()

    def report_skipped(self, corpus: Corpus, is_json: bool = False) -> None:
        """List the files that `corpus` skipped. With `is_json` they go to stderr, because stdout holds only JSON."""
        self._end_progress()
        for line in format_skipped_files(corpus.skipped.get_groups()):
            (self.stderr if is_json else self.stdout).write(line)

    def say_json(self, value: Any) -> None:
        self.say(orjson.dumps(value).decode())

    def _end_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


def add_paths(parser: CommandParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, a folder, or an archive")
    add_reading_options(parser)


def add_reading_options(parser: CommandParser) -> None:
    parser.add_argument("--ids", type=Path, metavar="FILE", help="keep only the documents listed in this file")
    parser.add_argument("--encoding", default="utf-8", help="of the files, such as cp932 or euc-jp (default: utf-8)")


def add_text_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--text-column",
        default=DEFAULT_COLUMN,
        metavar="NAME",
        help=f"the column of CSV or JSONL that holds the text (default: {DEFAULT_COLUMN})",
    )
    parser.add_argument(
        "--document-per",
        type=Unit,
        choices=list(Unit),
        default=Unit.FILE,
        help="what makes one document of a text file (default: file)",
    )


def add_rels(parser: CommandParser) -> None:
    parser.add_argument(
        "--rels",
        type=Rels,
        choices=list(Rels),
        help="what the files' tags are (default: gold, unless a file shows that it is partial or a machine's)",
    )


def add_ignore_splits(parser: CommandParser) -> None:
    parser.add_argument(
        "--ignore-splits",
        action="store_true",
        help="allow training on the documents that the corpus's own dev.id, test.id and heldout.id list",
    )


def add_model(parser: CommandParser) -> None:
    parser.add_argument("--model", type=Path, default=settings.TENIOHA_STARTER, help="default: the starter")


def add_training(parser: CommandParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="a new folder for the model")
    parser.add_argument("--epochs", type=int, help="passes over the documents")
    parser.add_argument("--seed", type=natural, default=0)


def natural(text: str) -> int:
    """An argparse type."""
    if not 0 <= int(text) < 2**32:
        raise ValueError(text)
    return int(text)


@contextmanager
def model_folder(out: Path) -> Iterator[Path]:
    """Where to save a model. It becomes `out` only if all goes well."""
    if out.is_dir() and any(not path.name.startswith(INTERNAL_PREFIX) for path in out.iterdir()):
        raise InputError(f"{out} is not empty; a model needs a new folder")
    with stage_output(out) as draft:
        yield draft.folder
        draft.names.update(path.name for path in draft.folder.iterdir())
        manifest = Manifest(out, "model")
        manifest.publish(draft)
    manifest.path.unlink()


def add_json(parser: CommandParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, and nothing else")


def corpus_of(
    paths: list[Path], options: dict[str, Any], progress: Progress = silent
) -> AbstractContextManager[Corpus]:
    """It takes text as well as KNP if the command has the options for text."""
    text = None
    if "text_column" in options:
        text = TextOptions(options["text_column"], options["document_per"], settings.TENIOHA_ENCODER)
    return open_corpus(paths, options["ids"] and read_ids(options["ids"]), options["encoding"], text, progress)
