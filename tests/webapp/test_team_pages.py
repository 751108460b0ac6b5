import csv
import io
import re
import zipfile
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.invitations import invite
from annotation.accounts.tokens import create_token
from annotation.corpus.managing import Action
from annotation.models import Document, Project, Revert, Role
from annotation.team.comments import add_comment
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS
from pas_core.slots import Target
from tests.support import demo, document, import_text, run_jobs, set_slot, state
from tests.team import annotate, change, exophor, member
from tests.webapp.page_loading import load_page

pytestmark = pytest.mark.slow

PASSWORD = "another long passphrase"


@pytest.fixture
def client(project, admin, signed_in):
    import_text(project, demo(3), rels=Rels.IGNORE)
    return signed_in(admin)


def url(name, project, *rest):
    return reverse(name, args=[project.pk, *rest])


def test_a_reset_link_sets_a_password_once_and_ends_sessions_and_tokens(client, project, annotator, signed_in):
    session, visitor = signed_in(annotator), Client()
    create_token(annotator, "a script")
    link = client.post(url("reset_member", project, annotator.memberships.get().pk)).context["reset_link"]
    form = visitor.get(link).headers["Location"]
    visitor.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert visitor.post(reverse("login"), {"username": "annotator", "password": PASSWORD}).status_code == 302
    assert "no longer works" in Client().get(link).text
    assert (session.get(url("overview", project)).status_code, annotator.api_tokens.count()) == (302, 0)


def test_an_admin_cannot_reset_an_account_that_reaches_beyond_their_projects(client, project, annotator, signed_in):
    reset = url("reset_member", project, annotator.memberships.get().pk)
    link = client.post(reset).context["reset_link"]
    signed_in(annotator).post(reverse("join", args=[invite(Project.objects.create(name="Other"), Role.ADMIN)]))
    assert "no longer works" in Client().get(link).text
    assert client.post(reset).status_code == 403
    owner = project.memberships.create(user=User.objects.create_superuser("owner"), role=Role.ANNOTATOR)
    assert client.post(url("reset_member", project, owner.pk)).status_code == 403


def test_an_admin_who_is_switched_off_cannot_come_back_by_their_own_link(client, project, admin, signed_in):
    other = member(project, "admin-2", Role.ADMIN)
    link = signed_in(other).post(url("people", project), {"role": Role.ADMIN}).context["link"]
    client.post(url("change_member", project, other.memberships.get().pk), {"is_active": "false"})
    assert signed_in(other).post(link).status_code == 404
    answer = client.post(url("change_member", project, admin.memberships.get().pk), {"role": "annotator"}, follow=True)
    assert "cannot change your own role" in answer.text


@pytest.mark.parametrize("page", ["people", "tokens"])
def test_reloading_a_page_that_showed_a_secret_makes_no_second_one(client, project, admin, page):
    address, made = (url(page, project), project.invitations) if page == "people" else (reverse(page), admin.api_tokens)
    form = {"role": Role.ANNOTATOR, "name": "a script", "csrfmiddlewaretoken": "of one page"}
    client.post(address, form)
    assert ("made already" in client.post(address, form, follow=True).text, made.count()) == (True, 1)
    client.post(address, form | {"csrfmiddlewaretoken": "of the next"})
    assert made.count() == 2


def test_a_change_applies_to_the_ticked_documents_or_to_all_that_match(client, project, annotator):
    address = url("change_documents", project)
    client.post(address, {"action": "exclude", "documents": [document(project).pk]})
    assigning = {"action": "assign", "everything": "on", "people": [annotator.pk]}
    assert "Documents changed: 1." in client.post(f"{address}?name=03", assigning, follow=True).text
    assert list(Document.objects.order_by("name").values_list("use", "assignee")) == [
        ("excluded", None),
        ("corpus", None),
        ("corpus", annotator.pk),
    ]
    # A filter that is not valid must not widen to every document.
    assert "Choose again" in client.post(f"{address}?assignee=nobody", assigning, follow=True).text


def test_a_purge_waits_for_the_projects_name(client, project):
    chosen = {"documents": [document(project).pk]}
    for typed in ({}, {"name": "Tset"}):
        assert "cannot be undone" in client.post(url("purge", project), chosen | typed).text
    assert Document.objects.count() == 3
    client.post(url("purge", project), chosen | {"name": "Test"})
    assert Document.objects.count() == 2


def test_a_question_reaches_the_reviewers_and_the_answer_its_author(client, project, annotator, signed_in):
    def news(user):
        return signed_in(user).get(url("documents", project)).context["news"]()

    reviewer, bystander = member(project, "reviewer-1", Role.REVIEWER), member(project, "annotator-2")
    question = add_comment(document(project), annotator, (2, "ガ"), "<b>誰</b>？", "key", is_question=True)
    assert [news(user) for user in (annotator, reviewer, bystander)] == [0, 1, 0]
    assert "&lt;b&gt;誰" in signed_in(reviewer).get(url("questions", project)).text
    signed_in(reviewer).post(url("answer", project, question.pk), {"answer": "友達です"})
    assert [news(user) for user in (annotator, reviewer)] == [1, 0]
    assert "友達です" in signed_in(annotator).get(url("questions", project)).text
    assert news(annotator) == 0


def test_a_question_shows_the_value_that_it_was_asked_about(client, project, annotator):
    set_slot(project, annotator, "demo-01", 2, "ガ", exophor("前文"))
    add_comment(document(project), annotator, (2, "ガ"), "?", "key", is_question=True)
    set_slot(project, annotator, "demo-01", 2, "ガ", exophor("後文"))
    assert re.search("後文.*When asked:.*前文", client.get(url("questions", project)).text, re.DOTALL)


def test_a_revert_is_shown_first_and_its_times_are_the_browsers(client, project, annotator):
    set_slot(project, annotator, "demo-01", 2, "ガ", exophor("読者"))
    since = timezone.now().replace(second=0, microsecond=0) - timedelta(hours=1)
    form = {"annotator": annotator.pk, "since": f"{since + timedelta(hours=9):%Y-%m-%dT%H:%M}", "zone": "Asia/Tokyo"}
    preview = client.post(url("reverts", project), form).text
    assert "1: demo-01" in preview
    assert not Revert.objects.exists()
    # The button's form has no field to change, and its span ends where the preview counted.
    assert 'type="datetime-local"' not in preview
    set_slot(project, annotator, "demo-02", 2, "ガ", exophor("読者"))
    shown = dict(re.findall(r'name="(annotator|since|until)" value="(.*?)"', preview))
    assert "is reverted" in client.post(url("reverts", project), shown | {"confirmed": ""}, follow=True).text
    assert Revert.objects.values_list("since", "judgements").get() == (since, 1)
    history = client.get(reverse("history"), {"document": document(project).pk, "phrase": 2, "relation": "ガ"})
    assert "Reverted" in history.text


def test_a_csv_has_the_mark_that_excel_needs_and_no_cell_that_it_would_run(client, project):
    project.layer_flags = ALL_LAYERS.value
    project.save(update_fields=["layer_flags"])
    project.refresh_from_db()
    change(project, Action.DOUBLE, "demo-01")
    for name in ("@SUM", "-1+山田"):
        annotate(project, member(project, name), {(4, "="): (Target(1, "りんご"),), (2, "ガ"): exophor(name)})
    assert "being measured" in client.get(url("dashboard_csv", project, "agreement"), follow=True).text
    load_page(client, url("dashboard", project))
    run_jobs()
    cells = set()
    for table in ("progress", "people", "days", "agreement"):
        content = b"".join(client.get(url("dashboard_csv", project, table)).streaming_content)
        assert content.startswith(b"\xef\xbb\xbf")
        cells |= {cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row}
    assert {"'@SUM", "'-1+山田", "'=", "ガ"} <= cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t", "\r"))] == []


def test_a_page_that_a_job_overtakes_asks_again(client, project, admin, monkeypatch):
    annotate(project, admin, {})
    client.post(url("releases", project), {"name": "v1"})
    read = Paginator.get_page
    monkeypatch.setattr(Paginator, "get_page", lambda *arguments: [read(*arguments), run_jobs()][0])
    assert "hx-get" in client.get(url("releases", project)).text


def test_analyze_runs_a_downloaded_model(client, project, admin, tenioha, tmp_path):
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("読者"))
    tenioha("retrain", "Test")
    client.post(url("pin_version", project, 1))
    run_jobs()
    download = b"".join(client.get(url("download_model", project, 1)).streaming_content)
    zipfile.ZipFile(io.BytesIO(download)).extractall(tmp_path)
    (tmp_path / "in.knp").write_text(demo(2).removeprefix(demo(1)))
    tenioha("analyze", tmp_path / "in.knp", "--out", tmp_path / "out", "--model", tmp_path / "test-v1")
    (analysed,) = read_knp((tmp_path / "out/in.knp").read_text())
    proposed = proposed_slots(state(project, "demo-02").proposals)
    assert proposed
    assert {key: analysed.slots.get(key) for key in proposed} == proposed
