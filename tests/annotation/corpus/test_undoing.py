"""Undoing an import while annotators and workers use its documents."""

import pytest
from django.db import connection
from django.urls import reverse

from annotation.corpus.managing import Action
from annotation.corpus.undoing import undo_import
from annotation.learning import inference
from annotation.models import Document, Job, Judgement, Visit
from annotation.review.leases import lease
from pas_core.knp.marks import Rels
from tests.concurrency import open_blocking_transaction, postgresql_only
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import change, finish


@pytest.fixture
def import_record(project):
    import_text(project, demo(3), rels=Rels.IGNORE)
    return project.imports.get()


@pytest.fixture
def post_judgement(project, annotator, import_record, client):
    client.force_login(annotator, backend="django.contrib.auth.backends.ModelBackend")
    client.raise_request_exception = False
    url = reverse("api-judging-judge", args=[project.pk, document(project).pk])
    body = {"key": "key", "changes": [{"phrase": 2, "relation": "ガ", "targets": []}]}
    return lambda: client.post(url, body, content_type="application/json")


def lock_document(name):
    Document.objects.select_for_update().get(name=name)


def test_a_document_with_practice_work_is_kept(project, annotator):
    import_text(project, demo(3))
    change(project, Action.PRACTICE, "demo-01")
    finish(project, annotator, "demo-01")
    assert undo_import(project.imports.get()) == (2, 1)


@postgresql_only
def test_a_judgement_that_commits_during_the_undo_keeps_its_document(project, annotator, import_record):
    with open_blocking_transaction() as start_blocked:
        set_slot(project, annotator, "demo-02", 2, "ガ", ())
        undo = start_blocked(lambda: undo_import(import_record))
    assert undo.result() == (2, 1)
    assert Judgement.objects.get().document.name == "demo-02"


@postgresql_only
def test_a_lease_that_commits_during_the_undo_is_removed_with_its_document(project, annotator, import_record):
    with open_blocking_transaction() as start_blocked:
        assert lease(Visit(document=document(project), annotator=annotator, phrases=[]))
        undo = start_blocked(lambda: undo_import(import_record))
    assert (undo.result(), Visit.objects.count()) == ((3, 0), 0)


@postgresql_only
def test_an_undo_is_retried_after_a_deadlock(import_record):
    with open_blocking_transaction() as start_blocked:
        lock_document("demo-03")
        undo = start_blocked(lambda: undo_import(import_record))
        lock_document("demo-01")
    assert undo.result() == (3, 0)


@postgresql_only
def test_a_write_that_waited_for_the_undo_gets_404(import_record, post_judgement):
    with open_blocking_transaction() as start_blocked:
        undo_import(import_record)
        write = start_blocked(post_judgement)
    assert write.result().status_code == 404
    assert "removed" in write.result().json()["detail"]


@postgresql_only
def test_a_deadlocked_request_is_reported_as_a_conflict_and_succeeds_when_resent(post_judgement):
    with open_blocking_transaction() as start_blocked:
        connection.cursor().execute("LOCK TABLE annotation_judgement IN SHARE MODE")
        write = start_blocked(post_judgement)
        lock_document("demo-01")
    response = write.result()
    assert (response.status_code, response["Retry-After"]) == (503, "1")
    assert "conflicted with another" in response.json()["detail"]
    assert post_judgement().status_code == 201


@pytest.mark.parametrize(("reads_again", "expected_attempt"), [(False, 1), (True, 2)])
def test_a_job_whose_documents_are_removed_while_it_runs_is_retried_if_it_reads_one(
    project, import_record, own_storage, monkeypatch, reads_again, expected_attempt
):
    encode = inference.encode

    def undo_and_encode(project, states, progress):
        undo_import(import_record)
        if reads_again:
            states[0].document.refresh_from_db()
        return encode(project, states, progress)

    monkeypatch.setattr(inference, "encode", undo_and_encode)
    run_jobs()
    assert project.jobs.values_list("state", "attempt").get(kind=Job.Kind.PROPOSE) == (Job.State.DONE, expected_attempt)
