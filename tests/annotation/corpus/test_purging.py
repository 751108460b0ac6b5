"""A purge leaves the text in no index, model, release or database file."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from annotation import jobs
from annotation.corpus.exporting import request_export
from annotation.corpus.listing import Listing
from annotation.corpus.purging import purge_documents
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.learning.schedule import request_retrain
from annotation.models import Document, Job, Judgement, Project
from annotation.models.jobs import CompactionRequest
from annotation.operations.health import site_health
from annotation.operations.pruning import prune
from annotation.releases.publishing import request_release
from annotation.search import index
from annotation.search.phrases import Query, search
from annotation.search.terms import text_terms
from annotation.team.comments import add_comment
from tests.concurrency import open_blocking_transaction, postgresql_only, sqlite_only
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import exophor

pytestmark = pytest.mark.slow

SECRET = "薔薇"  # occurs nowhere in the demo
SECRET_KNP = demo(1).replace("りんご", SECRET)


@pytest.fixture
def secret_document(project, admin):
    import_text(project, demo(4).removeprefix(demo(1)))
    import_text(project, SECRET_KNP, "secret.knp")
    set_slot(project, admin, "demo-01", 2, "ガ", exophor(f"{SECRET}の人"))
    add_comment(document(project), admin, (2, "ガ"), f"{SECRET}の話", "key")
    return document(project)


def purge(project, name="demo-01"):
    return purge_documents(project, Document.objects.filter(name=name))


def find_files_with_secret():
    """The index is prefix-compressed, so the last character alone counts as a match."""
    database = Path(connection.settings_dict["NAME"])
    return [path.name for path in database.parent.glob(f"{database.name}*") if SECRET[-1].encode() in path.read_bytes()]


def test_search_finds_a_purged_text_only_in_other_projects(project, admin, secret_document):
    other_project = Project.objects.create(name="Other")
    import_text(other_project, SECRET_KNP)
    queries = [Query(text=SECRET), Query(lemma=SECRET), Query(exophor=f"{SECRET}の人")]
    assert all(search(project, query)[0] for query in queries)
    purge(project)
    assert not any(search(project, query)[0] for query in queries)
    assert index.candidates(project.pk, text_terms(SECRET), set(), 0, 10) == []
    assert Listing(project, admin, name="demo-01").count() == 0
    assert search(other_project, Query(text=SECRET))[0]
    assert {hit.state.document.name for hit in search(project, Query(relation="ガ"))[0]} == {
        "demo-02",
        "demo-03",
        "demo-04",
    }
    import_text(project, SECRET_KNP)
    assert [bool(search(project, query)[0]) for query in queries] == [True, True, False]


@sqlite_only
def test_purged_text_is_in_neither_the_database_file_nor_the_wal(project, secret_document):
    connection.cursor().execute("PRAGMA secure_delete = OFF")  # the default of most builds
    assert find_files_with_secret()
    purge(project)
    assert find_files_with_secret() == []
    connection.cursor().execute(
        "INSERT INTO annotation_searchindex (annotation_searchindex) VALUES ('integrity-check')"
    )


@sqlite_only
def test_a_compaction_that_a_reader_blocks_is_reported_and_completed_later(project, secret_document):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN").execute("SELECT count(*) FROM annotation_document").fetchall()
        purge(project)
        reader.rollback()
        assert "compaction pending" in site_health().problems
        prune()
        assert find_files_with_secret() == []
    assert "compaction pending" not in site_health().problems
    assert not CompactionRequest.objects.exists()


@sqlite_only
def test_the_text_of_an_erased_project_is_in_no_database_file(project, secret_document):
    Project.objects.update(deleted_at=timezone.now() - timedelta(days=31))
    prune()
    assert find_files_with_secret() == []


@pytest.mark.parametrize("second_name", ["demo-01", "renamed"])
def test_a_purge_withdraws_what_was_made_from_the_text_before_an_undo_and_a_second_import(project, admin, second_name):
    import_text(project, demo(3).removeprefix(demo(1)))
    request_retrain(project)
    run_jobs()
    import_text(project, SECRET_KNP, "secret.knp")
    request_retrain(project)
    request_release(project, admin, "v1")
    run_jobs()
    undo_import(document(project).batch)
    import_text(project, SECRET_KNP.replace("demo-01", second_name), "again.knp")
    purge(project, second_name)
    assert [version.is_withdrawn for version in project.versions.order_by("number")] == [False, False, True]
    assert project.releases.get().is_withdrawn


def test_a_purge_lists_the_remaining_documents_with_the_same_text(project, secret_document):
    import_text(project, SECRET_KNP.replace("demo-01", "copy"), "copy.knp")
    assert [duplicate.name for duplicate in purge(project).duplicates] == ["copy"]
    assert purge(project, "copy").duplicates == []


def test_a_purge_discards_the_pasted_text_of_failed_imports(project, secret_document):
    job = project.jobs.create(kind=Job.Kind.IMPORT, state=Job.State.FAILED, params={"text": SECRET, "files": []})
    project.jobs.update(error=f"bad.knp: line 2: {SECRET}")
    purge(project)
    job.refresh_from_db()
    assert job.params == {"files": []}
    assert "purge" in job.error
    assert SECRET not in job.error


@postgresql_only
def test_a_judgement_that_commits_during_the_purge_is_purged_too(project, annotator, secret_document):
    with open_blocking_transaction() as start_blocked:
        set_slot(project, annotator, "demo-01", 2, "ヲ", ())
        purging = start_blocked(lambda: purge(project))
    assert (purging.result().judgements, Judgement.objects.count()) == (2, 0)


@postgresql_only
def test_a_queued_export_cannot_start_before_the_purge_commits(project, admin, secret_document):
    export = request_export(project, Form.PARTIAL, admin)

    def claim_and_read():
        jobs.claim(export.pk)
        return Document.objects.filter(name="demo-01").exists()

    with open_blocking_transaction() as start_blocked:
        purge(project)
        is_visible = start_blocked(claim_and_read)
    assert is_visible.result() is False
