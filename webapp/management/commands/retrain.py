from typing import Any

from django.core.management.base import CommandParser

from annotation import jobs
from annotation.learning.retraining import retrain_job
from annotation.learning.schedule import restart_count
from annotation.models import Job
from annotation.projects import find_project
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import retrain_lines


class Command(base.Command):
    help = COMMAND_SUMMARIES["retrain"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        base.add_json(parser)

    def handle(self, *args: Any, project: str, **options: Any) -> None:
        prepare_database()
        target = find_project(project)
        restart_count(target)
        result = jobs.run_here(target, Job.Kind.TRAIN, retrain_job, self.progress)
        if options["json"]:
            self.say_json(result)
        else:
            self.say(*retrain_lines(result))
