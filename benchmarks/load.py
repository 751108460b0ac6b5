"""How long annotators wait while the workers are idle, and while they retrain and import."""

import argparse
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness.stack import STACKS, Stack
from benchmarks.harness.team import Record, first_documents, found_team
from pas_core.scorers.registry import SYSTEMS

ANNOTATORS = {"sqlite": 20, "postgresql": 100}
PAUSE = 2, 6  # seconds before each predicate
GOLD, TO_ANNOTATE, IMPORTED = 200, 400, 1000  # documents


def run(name: str, documents: list[str], system: str, seconds: int) -> list[object]:
    record = Record()
    with Stack(name) as stack, ThreadPoolExecutor(ANNOTATORS[name]) as pool:
        admin, *annotators = found_team(stack, ANNOTATORS[name], system, record)

        def finish_jobs() -> None:
            while admin.active_jobs():
                time.sleep(1)

        admin.upload(documents[:GOLD], "gold")
        admin.upload(documents[GOLD : GOLD + TO_ANNOTATE], "ignore")
        finish_jobs()
        working = [pool.submit(person.annotate, lambda: random.uniform(*PAUSE)) for person in annotators]
        try:
            time.sleep(PAUSE[1])  # everyone has a document by now
            idle_from = time.monotonic()
            time.sleep(seconds)
            busy_from = time.monotonic()
            admin.ask("POST", "models/retrain/")
            admin.upload(documents[GOLD + TO_ANNOTATE :], "ignore")
            finish_jobs()
            busy_until = time.monotonic()
        finally:
            record.over.set()
        for each in working:
            each.result()
        record.errors += [job["error"] for job in admin.rows("jobs/") if job["state"] != "done" and job["error"]]
    for error in record.errors:
        print(f"{name}: {error}", file=sys.stderr)
    idle = [1000 * took for at, took in record.timings if idle_from <= at < busy_from]
    busy = [1000 * took for at, took in record.timings if busy_from <= at < busy_until]
    calm, loaded = (statistics.quantiles(each, n=20)[-1] for each in (idle, busy))
    counts = [name, len(annotators), f"{len(idle)}, {len(busy)}", len(record.errors), len(record.leased_twice)]
    return [*counts, f"{calm:.0f}", f"{loaded:.0f}", f"{loaded / calm:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a KNP corpus with gold tags, such as KWDLC")
    parser.add_argument("--stack", choices=STACKS, help="default: both")
    parser.add_argument("--system", choices=SYSTEMS, default="neural")
    parser.add_argument("--seconds", type=int, default=60, help="of annotating while the workers are idle")
    options = parser.parse_args()
    documents = first_documents(options.folder, needed := GOLD + TO_ANNOTATE + IMPORTED)
    if len(documents) < needed:
        parser.error(f"FOLDER needs at least {needed:,} documents")
    print("| Stack | Annotators | Requests idle, busy | Errors | Leased twice | p95 idle, ms | p95 busy, ms | Ratio |")
    print("| --- |" + " --: |" * 7)
    for name in [options.stack] if options.stack else STACKS:
        print("|", " | ".join(map(str, run(name, documents, options.system, options.seconds))), "|", flush=True)


if __name__ == "__main__":
    main()
