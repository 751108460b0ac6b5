from typing import Any

from annotation.operations.pruning import prune
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["prune"]

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        pruned = prune()
        self.say(
            f"Erased {pruned.projects:,} deleted projects, pruned {pruned.versions:,} model versions, "
            f"and removed {pruned.files:,} files of {pruned.bytes / 1e6:,.1f} MB."
        )
