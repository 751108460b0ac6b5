"""Short ways to do in a test what a user or a worker does."""

import os
import tempfile
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
from django.db import connection

from annotation import jobs
from annotation.corpus.importing import Options, import_corpus
from annotation.document_loader import load_document_state
from annotation.models import Document, Job, Line, ProposalSet
from annotation.models.judgements import drop_undone
from annotation.review.judging import Change, judge
from annotation.review.priorities import reprioritise
from pas_core.corpus.demo import demo_knp
from pas_core.corpus.sources import open_corpus
from pas_core.proposals import dump_proposals
from worker.tasks import run_job


def missing(what):
    """A developer's machine may lack a program. CI installs them all, so there a test never goes unrun."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def demo(count=20):
    """The first documents of the demo without their mark, so that they read as gold."""
    return demo_knp().replace(" TENIOHA:proposals", "").split(f"# S-ID:demo-{count + 1:02}-1")[0]


def import_paths(project, *paths, **options):
    with open_corpus(paths) as corpus:
        work = partial(import_corpus, corpus=corpus, options=Options("test", **options))
        return jobs.run_here(project, Job.Kind.IMPORT, work)


def import_text(project, text, name="corpus.knp", **options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(text.encode())
        return import_paths(project, Path(folder, name), **options)


def run_jobs():
    """Do the waiting jobs in this process."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        run_job(job.pk)


def document(project, name="demo-01"):
    return Document.objects.all_of(project).get(name=name)


def state(project, name="demo-01"):
    return load_document_state(document(project, name))


def set_slot(project, user, name, phrase, relation, targets, shown=None, *, unlock=True, undoes=None):
    """Judge a slot on top of the user's latest revision."""
    current = state(project, name)
    latest = current.own_line(user).get((phrase, relation))
    change = Change(phrase, relation, targets, latest.revision if latest else 0, shown, undoes)
    return judge(current.document, user, [change], uuid.uuid4().hex, Line.of(current.document), unlock=unlock)[0]


def set_proposals(project, name, proposals):
    """Store `proposals` as those of model version 0, in the project's layers."""
    proposed = document(project, name)
    ProposalSet(document=proposed, version=0, layer_flags=project.layer_flags, data=dump_proposals(proposals)).save()
    Document.objects.filter(pk=proposed.pk).update(proposed_flags=project.layer_flags)
    reprioritise(proposed)


def undo_slot(project, user, name, phrase, relation):
    """Undo the user's current judgement of a slot, as `u` does in the workbench."""
    rows = drop_undone(row for row in state(project, name).rows if row.annotator == user)
    *earlier, current = (row.targets for row in rows if row.slot == (phrase, relation))
    return set_slot(project, user, name, phrase, relation, earlier[-1] if earlier else None, undoes=current)


def at_once(function, count):
    """The results of `function(0)` to `function(count - 1)`, started together, each on its own connection."""
    start = threading.Barrier(count)

    def call(number):
        start.wait()
        try:
            return function(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(call, range(count)))
