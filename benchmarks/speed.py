"""Times analysis, retraining and re-proposing against a bare encoder pass, and finds the worker's peak memory (Linux).

Analysis is the whole `tenioha analyze` command. The rest is done by a real worker, in a project of 4,000 documents.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

import django

from benchmarks.harness.markdown import table
from benchmarks.harness.splits import checkout, split_files
from benchmarks.harness.stopwatch import BASELINE_HELP, RATE_COLUMNS, TENIOHA, baseline_rate, copied, rate_row, timed
from pas_core.relations import CORE_CASES
from pas_core.tuning import tune_process

PROJECT_DOCUMENTS, PREDICATES = 4000, 1000
PREDICATES_A_DOCUMENT = (4, 1)  # about as the queue serves them; and as scattered as they can be


def time_worker(documents: Path, baseline: float) -> list[tuple[str, ...]]:
    """The table's rows. Django is set up first, so its imports are here."""
    django.setup()
    from django.contrib.auth.models import User

    from annotation.document_loader import parse_document
    from annotation.learning.schedule import request_retrain
    from annotation.models import Document, Job, Project
    from annotation.review.judging import Change, judge

    subprocess.check_output([*TENIOHA, "import_corpus", "speed", documents, "--rels", "ignore"])
    Project.objects.update(retrain_every=0)
    project, annotator = Project.objects.get(), User.objects.create_user("benchmark")
    pool = list(Document.objects.of(project).filter(is_evaluation=False).order_by("name"))
    random.Random(0).shuffle(pool)

    def wait_for(kind: str) -> float:
        """The seconds until no job of this kind is left."""
        started = time.perf_counter()
        while Job.objects.filter(kind=kind, state__in=Job.ACTIVE).exists():
            if worker.poll() is not None:
                raise SystemExit("the worker has ended")
            time.sleep(0.1)
        for job in Job.objects.filter(state=Job.State.FAILED):
            raise SystemExit(f"{job} failed: {job.error}")
        return time.perf_counter() - started

    def judge_predicates(each: int) -> int:
        """Gold answers in place of any earlier judgements. Returns how many documents they are in."""
        project.judgements.all().delete()
        Document.objects.update(judged_at=None)
        left = PREDICATES
        for count, document in enumerate(pool, 1):
            gold = parse_document(document).slots
            phrases = sorted({phrase for phrase, relation in gold if relation in CORE_CASES})[: min(each, left)]
            if changes := [Change(p, case, gold.get((p, case), ())) for p in phrases for case in CORE_CASES]:
                judge(document, annotator, changes, "benchmark")
            if not (left := left - len(phrases)):
                return count
        raise SystemExit(f"the corpus has fewer than {PREDICATES:,} predicates")

    rows: list[tuple[str, ...]] = []
    count = Document.objects.count()
    with subprocess.Popen([*TENIOHA, "worker", "--end-with-parent"], stdin=subprocess.PIPE) as worker:
        rows.append(rate_row("First proposals", count, wait_for(Job.Kind.PROPOSE), baseline))
        for each in PREDICATES_A_DOCUMENT:
            name = f"Retrain on {PREDICATES:,} predicates in {judge_predicates(each):,} documents"
            request_retrain(project)
            taken = wait_for(Job.Kind.TRAIN)
            if not Job.objects.filter(kind=Job.Kind.TRAIN).latest("pk").result["live"]:
                raise SystemExit("the retrained model did not pass the gate, so there is nothing to time")
            rows.append((name, f"{taken:.1f}", "", f"1/{count / baseline / taken:.1f} of its pass"))
            rows.append(rate_row("Proposing again", count, wait_for(Job.Kind.PROPOSE), baseline))
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[0]
    print(f"The worker's peak resident memory: {int(peak) * 1024 / 1e9:.2f} GB\n")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("kwdlc", type=checkout)
    parser.add_argument("baseline", type=Path, help=BASELINE_HELP)
    arguments = parser.parse_args()
    files = split_files(arguments.kwdlc, "train")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="webapp.settings", TENIOHA_DATA=str(scratch / "data"), DATABASE_URL="", REDIS_URL=""
        )
        train = copied(files, scratch / "train")
        project = copied([*files, *split_files(arguments.kwdlc, "dev")][:PROJECT_DOCUMENTS], scratch / "project")
        baseline = baseline_rate(arguments.baseline, train)
        analysis = timed("analyze", train, "--out", scratch / "analysed")
        table(
            RATE_COLUMNS,
            rate_row("Baseline", len(files), len(files) / baseline, baseline),
            rate_row("`tenioha analyze`", len(files), analysis, baseline),
            *time_worker(project, baseline),
        )


if __name__ == "__main__":
    tune_process()
    main()
