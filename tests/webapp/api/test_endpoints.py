import pytest
from django.contrib.auth.models import User
from django.test import Client

from annotation.accounts.members import switch_account
from annotation.accounts.tokens import create_token
from annotation.corpus.managing import Action
from annotation.models import ApiToken, Document, Project, Role
from annotation.refreshing import enqueue_due_results
from pas_core.knp.marks import Rels
from tests.editing import KNP
from tests.support import demo, document, import_text, run_jobs, state
from tests.team import change, exophor, member

pytestmark = pytest.mark.slow


@pytest.fixture
def api(project):
    import_text(project, demo(3), rels=Rels.IGNORE)

    def call(user, method, path, body=None, status=200):
        client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {create_token(user, 'test')[1]}"})
        address = f"/api/v1/projects/{project.pk}/{path}"
        response = getattr(client, method)(address, body, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    return call


def judging(key, text, **fields):
    return {"key": key, "changes": [{"phrase": 2, "relation": "ガ", "targets": [{"text": text}]}], **fields}


def test_a_token_is_kept_as_a_hash_and_stops_when_it_is_revoked_or_its_account_is_off(admin, annotator, tenioha):
    def me(secret):
        return Client().get("/api/v1/accounts/me/", headers={"Authorization": f"Bearer {secret}"}).status_code

    first, second = (tenioha("create_token", "annotator").strip() for _ in range(2))
    assert first.removeprefix("tenioha_") not in repr(list(ApiToken.objects.values()))
    assert [me(first), me(first[:-1]), me(ApiToken.objects.first().token_hash)] == [200, 401, 401]
    Client().delete(
        f"/api/v1/tokens/{ApiToken.objects.earliest('pk').pk}/", headers={"Authorization": f"Bearer {second}"}
    )
    assert [me(first), me(second)] == [401, 200]
    switch_account(annotator, admin, is_active=False)
    assert me(second) == 401


def test_a_session_needs_the_csrf_token(project, admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    assert client.post(f"/api/v1/projects/{project.pk}/models/retrain/").status_code == 403


def test_a_write_is_done_once_and_a_stale_one_is_told_the_latest(api, project, annotator):
    path = f"documents/{document(project).pk}/judge/"
    assert api(annotator, "post", path, judging("a", "読者"), 201) == api(
        annotator, "post", path, judging("a", "読者"), 201
    )
    (conflict,) = api(annotator, "post", path, judging("b", "著者"), 409)["conflicts"]
    assert (conflict["revision"], conflict["targets"][0]["text"]) == (1, "読者")
    assert state(project).labels.slots == {(2, "ガ"): exophor("読者")}


def test_an_error_names_the_field(api, project, annotator):
    body = {"key": "a", "changes": [{"phrase": 2, "relation": "ガ", "targets": [{"text": "本", "mode": "XOR"}]}]}
    detail = api(annotator, "post", f"documents/{document(project).pk}/judge/", body, 400)["detail"]
    assert detail == 'changes[0].targets[0].mode: "XOR" is not a valid choice.'


def test_an_address_without_its_slash_is_refused_and_not_redirected(api, admin):
    assert "ends with a slash" in api(admin, "post", "models/retrain", status=404)["detail"]


def test_lists_are_paged_and_filtered(api, project, admin, annotator):
    first = api(annotator, "get", "documents/?page_size=2")
    assert (first["count"], [each["name"] for each in first["results"]]) == (3, ["demo-01", "demo-02"])
    assert "page=2" in first["next"]
    assigning = {"action": "assign", "matching": {"name": "03"}, "people": ["annotator"]}
    assert api(admin, "post", "documents/change/", assigning) == {"changed": 1, "passed_over": 0}
    assert [each["name"] for each in api(annotator, "get", "documents/?assignee=annotator")["results"]] == ["demo-03"]
    assert [each["username"] for each in api(admin, "get", "members/?role=admin")["results"]] == ["admin"]
    assert "show" in api(annotator, "get", "documents/?show=everything", status=400)["detail"]


def test_settings_change_one_at_a_time_and_are_checked_as_on_the_page(api, project, admin):
    assert api(admin, "patch", "", {"layers": ["core", "cases"], "own_relations": ["ヲモッテ"]})["name"] == "Test"
    assert api(admin, "patch", "", {"double_share": 100})["layers"] == ["core", "cases"]
    assert Document.objects.filter(stage="sealed").count() == 3
    assert "printable" in api(admin, "patch", "", {"name": "two\nlines"}, 400)["detail"]
    assert "own_relations: Switch on the layer" in api(admin, "patch", "", {"layers": ["core"]}, 400)["detail"]


def test_a_project_keeps_its_own_name_and_system_and_cannot_take_those_of_another(api, admin):
    Project.objects.create(name="Other")
    assert api(admin, "patch", "", {"name": "Test", "system": ""})["name"] == "Test"
    assert "already exists" in api(admin, "patch", "", {"name": "Other"}, 400)["detail"]
    assert "keeps the system" in api(admin, "patch", "", {"system": "neural"}, 400)["detail"]
    assert "no quote" in api(admin, "patch", "", {"own_relations": ["<ヲ>"]}, 400)["detail"]


def test_a_purge_only_says_what_would_go_until_it_is_confirmed(api, project, admin):
    chosen = {"documents": [document(project).pk]}
    assert (api(admin, "post", "documents/purge/", chosen)["documents"], Document.objects.count()) == (["demo-01"], 3)
    assert api(admin, "post", "documents/purge/", chosen | {"confirm": True})["is_done"]
    assert Document.objects.count() == 2
    api(admin, "post", "documents/purge/", {"confirm": True}, 400)


def test_double_annotation_adjudication_and_agreement(api, project, annotator):
    change(project, Action.DOUBLE, "demo-01")
    path, reviewer = f"documents/{document(project).pk}", member(project, "reviewer-1", Role.REVIEWER)
    for user, text in ((annotator, "著者"), (User.objects.get(username="admin"), "読者")):
        api(user, "post", f"{path}/judge/", judging("a", text), 201)
        api(user, "post", f"{path}/finish/", {"key": "b", "discard_proposals": True})
    api(annotator, "post", "queue/next/", {"queue": "adjudication"}, 403)
    served = api(reviewer, "post", "queue/next/", {"queue": "adjudication"})["document"]
    (slot,) = served["slots"]
    assert (slot["status"], [side["by"] for side in slot["sides"]]) == ("disputed", ["annotator", "admin"])
    api(reviewer, "post", f"{path}/judge/", judging("a", "読者", line=served["line"]), 201)
    assert api(reviewer, "post", f"{path}/finish/", {"key": "b", "line": served["line"]})["complete"] == ["core"]
    assert [each["line"] for each in api(annotator, "get", f"{path}/history/")["results"]] == [
        "own",
        "own",
        "adjudication",
    ]
    assert api(reviewer, "get", "dashboard/agreement/") == {"state": "queued", "rows": []}
    enqueue_due_results()
    run_jobs()
    agreement = api(reviewer, "get", "dashboard/agreement/")
    assert (agreement["state"], agreement["rows"][0]["f1"]) == ("done", 0)


def test_a_script_edits_the_syntax_is_asked_about_collisions_and_undoes(api, project, admin):
    import_text(project, KNP, "toss.knp")
    path = f"documents/{document(project, 'toss').pk}/"
    read = api(admin, "get", f"{path}syntax/")
    assert (read["text"], read["entities"]) == (
        "太郎が銀貨投げる。\n落ちた\n",
        [{"start": 0, "end": 2, "category": "PERSON"}],
    )
    at = next(word["start"] for word in read["words"] if word["surface"] == "投げる")
    join = {"key": "join", "revision": 0, "edit": {"kind": "boundary", "at": at, "value": "morpheme"}}

    asked = api(admin, "post", f"{path}syntax/edit/", join, 409)["collisions"]
    assert sorted((each["relation"], len(each["values"])) for each in asked) == [("ガ", 2), ("ヲ", 1)]
    assert api(admin, "post", f"{path}syntax/edit/", {**join, "choices": {"ガ": "first"}})["revision"] == 1
    assert api(admin, "post", f"{path}syntax/edit/", {**join, "key": "stale"}, 409)["collisions"] == []
    (late,) = api(admin, "post", f"{path}judge/", judging("late", "読者", syntax=0), 201)["judgements"]
    assert late["phrase"] == 1
    assert (
        api(admin, "post", f"{path}syntax/edit/", {"key": "undo", "revision": 1, "edit": None})["words"]
        == read["words"]
    )
