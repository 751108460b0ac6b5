"""A project's life from its import to its release, in which each batch job is timed once."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness.site import Site
from benchmarks.harness.stack import Stack
from benchmarks.timings.corpora import Corpus
from benchmarks.timings.processes import Cost, command, cost_of, step
from pas_core.scorers.registry import starter_folder

PROJECT = "Timings"
_READ = (
    "import sys, pathlib, pas_core\nfor f in pathlib.Path(sys.argv[1]).rglob('*.knp'): pas_core.read_knp(f.read_text())"
)


def project_costs(stack: Stack, corpus: Corpus, system: str) -> Iterator[tuple[str, Cost]]:
    """It leaves the project as the pages are timed on it."""
    site, out = stack.site, stack.folder / "out"
    site.command("prepare")
    yield "`import_corpus`, gold", command(site, "import_corpus", PROJECT, corpus.gold, "--system", system)
    yield "`import_corpus --rels ignore`", command(site, "import_corpus", PROJECT, corpus.open, "--rels", "ignore")
    yield "Job: import an upload", step(site, "upload", corpus.upload)
    yield "Undo that import", step(site, "undo import")
    yield "Job: propose", step(site, "propose")
    step(site, "history")
    yield "Job: measure the quality", step(site, "measure")
    yield "Job: measure agreement", step(site, "agreement")
    for options in ([], ["--with-proposals"]):
        yield f"`{' '.join(['export_corpus', *options])}`", command(site, "export_corpus", PROJECT, out, *options)
        shutil.rmtree(out)
    yield "Job: export what was judged", step(site, "export", "partial")
    yield "Job: release", step(site, "release", "v1")
    yield "Job: revert one person", step(site, "revert")
    step(site, "undo revert")
    yield "Job: look for mistakes", step(site, "check")
    yield "`retrain`", command(site, "retrain", PROJECT)
    yield "Job: compare two versions", step(site, "compare")
    step(site, "retrains")
    yield "`prune`", command(site, "prune")
    yield "`backup`", command(site, "backup", stack.folder / "backup.zip")
    with Stack(stack.name) as empty:
        yield "`restore`", command(empty.site, "restore", stack.folder / "backup.zip")


def file_costs(site: Site, corpus: Corpus, system: str, out: Path) -> Iterator[tuple[str, Cost]]:
    """What needs no database, on the gold fifth of the corpus."""
    yield "`pas_core.read_knp`", cost_of([sys.executable, "-c", _READ, corpus.gold])
    model = str(starter_folder(system))
    yield "`analyze`", command(site, "analyze", corpus.gold, "--model", model, "--out", out)
    yield "`evaluate`", command(site, "evaluate", corpus.gold, out)
    shutil.rmtree(out)


def long_costs(stack: Stack, folder: Path, system: str) -> Iterator[tuple[str, Cost]]:
    site = stack.site
    site.command("prepare")
    yield "`import_corpus`", command(site, "import_corpus", PROJECT, folder, "--rels", "partial", "--system", system)
    yield "Job: propose", step(site, "propose")
    yield (
        "`export_corpus --with-proposals`",
        command(site, "export_corpus", PROJECT, stack.folder / "out", "--with-proposals"),
    )
    yield "`retrain`", command(site, "retrain", PROJECT)
