"""What has no command: a worker's jobs, and the making of a history. Each step runs in a process of its own."""

import json
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotation.accounts.tokens import create_token
from annotation.corpus.exporting import request_export
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.corpus.uploads import upload_corpus
from annotation.learning.schedule import request_check, request_comparison, request_proposals
from annotation.models import Attempt, Census, Document, Job, Project, Stage
from annotation.releases.publishing import request_release
from annotation.review.measuring import measure_if_stale
from annotation.search.phrases import Query, search
from annotation.team.agreement import refresh_agreement
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from benchmarks.timings.history import add_history, add_retrains
from webapp.workbench.writes import get_outbox_owner
from worker.tasks import run_job


def do(step: str, argument: str = "") -> None:
    project = Project.objects.get()
    admin = User.objects.get_or_create(username="admin", is_superuser=True)[0]
    _drop_waiting_jobs()
    match step:
        case "history":
            add_history(project, admin)
        case "retrains":
            add_retrains(project)
        case "ids":
            json.dump(_ids(project, admin), sys.stdout)
        case "undo import":
            undo_import(project.imports.latest("pk"))
        case _:
            _ask(project, admin, step, argument)
            job = Job.objects.filter(state=Job.State.QUEUED).earliest("pk")
            run_job(job.pk)
            job.refresh_from_db()
            if job.state != Job.State.DONE:
                sys.exit(f"{job}: {job.error}")
    _drop_waiting_jobs()
    Census.objects.fold()  # as a worker does every few seconds


def _ask(project: Project, admin: User, job: str, argument: str) -> None:
    match job:
        case "upload":
            with Path(argument).open("rb") as file:
                upload_corpus(project, admin, [File(file)])
        case "propose":
            request_proposals(project)
        case "compare":
            request_comparison(project, [0, 1], admin)
        case "check":
            request_check(project, admin)
        case "measure":
            measure_if_stale(project)
        case "agreement":
            refresh_agreement(project)
        case "revert":
            annotator = User.objects.get(username="annotator-5")
            revert_work(plan_revert(project, annotator, timezone.now() - timedelta(365), None, admin))
        case "undo revert":
            undo_revert(project.reverts.latest("pk"), admin)
        case "export":
            request_export(project, Form(argument), admin)
        case "release":
            request_release(project, admin, argument)


def _drop_waiting_jobs() -> None:
    """One job asks for the next, but each is to be timed alone."""
    Job.objects.filter(state=Job.State.QUEUED).delete()


def _ids(project: Project, admin: User) -> dict[str, Any]:
    """What the addresses of pages need, and how two people are signed in."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have by now
    people = {}
    for role, user in (("admin", admin), ("annotator", User.objects.filter(username="annotator-0").first() or admin)):
        (client := Client()).force_login(user)
        session = client.cookies["tenioha_session"].value
        people[role] = {"session": session, "token": create_token(user, "timings")[1], "owner": get_outbox_owner(user)}
    documents = Document.objects.of(project).filter(stage=Stage.SINGLE).order_by("pk")
    common = next(hit for hit in search(project, Query(lemma="ある"))[0] if hit.phrase.lemma == "ある")
    attempt = Attempt.objects.order_by("pk").first()
    return {
        "people": people,
        "project": project.pk,
        "document": documents.values_list("pk", flat=True)[0],
        "common": f"document={common.state.document.pk}&phrase={common.phrase.index}",  # has precedents at any size
        "documents": Census.objects.of(project).total(),
        "batch": project.imports.earliest("pk").pk,
        "job": project.jobs.latest("pk").pk,
        "release": project.releases.values_list("pk", flat=True).first(),
        **({"attempt": attempt.pk, "practised": attempt.document_id, "by": attempt.annotator_id} if attempt else {}),
    }
