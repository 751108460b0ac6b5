from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation import jobs
from annotation.corpus.importing import Options, import_corpus
from annotation.corpus.report import listed
from annotation.models import Job, Project
from annotation.projects import project_for_import
from pas_core.scorers.registry import SYSTEMS
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import import_lines


class Command(base.Command):
    help = COMMAND_SUMMARIES["import_corpus"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        base.add_paths(parser)
        base.add_text_options(parser)
        base.add_rels(parser)
        base.add_ignore_splits(parser)
        parser.add_argument(
            "--skip-conflicts", action="store_true", help="pass over ids that the project has with other contents"
        )
        parser.add_argument("--system", choices=SYSTEMS, default="", help="the model of a new project")
        base.add_json(parser)

    def handle(self, *args: Any, project: str, paths: list[Path], **options: Any) -> None:
        source = ", ".join(path.resolve().name for path in paths).encode(errors="replace").decode()
        with base.corpus_of(paths, options, self.progress) as corpus:
            prepare_database()
            import_options = Options(source, options["rels"], options["skip_conflicts"], options["ignore_splits"])
            work = partial(import_corpus, corpus=corpus, options=import_options)
            others = list(Project.objects.present().order_by("name").values_list("name", flat=True))
            with project_for_import(project, options["system"]) as target:
                report = jobs.run_here(target, Job.Kind.IMPORT, work, self.progress)
        if options["json"]:
            self.say_json(report)
        else:
            self.say(*_creation_lines(project, others), *import_lines(report))


def _creation_lines(project: str, others: list[str]) -> list[str]:
    """A slip in the name makes a new project, which must not go unnoticed."""
    if project in others:
        return []
    return [f"Created the project “{project}”." + (f" The others are {listed(others)}." if others else "")]
