from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.operations.backups import restore
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import backup_contents


class Command(base.Command):
    help = COMMAND_SUMMARIES["restore"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `tenioha backup` wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        prepare_database()
        self.say(f"Restored {backup_contents(restore(file, self.progress))}.")
