"""The API enforces the same rules as the pages."""

import pytest

from annotation.corpus.managing import Action
from annotation.models import Comment, Completion, Document, Judgement, Role
from annotation.team.comments import add_comment
from pas_core.knp.marks import Rels
from pas_core.proposals import Proposal
from pas_core.relations import Layer
from pas_core.slots import Target
from tests.support import demo, document, import_text, set_proposals, set_slot, state
from tests.team import annotate, change, exophor, member

pytestmark = pytest.mark.slow

AUTHOR, READER, APPLE = exophor("著者"), exophor("読者"), (Target(1, "りんご"),)
CHANGE = {"phrase": 2, "relation": "ニ", "targets": [{"text": "読者"}]}
WRITES = {
    "judge/": {"key": "key", "changes": [CHANGE]},
    "finish/": {"key": "key", "discard_proposals": True},
    "reopen/": {"key": "key"},
    "unfit/": {"reason": "spam"},
    "syntax/edit/": {"key": "key", "revision": 0, "edit": {"kind": "boundary", "at": 1, "value": "morpheme"}},
}


@pytest.fixture
def request_api(project, signed_in):
    """`{document}` in the path is the URL of the project's only document."""
    import_text(project, demo(1), rels=Rels.IGNORE)

    def request_api(user, method, path, body=None):
        url = f"/api/v1/projects/{project.pk}/" + path.format(document=f"documents/{document(project).pk}")
        response = getattr(signed_in(user), method)(url, body, content_type="application/json")
        return response.status_code, response.json() if response.content else None

    return request_api


@pytest.mark.parametrize("is_blind_audit", [True, False])
def test_an_untouched_document_without_visible_proposals_cannot_be_finished(
    request_api, project, annotator, is_blind_audit
):
    if is_blind_audit:
        Document.objects.update(is_evaluation=True, is_blind=True)
        set_proposals(project, "demo-01", {(2, "ヲ"): Proposal(APPLE, 0.9)})
    status, body = request_api(annotator, "post", "{document}/finish/", {"key": "key", "discard_proposals": True})
    assert (status, Completion.objects.count()) == (400, 0)
    assert "judge something" in body["detail"]
    set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR)
    assert request_api(annotator, "post", "{document}/finish/", WRITES["finish/"])[0] == 200


def test_a_blind_audit_needs_a_judgement_even_if_it_has_imported_labels(request_api, project, annotator):
    import_text(project, demo(2).removeprefix(demo(1)), "partial.knp", rels=Rels.PARTIAL)
    Document.objects.update(is_evaluation=True, is_blind=True)
    path = f"documents/{document(project, 'demo-02').pk}/finish/"
    assert request_api(annotator, "post", path, {"key": "key"})[0] == 400


def test_a_finish_cannot_name_a_layer_that_the_project_lacks(request_api, project, annotator):
    set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR)
    status, body = request_api(annotator, "post", "{document}/finish/", {"key": "k", "layers": ["core", "coreference"]})
    assert (status, body["detail"]) == (400, "The project does not have these layers: coreference.")


def test_finishing_discards_confident_proposals_only_with_confirmation(request_api, project, annotator):
    set_proposals(project, "demo-01", {(2, "ヲ"): Proposal(APPLE, 0.9), (2, "ニ"): Proposal(AUTHOR, 0.3)})
    status, body = request_api(annotator, "post", "{document}/finish/", {"key": "key"})
    assert (status, body["code"], state(project).labels.get(2, "ヲ")) == (409, "confirmation_required", None)
    assert "judged: 1." in body["detail"]
    assert request_api(annotator, "post", "{document}/finish/", {"key": "key", "discard_proposals": True})[0] == 200
    assert state(project).labels.get(2, "ヲ") == ()


def test_a_slot_emptied_by_finishing_gets_the_advice_of_a_slot_judged_empty(request_api, project, annotator):
    def get_rules(query=None):
        results = request_api(annotator, "get", "{document}/advice/", query)[1]["results"]
        return [item["rule"] for item in results if (item["phrase"], item["relation"]) == (2, "ヲ")]

    set_slot(project, annotator, "demo-01", 2, "ニ", AUTHOR)
    assert (get_rules(), get_rules({"finishing": True})) == ([], ["missing-argument"])
    request_api(annotator, "post", "{document}/finish/", WRITES["finish/"])
    assert (get_rules(), get_rules({"finishing": True})) == (["missing-argument"], [])


@pytest.mark.parametrize("endpoint", WRITES)
@pytest.mark.parametrize("lock", ["evaluation", "finished", "assigned"])
def test_a_locked_document_changes_only_with_unlock(request_api, project, admin, annotator, lock, endpoint):
    set_slot(project, admin, "demo-01", 2, "ガ", AUTHOR)
    if lock == "assigned":
        change(project, Action.ASSIGN, "demo-01", people=[admin])
    else:
        Document.objects.update(is_evaluation=lock == "evaluation")
        annotate(project, annotator if lock == "evaluation" else admin, {})
    before = request_api(annotator, "get", "{document}/")[1], list(Document.objects.values())
    assert lock in before[0]["locked"]
    status, body = request_api(annotator, "post", f"{{document}}/{endpoint}", WRITES[endpoint])
    assert (status, body["code"]) == (409, "locked")
    assert (request_api(annotator, "get", "{document}/")[1], list(Document.objects.values())) == before
    assert request_api(annotator, "post", f"{{document}}/{endpoint}", WRITES[endpoint] | {"unlock": True})[0] < 300
    assert list(Document.objects.values()) != before[1]


def test_a_layer_that_reopens_documents_needs_confirmation(request_api, project, admin):
    annotate(project, admin, {(2, "ガ"): AUTHOR})
    settings = {"layers": ["core", "coreference"]}
    status, body = request_api(admin, "patch", "", settings)
    assert (status, body["code"], document(project).layer_flags) == (409, "confirmation_required", Layer.CORE.value)
    assert request_api(admin, "patch", "", settings | {"reopen": True})[1]["layers"] == settings["layers"]


def test_an_annotator_cannot_flag_an_adjudicated_document(request_api, project, admin, annotator):
    change(project, Action.DOUBLE, "demo-01")
    for user, targets in ((annotator, AUTHOR), (member(project, "second"), READER), (admin, READER)):
        annotate(project, user, {(2, "ガ"): targets})
    status, body = request_api(annotator, "post", "{document}/unfit/", {"reason": "spam", "unlock": True})
    assert (status, document(project).progress) == (400, "complete")
    assert "only a reviewer" in body["detail"]


def test_the_unfit_reason_of_a_sealed_document_is_listed_only_for_its_author(request_api, project, admin, annotator):
    change(project, Action.DOUBLE, "demo-01")
    request_api(annotator, "post", "{document}/unfit/", {"reason": "ガ is 著者"})
    reasons = [request_api(user, "get", "documents/")[1]["results"][0]["unfit_reason"] for user in (annotator, admin)]
    assert reasons == ["ガ is 著者", "The reason is hidden during double annotation."]


@pytest.mark.parametrize(
    "changes",
    [
        [CHANGE | {"targets": []}],
        [CHANGE | {"relation": "ヲ"}],
        [CHANGE | {"phrase": 6}],
        [CHANGE, CHANGE | {"phrase": 6}],
    ],
)
def test_a_key_that_is_reused_with_other_changes_is_a_conflict(request_api, annotator, changes):
    assert request_api(annotator, "post", "{document}/judge/", WRITES["judge/"])[0] == 201
    status, body = request_api(annotator, "post", "{document}/judge/", {"key": "key", "changes": changes})
    assert (status, body["code"], Judgement.objects.count()) == (409, "key_reused", 1)


def test_the_key_of_a_finish_cannot_be_reused_to_reopen(request_api, project, annotator):
    set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR)
    endpoints = "finish/", "finish/", "reopen/"
    statuses = [request_api(annotator, "post", f"{{document}}/{path}", WRITES[path])[0] for path in endpoints]
    assert statuses == [200, 200, 409]


def test_the_key_of_a_comment_cannot_be_reused_for_another_text(request_api, project, annotator):
    comment = {"document": document(project).pk, "phrase": 2, "relation": "ガ", "key": "key"}
    statuses = [request_api(annotator, "post", "comments/", comment | {"text": text})[0] for text in ("a", "a", "b")]
    assert (statuses, Comment.objects.get().text) == ([201, 201, 409], "a")


def test_another_reviewers_answer_is_replaced_only_by_naming_it(request_api, project, admin, annotator):
    reviewer = member(project, "reviewer", Role.REVIEWER)
    question = add_comment(document(project), annotator, (2, "ガ"), "誰？", "key", is_question=True)
    path = f"comments/{question.pk}/answer/"
    for text in ("友達", "著者"):
        assert request_api(admin, "post", path, {"answer": text})[0] == 200
    for body in ({"answer": "読者"}, {"answer": "読者", "replaces": "友達"}):
        assert request_api(reviewer, "post", path, body)[0] == 409
    assert Comment.objects.get().answer == "著者"
    assert request_api(reviewer, "post", path, {"answer": "読者", "replaces": "著者"})[1]["answered_by"] == "reviewer"
