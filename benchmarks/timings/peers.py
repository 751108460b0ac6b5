"""Commands against what people use today, on the real corpora. Start-up counts on both sides."""

import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.site import Site
from benchmarks.harness.stack import Stack
from benchmarks.timings.processes import Cost, command, cost_of
from pas_core.scorers.registry import starter_folder

STARTS = 7
_RHOKNP = """
import logging, pathlib, sys
from rhoknp import Document
logging.disable()
out, *folders = sys.argv[1:]
for file in (file for folder in folders for file in pathlib.Path(folder).rglob("*.knp")):
    document = Document.from_knp(file.read_text(encoding="utf-8"))
    if out:
        pathlib.Path(out, file.name).write_text(document.to_knp(), encoding="utf-8")
"""


class Race(NamedTuple):
    name: str
    ours: Cost
    peer: str
    theirs: Cost


def corpus_races(stacks: Sequence[str], corpora: Sequence[Path], scratch: Path) -> Iterator[Race]:
    parsing = cost_of([sys.executable, "-c", _RHOKNP, "", *corpora])
    (written := scratch / "rhoknp").mkdir()
    writing = cost_of([sys.executable, "-c", _RHOKNP, written, *corpora])
    for name in stacks:
        with Stack(name) as stack:
            stack.site.command("prepare")
            importing = command(stack.site, "import_corpus", "Real", *corpora)
            yield Race(f"`import_corpus`, {name}", importing, "rhoknp parsing", parsing)
            exporting = command(stack.site, "export_corpus", "Real", stack.folder / "out")
            yield Race(f"`export_corpus`, {name}", exporting, "rhoknp parsing and writing", writing)


def scoring_race(site: Site, gold: Path, scorer: Path, system: str, scratch: Path) -> Race:
    site.command("analyze", gold, "--model", str(starter_folder(system)), "--out", predicted := scratch / "predicted")
    theirs = cost_of([sys.executable, scorer, gold, predicted])
    return Race("`evaluate`", command(site, "evaluate", gold, predicted), scorer.name, theirs)


def starting_races(site: Site, file: Path, scratch: Path) -> Iterator[Race]:
    """Each command that needs no model, with next to nothing to do."""
    (project := scratch / "django").mkdir()
    cost_of([sys.executable, "-m", "django", "startproject", "new", project])
    site.command("import_corpus", "Small", file)
    lines: dict[str, list[str | Path]] = {
        "--help": [],
        "prepare": [],
        "import_corpus": ["Small", file],
        "export_corpus": ["Small", scratch / "small"],
        "evaluate": [file, file],
        "prune": [],
    }
    for name, arguments in lines.items():
        check: list[str | Path] = [sys.executable, project / "manage.py", "check"]
        rounds = [(command(site, name, *arguments), cost_of(check)) for _ in range(STARTS)]
        ours, theirs = (statistics.median_low(costs) for costs in zip(*rounds, strict=True))
        yield Race(f"Starting `{name}`", ours, "`manage.py check`", theirs)
