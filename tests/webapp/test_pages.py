import io
import zipfile

import pytest
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Document, Job, Project
from pas_core.knp.marks import Rels
from pas_core.relations import Layer
from tests.knp_samples import CAT, sentence
from tests.support import demo, import_text, run_jobs
from tests.team import finish
from tests.webapp.page_loading import load_page

pytestmark = pytest.mark.slow


@pytest.fixture
def client(project, admin, signed_in):
    return signed_in(admin)


def upload(client, project, content, name="corpus.knp", **fields):
    data = {"uploads": SimpleUploadedFile(name, content), "encoding": "utf-8", **fields}
    assert client.post(reverse("imports", args=[project.pk]), data).status_code == 302


def page(client, project, name, **query):
    return client.get(reverse(name, args=[project.pk]), query).text


def test_an_upload_is_imported_reported_and_can_be_undone(client, project):
    upload(client, project, demo(3).encode())
    assert "hx-get" in page(client, project, "imports")
    run_jobs()
    assert "Added 3 as “gold”: they have tags." in page(client, project, "imports")
    assert "hx-get" not in page(client, project, "imports")
    client.post(reverse("undo_import", args=[project.pk, project.imports.get().pk]))
    assert not Document.objects.exists()


def test_a_broken_upload_names_its_line_and_leaves_nothing(client, project):
    upload(client, project, (demo(1) + sentence()[:-4]).encode())
    run_jobs()
    assert "corpus.knp: line " in page(client, project, "imports")
    assert not Document.objects.exists()
    assert not default_storage.exists(project.jobs.get().params["files"][0][1])


def test_another_encoding_is_refused_until_it_is_named(client, project):
    upload(client, project, sentence().encode("euc-jp"))
    run_jobs()
    assert "not UTF-8; choose another under “Encoding”" in page(client, project, "imports")
    assert "--encoding" in project.jobs.get().error  # as the API gives it
    upload(client, project, sentence().encode("euc-jp"), encoding="euc-jp")
    run_jobs()
    assert Document.objects.get().text.knp == sentence()


def test_the_form_keeps_the_choices_of_an_import_that_failed(client, project):
    upload(client, project, "本文\n猫".encode("cp932"), "a.csv", encoding="cp932", text_column="body")
    run_jobs()
    form = client.get(reverse("imports", args=[project.pk])).context["form"]
    assert (form["encoding"].value(), form["text_column"].value()) == ("cp932", "body")


def test_a_layer_that_would_open_complete_documents_again_waits_for_a_tick(client, project):
    import_text(project, demo(2), rels=Rels.IGNORE)
    finish(project, User.objects.get())
    data = {"name": "Test", "layers": [1, 8], "target": 90, "retrain_every": 0, "double_share": 0, "unaided_share": 25}
    assert "Open 1 complete document again" in client.post(reverse("settings", args=[project.pk]), data).text
    assert Project.objects.get().layers == Layer.CORE
    client.post(reverse("settings", args=[project.pk]), data | {"reopen": "on"})
    assert Project.objects.get().layers == Layer.CORE | Layer.COREFERENCE


def test_a_project_with_too_few_audits_offers_to_draw_the_rest(client, project):
    import_text(project, demo(), rels=Rels.IGNORE)
    run_jobs()
    load_page(client, reverse("overview", args=[project.pk]))  # requests a measurement
    run_jobs()
    assert "Draw 9 more" in page(client, project, "overview")
    after = client.post(reverse("draw_evaluation", args=[project.pk]), {"count": 9}, follow=True).text
    assert ("Unfinished: 10" in after, 'id="draw"' in after) == (True, False)


def test_a_waiting_job_can_be_cancelled(client, project):
    upload(client, project, sentence().encode())
    client.post(reverse("cancel_job", args=[project.pk, project.jobs.get().pk]))
    run_jobs()
    assert (project.jobs.get().state, Document.objects.count()) == (Job.State.CANCELLED, 0)


def test_the_export_page_counts_each_form_and_its_download_holds_the_corpus(client, project):
    import_text(project, sentence(tags=CAT))
    import_text(project, sentence("bare-1"), "bare.knp")
    url = reverse("exports", args=[project.pk])
    assert [offer["count"] for offer in client.get(url).context["offers"]] == [1, 2, 2]
    client.post(url, {"form": "complete"})
    run_jobs()
    response = client.get(reverse("download", args=[project.pk, project.jobs.get(kind=Job.Kind.EXPORT).pk]))
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        assert archive.namelist() == ["corpus.knp", "tenioha-provenance.jsonl"]
        assert archive.read("corpus.knp").decode() == sentence(tags=CAT)


@pytest.mark.parametrize("name", ["overview", "documents", "imports", "search", "settings"])
def test_what_users_wrote_stays_text(client, project, name):
    markup = "<b>猫</b>"
    Project.objects.update(name=markup, description=markup)
    import_text(project, sentence(f"{markup}-1").replace("猫 よみ", f"{markup} よみ"), "<b>.knp")
    html = page(client, project, name, text="猫")
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


def test_settings_refuse_a_relation_that_no_tag_could_hold(client, project):
    def save(relations):
        data = {"name": "Test", "layers": [1, 2], "relations": relations, "target": 90, "retrain_every": 0}
        data |= {"double_share": 0, "unaided_share": 25}
        return client.post(reverse("settings", args=[project.pk]), data).status_code

    assert (save('a"b'), save("ヲモッテ デ")) == (200, 302)
    project.refresh_from_db()
    assert (project.layers, project.own_relations) == (Layer.CORE | Layer.CASES, ["ヲモッテ"])


def test_the_demo_says_that_it_is_model_labelled_and_is_not_gold(client, admin):
    admin.is_superuser = True
    admin.save()
    assert "model-labelled" in client.post(reverse("create_demo"), follow=True).text
    run_jobs()
    assert list(Document.objects.values_list("rels", "complete_flags")) == [("proposals", 0)] * 20
