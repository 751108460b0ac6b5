from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.corpus.report import listed
from annotation.operations.backups import back_up
from pas_core.errors import InputError
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import backup_contents


class Command(base.Command):
    help = COMMAND_SUMMARIES["backup"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the zip file to write")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        prepare_database()
        manifest = back_up(file, self.progress)
        self.say(f"Backed up {backup_contents(manifest)}.")
        if missing := manifest["missing"]:
            raise InputError(f"the backup holds all else, but the storage has lost {listed(missing)}")
