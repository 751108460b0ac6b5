"""Annotators, imports and retrains go on while the site's processes are killed at random. Is anything lost?"""

import argparse
import io
import json
import random
import sys
import tempfile
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import requests

from benchmarks.harness.stack import STACKS, Stack
from benchmarks.harness.team import Person, Record, first_documents, found_team
from pas_core.errors import InputError
from pas_core.scorers.registry import load_model

ANNOTATORS = 4
BATCH = 20  # documents in an import
STALE_SECONDS = 4  # shorter than a site's, so that jobs are taken up again while the kills go on
FAULTS = ("lost", "doubled", "stuck_jobs", "failed_jobs", "half_imports", "half_models", "errors")
_COUNT_RETRIED_JOBS = "from annotation.models import Job; print(Job.objects.filter(attempt__gt=1).count())"


def run(name: str, documents: list[str], options: argparse.Namespace) -> dict[str, int]:
    chance, record = random.Random(options.seed), Record()
    stale = 10**6 if options.without_recovery else STALE_SECONDS
    with Stack(name, TENIOHA_STALE_SECONDS=str(stale)) as stack, ThreadPoolExecutor(ANNOTATORS + 1) as pool:
        admin, *annotators = found_team(stack, ANNOTATORS, "ouchi2015", record, patience=120)
        admin.upload(documents[:BATCH], "gold")  # so that no retrain fails for lack of training data
        admin.upload(documents[BATCH : 2 * BATCH], "ignore")
        stack.wait_for(lambda: not admin.active_jobs())
        working = [pool.submit(person.annotate, lambda: 0.3) for person in annotators]
        managing = pool.submit(manage, admin, documents, record)
        try:
            for _ in range(options.kills):
                next_kill = time.monotonic() + chance.uniform(0.2, 3)
                stack.wait_for(lambda: time.monotonic() > next_kill)  # noqa: B023
                chance.choice(list(stack.parts.values())).kill()
        finally:
            record.over.set()
            stack.wait_for(lambda: managing.done() and all(each.done() for each in working), 180)
        for each in working:
            each.result()
        stack.wait_for(lambda: stack.health() != "down")
        with suppress(TimeoutError):
            stack.wait_for(lambda: not admin.active_jobs(), options.settle)
        jobs = list(admin.rows("jobs/"))
        for message in (
            *record.errors,
            *(f"{job['kind']}: {job['error']}" for job in jobs if job["state"] == "failed"),
        ):
            print(f"{name}: {message}", file=sys.stderr)
        imports, versions = list(admin.rows("imports/")), list(admin.rows("models/"))
        return {
            "kills": options.kills,
            **compare_histories(admin, record),
            "stuck_jobs": sum(job["is_active"] for job in jobs),
            "retried_jobs": int(stack.site.command("shell", "--no-imports", "-c", _COUNT_RETRIED_JOBS)),
            "failed_jobs": sum(job["state"] == "failed" for job in jobs),
            "imports": len(imports),
            "half_imports": managing.result() + (count_documents(admin) != BATCH * len(imports)),
            "models": len(versions),
            "half_models": sum(not is_whole(admin, each["number"]) for each in versions if not each["is_pruned"]),
            "errors": len(record.errors),
        }


def manage(admin: Person, documents: list[str], record: Record) -> int:
    """Import and retrain by turns. Returns how often a part of an import could be seen."""
    batches = [documents[at : at + BATCH] for at in range(2 * BATCH, len(documents) - BATCH + 1, BATCH)]
    halves = turn = 0
    while not record.over.wait(0.25):
        turn += 1
        try:
            halves += count_documents(admin) % BATCH != 0
            if turn % 12 == 0 and batches:
                admin.upload(batches.pop(), "ignore")
            if turn % 24 == 18 and record.acknowledged:
                admin.ask("POST", "models/retrain/")
        except requests.RequestException as error:
            record.errors.append(str(error))
    return halves


def count_documents(admin: Person) -> int:
    return admin.ask("GET", "documents/", params={"page_size": 1}).json()["count"]


def compare_histories(admin: Person, record: Record) -> dict[str, int]:
    """Every write was sent until it was acknowledged, so the site must hold just those."""
    told = Counter((document, json.dumps(judgement)) for document, judgement in record.acknowledged)
    held = Counter(
        (document["id"], json.dumps(judgement))
        for document in admin.rows("documents/")
        if document["judged_at"]
        for judgement in admin.rows(f"documents/{document['id']}/history/")
    )
    return {"acknowledged": told.total(), "lost": (told - held).total(), "doubled": (held - told).total()}


def is_whole(admin: Person, version: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            zipfile.ZipFile(io.BytesIO(admin.ask("GET", f"models/{version}/download/").content)).extractall(folder)
            load_model(next(Path(folder).iterdir(), Path(folder)))
        except (requests.HTTPError, InputError):
            return False
    return True


def has_faults(results: dict[str, dict[str, int]]) -> bool:
    return any(result[key] for result in results.values() for key in FAULTS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a KNP corpus with gold tags, such as KWDLC")
    parser.add_argument("--stack", choices=STACKS, help="default: both")
    parser.add_argument("--kills", type=int, default=100, help="on each stack (default: 100)")
    parser.add_argument("--settle", type=int, default=180, help="seconds after which a job counts as stuck")
    parser.add_argument("--without-recovery", action="store_true", help="never send a silent job again; it should fail")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    documents = first_documents(options.folder, BATCH * (options.kills + 2))
    if len(documents) < 2 * BATCH:
        parser.error(f"FOLDER needs at least {2 * BATCH} documents")
    results = {name: run(name, documents, options) for name in STACKS if options.stack in (None, name)}
    if options.json:
        print(json.dumps(results))
    else:
        print("| |", " | ".join(results), "|\n| --- |" + " --: |" * len(results))
        for key in next(iter(results.values())):
            print(f"| `{key}` |", " | ".join(f"{result[key]:,}" for result in results.values()), "|")
    sys.exit(has_faults(results))


if __name__ == "__main__":
    main()
