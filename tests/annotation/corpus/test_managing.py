import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import jobs
from annotation.accounts.access import open_document
from annotation.corpus.exporting import documents_in, request_export
from annotation.corpus.listing import Listing
from annotation.corpus.managing import Action
from annotation.corpus.purging import purge_documents
from annotation.corpus.rendering import Form
from annotation.learning import checkpoints, encodings
from annotation.learning.retraining import training_documents
from annotation.learning.schedule import request_comparison, request_retrain
from annotation.learning.versions import pin_version
from annotation.models import Document, Job, ProposalSet
from annotation.releases.publishing import request_release
from annotation.search.phrases import Query, search
from annotation.team.comments import add_comment
from pas_core.errors import InputError
from tests.knp_samples import sentence
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import change, exophor

pytestmark = pytest.mark.slow


def test_an_import_reports_texts_that_are_there_already_however_they_are_written(project, admin):
    import_text(project, sentence("a-1").replace("猫", "Ａ猫"))
    report = import_text(project, sentence("b-1").replace("猫", "A猫") + sentence("c-1") + sentence("d-1"), "more.knp")
    assert (report["duplicates"], [list(pair) for pair in report["duplicate_pairs"]]) == (2, [["b", "a"], ["d", "c"]])
    assert [each.name for each in Listing(project, admin, show="duplicate").documents] == ["b", "d"]
    change(project, Action.EXCLUDE, "a")
    assert [each.name for each in Listing(project, admin, show="duplicate").documents] == ["d"]


def test_an_excluded_document_is_out_of_everything_until_it_is_put_back(project, admin, annotator):
    def places():
        pk = document(project).pk
        return [
            pk in training_documents(project),
            documents_in(project, Form.PARTIAL).filter(pk=pk).exists(),
            bool(search(project, Query(text="りんご"))[0]),
            open_document(annotator, pk) is not None,
        ]

    import_text(project, demo(2))
    change(project, Action.EXCLUDE, "demo-01")
    assert places() == [False] * 4
    assert import_text(project, demo(2))["added"] == 0
    with pytest.raises(InputError, match="excluded"):
        set_slot(project, admin, "demo-01", 2, "ガ", ())
    change(project, Action.INCLUDE, "demo-01")
    assert places() == [True] * 4


def test_a_purge_leaves_nothing_that_came_from_the_document(project, admin):
    import_text(project, demo(4).removeprefix(demo(1)))
    request_retrain(project)
    request_release(project, admin, "before")
    run_jobs()
    import_text(project, demo(1).replace("りんご", "秘密"), "secret.knp")
    secret = document(project)
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("秘密の人"))
    add_comment(secret, admin, (2, "ガ"), "秘密の話", "key")
    request_retrain(project)
    request_release(project, admin, "after")
    export = request_export(project, Form.COMPLETE, admin)
    run_jobs()
    pin_version(learned := project.versions.get(number=2))
    request_comparison(project, [0, 2], admin)
    run_jobs()
    export.refresh_from_db()
    files = [export.result["file"], project.releases.get(name="after").file, *checkpoints.files_of(learned.checkpoint)]
    files += filter(default_storage.exists, encodings.files_of([secret.syntax_key]))
    assert sum(name.startswith("encodings/") for name in files) == 1

    purge = purge_documents(project, Document.objects.filter(pk=secret.pk))
    assert (purge.judgements, purge.comments, purge.versions) == (1, 1, [learned])
    assert not any(map(default_storage.exists, files))
    tables = apps.get_app_config("annotation").get_models()
    assert [table for table in tables if "秘密" in repr(list(table.objects.values()))] == []
    assert [release.is_withdrawn for release in project.releases.order_by("pk")] == [False, True]
    run_jobs()
    project.refresh_from_db()
    assert project.live_version.number < 2
    assert set(ProposalSet.objects.values_list("version", flat=True)) <= {0, 1}


def test_a_job_that_has_read_a_purged_document_writes_nothing(project, admin):
    import_text(project, demo(2))
    run = jobs.claim(request_export(project, Form.COMPLETE, admin).pk)
    purge_documents(project, Document.objects.filter(name="demo-01"))
    stored = default_storage.save("exports/late.zip", ContentFile(b"late"))
    with pytest.raises(jobs.Stopped), run.publishing(stored):
        run.finish({"file": stored})
    assert (default_storage.exists(stored), Job.objects.get(pk=run.job.pk).state) == (False, Job.State.CANCELLED)
