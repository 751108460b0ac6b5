"""Plain text comes into a project by the form, the API and the command."""

import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

import pas_core
from annotation.accounts.tokens import create_token
from annotation.models import Document, Job
from pas_core.knp.headers import read_metadata
from pas_core.scorers.neural.scorer import NeuralScorer
from tests.support import demo, run_jobs, state
from worker.tasks import run_job

pytestmark = pytest.mark.slow

TEXT = "私は 本を（二冊）買った。\n明日、読む。"
TABLE = f'番号,本文\r\n7,"{TEXT}"\r\n8,\r\n'


@pytest.fixture
def upload(project, admin, signed_in):
    def post(name=None, data=b"", **fields):
        files = {"uploads": SimpleUploadedFile(name, data)} if name else {}
        response = signed_in(admin).post(
            reverse("imports", args=[project.pk]), {"encoding": "utf-8", **files, **fields}
        )
        run_jobs()
        return response

    return post


def test_a_table_saved_by_excel_needs_its_encoding_and_keeps_its_other_columns(project, upload):
    upload("表.csv", TABLE.encode("cp932"), text_column="本文")
    assert "--encoding" in project.jobs.get().error
    upload("sheet.csv", TABLE.encode("cp932"), text_column="本文", encoding="cp932")
    imported = state(project, "sheet_1")
    assert (pas_core.original_text(imported.parsed), read_metadata(imported.parsed)) == (TEXT, {"番号": "7"})
    assert (imported.document.syntax_status, project.imports.get().report["empty"]) == ("automatic", 1)
    assert imported.proposals


def test_pasted_text_is_never_gold_and_the_same_text_is_not_added_twice(project, upload):
    for _ in range(2):
        upload(text=TEXT.replace("\n", "\r\n"), document_per="line", rels="gold", encoding="cp932")
    assert [(each.rels, each.complete_flags) for each in Document.objects.all()] == [("partial", 0)] * 2
    assert project.jobs.filter(kind=Job.Kind.IMPORT).latest("pk").result["already_there"] == 2
    upload(text=TEXT, text_name="my-notes")
    assert Document.objects.latest("pk").name == "my-notes"


def test_the_form_needs_files_or_a_text_and_not_both(project, upload):
    assert "Choose some files" in upload(text=" ").text
    assert "and not both" in upload("a.txt", b"a", text=TEXT).text
    assert not project.jobs.exists()


def test_text_goes_to_the_model_worker_which_encodes_it_only_once(project, admin, client, settings, monkeypatch):
    settings.TENIOHA_STARTER = None
    headers = {"Authorization": f"Bearer {create_token(admin, 'test')[1]}"}
    job = client.post(f"/api/v1/projects/{project.pk}/imports/", {"text": TEXT}, headers=headers).json()["id"]
    run_job(job)
    assert Job.objects.values_list("state", "needs_model").get() == (Job.State.QUEUED, True)
    monkeypatch.delattr(NeuralScorer, "encode")
    run_jobs()
    assert state(project, Document.objects.get().name).proposals
    assert Job.objects.get(pk=job).attempt == 1


def test_the_command_takes_text_beside_knp_and_exports_it_as_knp(tenioha, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.knp").write_text(demo(1), "utf-8")
    (folder / "b.jsonl").write_text(json.dumps({"body": TEXT, "url": "x y"}), "utf-8")
    assert json.loads(tenioha("import_corpus", "P", folder, "--text-column", "body", "--json"))["added"] == 2
    tenioha("export_corpus", "P", tmp_path / "out", "--partial")
    (exported,) = pas_core.read_knp((tmp_path / "out/b.knp").read_text("utf-8"))
    assert (pas_core.original_text(exported), read_metadata(exported)) == (TEXT, {"url": "x y"})
    assert " TENIOHA-SYNTAX:automatic" in exported.knp


def test_the_notes_beside_a_corpus_in_kwdlcs_layout_are_not_taken_for_its_text(tenioha, tmp_path):
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        archive.writestr("corpus/knp/demo/demo-01.knp", demo(1))
        archive.writestr("corpus/corpus.jsonl", '{"id": "demo-01"}')
        archive.writestr("corpus/LICENSE.txt", TEXT)
    assert json.loads(tenioha("import_corpus", "P", tmp_path / "corpus.zip", "--json"))["documents"] == 1
