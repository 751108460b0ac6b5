"""The Import page shows every import with its files and its outcome."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.cancelling import cancel_job
from annotation.corpus.exporting import export_corpus
from annotation.corpus.rendering import Form
from annotation.models import Job, Project
from pas_core.corpus.sidecar import SIDECAR
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from tests.knp_samples import sentence
from tests.support import demo, import_text, run_jobs, set_slot, state
from tests.team import exophor
from webapp.views.imports import PAGE

pytestmark = pytest.mark.slow


@pytest.fixture
def browser(admin, signed_in):
    return signed_in(admin)


def upload(browser, project, files=(), **fields):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in dict(files).items()]
    response = browser.post(reverse("imports", args=[project.pk]), {"encoding": "utf-8", "uploads": uploads, **fields})
    assert response.status_code == 302


def get_page(browser, project, **query):
    return browser.get(reverse("imports", args=[project.pk]), query)


def test_each_import_stays_on_the_page_after_later_ones(browser, project):
    long_names = [f"a-file-with-a-long-name-{index:02}.knp" for index in range(20)]
    upload(browser, project, {"broken.knp": sentence()[:-4]})
    upload(browser, project, {"cancelled.knp": sentence()})
    cancel_job(project.jobs.latest("pk"))
    upload(browser, project, {name: sentence(f"d{index}-1") for index, name in enumerate(long_names)})
    upload(browser, project, {"again.knp": sentence("d0-1")})
    assert "broken.knp" in get_page(browser, project).text
    run_jobs()

    newest, added, failed, cancelled = get_page(browser, project).text.split('class="card report"')[1:]
    assert ["again.knp" in newest, "Nothing was added." in newest] == [True, True]
    assert [name for name in long_names if name not in added] == []
    assert ["broken.knp" in failed, "Failed" in failed, "ends before EOS" in failed] == [True] * 3
    assert ["cancelled.knp" in cancelled, "Cancelled" in cancelled] == [True, True]


def test_older_imports_and_failed_commands_are_on_later_pages(browser, project):
    with pytest.raises(InputError):
        import_text(project, sentence()[:-4])
    for index in range(PAGE):
        import_text(project, sentence(f"d{index}-1"))
    assert "ends before EOS" not in get_page(browser, project).text
    assert [item.source for item in get_page(browser, project, page=2).context["history"]] == ["test"]


def test_the_text_of_a_failed_import_can_be_put_back_in_the_form(browser, project):
    text = "<b>猫</b>" + " " * 20_001 + "犬"
    upload(browser, project, text=text, text_name="notes", document_per="line")
    upload(browser, project, {"later.knp": sentence()})
    run_jobs()
    job = project.jobs.get(state=Job.State.FAILED)
    page = get_page(browser, project)
    assert (f"?retry={job.pk}" in page.text, "<b>猫" in page.text) == (True, False)
    assert page.context["form"]["text"].value() is None
    form = get_page(browser, project, retry=job.pk).context["form"]
    assert [form[name].value() for name in ("text", "text_name", "document_per")] == [text, "notes", "line"]


def test_a_successful_import_keeps_no_second_copy_of_its_pasted_text(browser, project):
    upload(browser, project, text=sentence())
    run_jobs()
    assert (project.documents.count(), "猫" in str(list(project.jobs.values("params")))) == (1, False)


def test_another_projects_text_cannot_be_retried(browser, project):
    job = Project.objects.create(name="Other").jobs.create(kind=Job.Kind.IMPORT, state="failed", params={"text": "猫"})
    assert get_page(browser, project, retry=job.pk).status_code == 404


def test_a_report_that_release_0_2_stored_is_still_shown(browser, project):
    report = import_text(project, sentence())
    project.imports.update(report={key: report[key] for key in ("documents", "sentences", "base_phrases", "rels")})
    assert "Read 1 document" in get_page(browser, project).text


@pytest.fixture
def exported_files(project, admin, tmp_path):
    """An export with proposals of another project, in which one slot is judged."""
    source = Project.objects.create(name="Source")
    source.memberships.create(user=admin, role="admin")
    import_text(source, demo(1), rels=Rels.IGNORE)
    run_jobs()
    set_slot(source, admin, "demo-01", 2, "ガ", exophor("読者"))
    export_corpus(source, Form.WITH_PROPOSALS, tmp_path)
    return {path.name: path.read_text() for path in tmp_path.iterdir()}


@pytest.mark.parametrize("sidecar_name", [SIDECAR, "tenioha-provenance (1).jsonl"])
def test_uploading_an_exports_files_with_their_sidecar_keeps_the_judgements(
    browser, project, exported_files, sidecar_name
):
    upload(browser, project, {sidecar_name: exported_files[SIDECAR], "corpus.knp": exported_files["corpus.knp"]})
    run_jobs()
    assert state(project).labels.slots == {(2, "ガ"): exophor("読者")}


def test_the_report_says_when_a_sidecar_is_missing_or_came_too_late(browser, project, exported_files):
    upload(browser, project, {"corpus.knp": exported_files["corpus.knp"]})
    run_jobs()
    assert f"import {SIDECAR} with them" in get_page(browser, project).text
    upload(browser, project, exported_files)
    run_jobs()
    assert "1 of those came without their sidecar" in get_page(browser, project).text
