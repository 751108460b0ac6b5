"""The text of `tenioha --help`. It needs neither the settings nor the commands, which are slow to import."""

import shutil
import textwrap

# Each command takes its `help` from here, except changepassword and spectacular, which belong to other packages.
COMMAND_SUMMARIES = {
    "analyze": "Write KNP files with a model's rel tags, from KNP, plain text, CSV, JSONL or the output of Juman++.",
    "backup": "Write the whole site to one file, while people work.",
    "changepassword": "Set an account's password.",
    "create_token": "Print a new API token for an account. It is revoked on the page 'API tokens'.",
    "evaluate": "Score predicted KNP against gold KNP: F1 by protocol, by kind of argument and by case.",
    "export_corpus": "Write a project as KNP files: by default, only the documents that are complete in its layers.",
    "import_corpus": (
        "Import KNP or text into a project, which is created if needed. The worker proposes for them afterwards."
    ),
    "prepare": (
        "Create or upgrade the database before gunicorn starts, and print the first admin's link if there is none."
    ),
    "prune": "Remove old models, stray files, and projects that were deleted 30 days ago. A worker does it daily.",
    "restore": "Fill an empty site from a backup, which may be of the other kind of database.",
    "retrain": "Retrain a project's model on its judgements, and put it live if it passes the gate.",
    "serve": "Run the web server and its workers.",
    "simulate": "Replay the review loop with gold as the annotator, and show what each way of choosing work costs.",
    "spectacular": "Print the API's OpenAPI schema.",
    "train": "Train a model from KNP files, with no database.",
    "train_preferences": (
        "Learn selectional preferences from KNP or text, for `train --system shibata2016 --preferences`."
    ),
    "worker": "Run a worker by itself. `serve` starts its own.",
}
_FOOTER = "`tenioha COMMAND --help` gives a command's options. `tenioha help` lists Django's commands too."


def format_usage() -> str:
    indent = max(map(len, COMMAND_SUMMARIES)) + 4
    width = shutil.get_terminal_size((160, 24)).columns
    lines = [
        textwrap.fill(summary, width, initial_indent=f"  {name}".ljust(indent), subsequent_indent=" " * indent)
        for name, summary in sorted(COMMAND_SUMMARIES.items())
    ]
    return "\n".join(["usage: tenioha COMMAND [options]", "", *lines, "", _FOOTER, ""])
