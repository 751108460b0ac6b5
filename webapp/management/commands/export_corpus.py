from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.corpus.exporting import export_corpus
from annotation.corpus.rendering import Form
from annotation.learning.proposing import propose_here
from annotation.projects import find_project
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES
from webapp.reports import export_lines


class Command(base.Command):
    help = COMMAND_SUMMARIES["export_corpus"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write")
        forms = parser.add_mutually_exclusive_group()
        for form, text in (
            (Form.WITH_PROPOSALS, "every document, with the model filling the gaps"),
            (Form.PARTIAL, "every document, with only what was judged"),
        ):
            forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=text)
        base.add_json(parser)

    def handle(self, *args: Any, project: str, out: Path, form: Form | None, **options: Any) -> None:
        prepare_database()
        target = find_project(project)
        if form is Form.WITH_PROPOSALS:
            propose_here(target, self.progress)
        result = export_corpus(target, form or Form.COMPLETE, out, self.progress)
        if options["json"]:
            return self.say_json(result)
        hint = "To get them, add --with-proposals (the model fills the gaps) or --partial (only what was judged)."
        return self.say(*export_lines(result), *[hint] * bool(result["left_out"]))
