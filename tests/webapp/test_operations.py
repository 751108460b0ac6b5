"""Deleting a project, the site's health, and trouble with the machine."""

import errno
import os
import sqlite3
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.urls import reverse
from django.utils import timezone

from annotation import jobs
from annotation.accounts.invitations import find_invitation, invite
from annotation.corpus import uploads
from annotation.models import Document, Job, Judgement, Role, Worker
from annotation.operations import files, health
from tests.concurrency import sqlite_only
from tests.support import demo, document, import_text, run_jobs, set_slot

pytestmark = pytest.mark.slow


def test_a_deleted_project_is_out_of_reach_until_it_is_brought_back(project, admin, annotator, signed_in, tenioha):
    import_text(project, demo(2))
    set_slot(project, annotator, "demo-01", 2, "ガ", ())
    client, link = signed_in(admin), invite(project, Role.ANNOTATOR)

    def reach():
        pages = reverse("overview", args=[project.pk]), reverse("document", args=[document(project).pk])
        return [client.get(page).status_code for page in pages], bool(find_invitation(link))

    client.post(reverse("delete_project", args=[project.pk]), {"typed": "Tset"})
    assert reach() == ([200, 200], True)
    client.post(reverse("delete_project", args=[project.pk]), {"typed": "Test"})
    assert reach() == ([404, 404], False)
    assert not Job.objects.filter(state__in=Job.ACTIVE).exists()
    with pytest.raises(CommandError, match="is deleted"):
        tenioha("retrain", "Test")
    undelete = reverse("undelete_project", args=[project.pk])
    assert undelete in client.get("/").text
    client.post(undelete)
    assert reach() == ([200, 200], True)
    assert Judgement.objects.count() == 1


def test_the_pages_and_the_health_check_say_when_no_worker_is_running(project, admin, signed_in, monkeypatch):
    monkeypatch.setattr(health, "LOW_DISK_BYTES", 0)
    admin.is_superuser = True
    admin.save()
    client = signed_in(admin)
    import_text(project, demo(1))

    def said():
        overview, status = client.get(reverse("overview", args=[project.pk])).text, client.get("/status/").text
        return client.get("/health/").json()["problems"], "No worker is running" in overview, status.count("No worker")

    assert said() == (["no short worker", "no model worker"], True, 2)
    health.report_alive("one", ["short", "model"])
    assert said() == ([], False, 0)
    Worker.objects.update(seen_at=timezone.now() - 2 * jobs.STALE)
    assert said() == (["no short worker", "no model worker"], True, 2)
    with pytest.raises(ZeroDivisionError):
        jobs.run_here(project, Job.Kind.TRAIN, lambda run: 1 / 0)
    under_way, failures = client.get("/status/").text.split("Latest failures")
    assert ("Jobs under way" in under_way, "division by zero" in failures) == (True, True)


@sqlite_only
def test_a_full_database_refuses_a_write_clearly_and_takes_it_once_there_is_room(project, admin, signed_in):
    import_text(project, demo(1))
    client = signed_in(admin)
    client.raise_request_exception = False
    changes = [{"phrase": 2, "relation": f"型{n}", "targets": [{"text": "長" * 1000}] * 20} for n in range(30)]

    def judge():
        address = reverse("api-judging-judge", args=[project.pk, document(project).pk])
        body = {"key": "key", "changes": changes}
        return client.post(address, body, content_type="application/json")

    connection.cursor().execute("VACUUM").execute("PRAGMA max_page_count = 1")  # which means: no more than it has
    try:
        refused = judge()
    finally:
        connection.close()
    assert (refused.status_code, Judgement.objects.count()) == (507, 0)
    assert "disk is full" in refused.json()["detail"]
    assert (judge().status_code, Judgement.objects.count()) == (201, 30)


def test_a_full_disk_fails_a_job_clearly_and_keeps_the_file_that_was_there(project, own_storage, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    default_storage.save("models/m/weights", ContentFile(b"old"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        jobs.run_here(project, Job.Kind.TRAIN, lambda _: default_storage.save("models/m/weights", ContentFile(b"new")))
    assert "the disk is full" in Job.objects.get().error
    assert [default_storage.open(name).read() for name in files.walk("models")] == [b"old"]


def test_an_import_that_loses_the_database_is_done_later(project, admin, monkeypatch):
    def away(*_):
        raise OperationalError("the connection is closed")

    job = uploads.upload_corpus(project, admin, [ContentFile(demo(2).encode(), name="x.knp")])
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "import_corpus", away)
        with pytest.raises(OperationalError):
            run_jobs()
    Job.objects.update(heartbeat=timezone.now() - 2 * jobs.STALE)
    jobs.recover()
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error, Document.objects.of(project).count()) == ("done", "", 2)


@sqlite_only
def test_the_database_is_copied_before_a_migration(project, tenioha, settings, tmp_path):
    settings.DATA = tmp_path
    tenioha("prepare")
    assert not (tmp_path / "backups").exists()
    MigrationExecutor(connection).migrate([("axes", None)])  # as if a release had added its tables
    tenioha("prepare")
    [copy] = (tmp_path / "backups").iterdir()
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT name FROM annotation_project").fetchall() == [("Test",)]
        assert not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'axes_accessattempt'").fetchall()
    assert "axes_accessattempt" in connection.introspection.table_names()


def test_a_database_from_a_newer_release_is_refused(tenioha):
    future = MigrationRecorder.Migration.objects.create(app="annotation", name="9999_future")
    try:
        with pytest.raises(CommandError, match="newer Tenioha"):
            tenioha("prepare")
    finally:
        future.delete()
