"""Times every feature through each of its interfaces, and prints the ratios that the manual states."""

import argparse
import sys
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from benchmarks.harness.markdown import table
from benchmarks.harness.site import Site
from benchmarks.harness.stack import STACKS, Stack
from benchmarks.timings import batches, corpora, keys, pages, peers
from benchmarks.timings.client import connect
from benchmarks.timings.processes import Cost
from pas_core.scorers.registry import SYSTEMS

PARTS = ("peers", "projects", "long")
SENTENCES = 100, 1000  # of a long document


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.timings", description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, metavar="FOLDER", help="of KNP, such as KWDLC and WAC")
    parser.add_argument(
        "--scorer", type=Path, help="an outside scorer, run as SCORER GOLD PREDICTED on the first folder"
    )
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, 10_000, 100_000], help="1000 or more each")
    parser.add_argument("--stacks", nargs="+", choices=STACKS, default=STACKS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--system", choices=SYSTEMS, default="ouchi2015", help="the default spares the encoder's hours")
    options = parser.parse_args()
    folders = [(folder / "knp" if (folder / "knp").is_dir() else folder).absolute() for folder in options.corpora]
    with tempfile.TemporaryDirectory(prefix="tenioha-") as name:
        scratch, documents = Path(name), corpora.real_documents(folders)
        site = Site(scratch / "data", OMP_NUM_THREADS="1")
        if "peers" in options.parts:
            _races(site, folders, options, scratch)
        if "projects" in options.parts:
            made = {size: corpora.write_corpus(documents, size, scratch / str(size)) for size in options.sizes}
            costs = [dict(batches.file_costs(site, each, options.system, scratch / "out")) for each in made.values()]
            _growth("Without a database, on a fifth of the documents", options.sizes, costs)
            for stack in options.stacks:
                _projects(stack, made, options.system)
        if "long" in options.parts:
            long = [corpora.write_long(documents, size, scratch / f"long-{size}") for size in SENTENCES]
            for stack in options.stacks:
                _long_documents(stack, long, options.system)


def _races(site: Site, folders: Sequence[Path], options: argparse.Namespace, scratch: Path) -> None:
    races = list(peers.corpus_races(options.stacks, folders, scratch))
    if options.scorer:
        races.append(peers.scoring_race(site, folders[0], options.scorer.absolute(), options.system, scratch))
    races += peers.starting_races(site, min(folders[0].rglob("*.knp")), scratch)
    rows = (
        (name, _cell(ours), peer, _cell(theirs), f"{theirs.seconds / ours.seconds:.2f}")
        for name, ours, peer, theirs in races
    )
    _table("Against peers", ("Tenioha", "Time, memory", "Peer", "Time, memory", "Times as fast"), rows)


def _projects(name: str, made: dict[int, corpora.Corpus], system: str) -> None:
    with ExitStack() as running:
        stacks = [running.enter_context(Stack(name)) for _ in made]
        costs = [_told(batches.project_costs(*each, system)) for each in zip(stacks, made.values(), strict=True)]
        _growth(f"Batch jobs on {name}, by documents", list(made), costs)
        clients = list(map(connect, stacks))
        _requests(f"Pages and the API on {name}, by documents", list(made), pages.page_times(clients))
        rows = []
        for size, client in zip(made, clients, strict=True):
            times = keys.measure_key_press(client)
            rows.append((f"{size:,}", *(f"{value:.2f}" for value in times.values())))
        _table(f"A key press on {name}, ms", ("Documents", *times), rows)


def _long_documents(name: str, folders: Sequence[Path], system: str) -> None:
    with ExitStack() as running:
        stacks = [running.enter_context(Stack(name)) for _ in folders]
        costs = [_told(batches.long_costs(*each, system)) for each in zip(stacks, folders, strict=True)]
        _growth(f"Five long documents on {name}, by sentences", SENTENCES, costs)
        times = pages.document_times(list(map(connect, stacks)))
        _requests(f"In a long document on {name}, by sentences", SENTENCES, times)


def _told(costs: Iterable[tuple[str, Cost]]) -> dict[str, Cost]:
    """The largest project takes half an hour, so each step says that it is done."""
    found = {}
    for name, cost in costs:
        print(f"{name}: {_cell(cost)}", file=sys.stderr)
        found[name] = cost
    return found


def _growth(title: str, sizes: Sequence[int], costs: Sequence[dict[str, Cost]]) -> None:
    """With the largest factor by which time and memory grow from one size to the next."""
    rows = []
    for name in costs[0]:
        each = [at_size[name] for at_size in costs]
        factors = [max((more[at] / less[at] for less, more in pairwise(each)), default=1) for at in (0, 1)]
        rows.append((name, *map(_cell, each), *(f"{factor:.1f}" for factor in factors)))
    _table(title, ("", *(f"{size:,}" for size in sizes), "Time grows", "Memory grows"), rows)


def _requests(title: str, sizes: Sequence[int], times: Iterable[tuple[str, list[float]]]) -> None:
    rows = ((name, *(f"{value:.1f}" for value in (*each, each[-1] / each[0]))) for name, each in times)
    _table(f"{title}, ms", ("", *(f"{size:,}" for size in sizes), "Ratio"), rows)


def _cell(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB"


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"## {title}\n")
    table(headings, *rows)
    sys.stdout.flush()


if __name__ == "__main__":
    main()
