import argparse
import os
from typing import Any

from django.core.management.base import CommandParser

from annotation.models.jobs import MODEL, QUEUES
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from worker.process import end_with_parent, run_worker


class Command(base.Command):
    help = COMMAND_SUMMARIES["worker"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="take only these jobs (default: all)")
        parser.add_argument("--end-with-parent", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *args: Any, queue: str | None, **options: Any) -> None:
        if options["end_with_parent"]:
            end_with_parent()
        if queue == MODEL and hasattr(os, "nice"):
            os.nice(5)  # annotators' pages come before the model
        prepare_database()
        run_worker([queue] if queue else QUEUES)
