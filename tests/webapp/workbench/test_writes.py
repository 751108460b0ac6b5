import json
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from annotation.corpus.managing import Action
from annotation.models import Comment, Document, Judgement
from pas_core.knp.marks import Rels
from pas_core.proposals import Proposal
from pas_core.slots import Target
from tests.support import document, import_text, set_proposals, state
from tests.team import annotate, change, exophor
from webapp.workbench.writes import get_outbox_owner

pytestmark = pytest.mark.slow


@pytest.fixture
def send(client, project, annotator):
    def send(*writes, by=client, owner=annotator):
        body = {
            "owner": get_outbox_owner(owner),
            "writes": [{"document": document(project).pk, **write} for write in writes],
        }
        return by.post(reverse("writes"), body, content_type="application/json")

    return send


def judging(key, text="読者", **fields):
    change = {"phrase": 2, "relation": "ガ", "revision": 0, "targets": [{"text": text}], **fields}
    return {"kind": "judge", "key": key, "changes": [change]}


def test_a_batch_that_is_sent_twice_is_saved_once(send, project):
    comment = {"kind": "comment", "key": "c", "phrase": 2, "relation": "ガ", "text": "本当？"}
    for _ in range(2):
        assert send(judging("a"), judging("b", "著者", revision=1), comment).json() == {"saved": 3}
    assert (Judgement.objects.count(), Comment.objects.count()) == (2, 1)
    assert state(project).labels.slots == {(2, "ガ"): (Target(None, "著者"),)}


def test_a_stale_write_stops_the_batch_and_gets_the_saved_version(send):
    answer = send(judging("a"), judging("b", "著者"), judging("c", phrase=6))
    (conflict,) = answer.json()["conflicts"]
    assert (answer.status_code, answer.json()["saved"], Judgement.objects.count()) == (409, 1, 1)
    assert (conflict["revision"], conflict["targets"][0]["text"]) == (1, "読者")


@pytest.mark.parametrize(
    "write",
    [
        {"kind": "guess", "key": "a"},
        {"kind": "judge", "key": "a", "changes": [7]},
        {"kind": "finish", "key": "a", "layers": 0},
        judging("a key with spaces"),
        judging("a", ""),
        judging("a", "\ud800"),
        judging("a", phrase=99),
        judging("a", phrase=True),
        judging("a", revision=-1),
        judging("a", relation='ガ"'),
        judging("a", targets=[{"text": "本", "phrase": 99}]),
        judging("a", targets=[{"text": "本", "mode": "XOR"}]),
        judging("a", shown={"targets": [], "confidence": 2, "model": "starter"}),
    ],
)
def test_a_malformed_write_is_refused_with_a_reason(send, write):
    answer = send(write)
    assert (answer.status_code, answer.json()["saved"]) == (400, 0)
    assert answer.json()["error"]
    assert not Judgement.objects.exists()


def test_work_left_in_a_browser_is_not_saved_under_the_next_login(send, admin, signed_in):
    assert send(judging("a"), by=signed_in(admin)).status_code == 401
    assert not Judgement.objects.exists()


def test_an_outsider_can_neither_write_nor_read(send, project, signed_in):
    outsider = User.objects.create_user("outsider")
    client, pk = signed_in(outsider), document(project).pk
    assert send(judging("a"), by=client, owner=outsider).status_code == 404
    for name in ("sheet", "notes", "precedents", "finishing_advice", "awaited_proposals"):
        assert client.get(reverse(name), {"document": pk, "phrase": 2}).status_code == 404
    assert client.get(reverse("document", args=[pk])).status_code == 404


@pytest.mark.parametrize("situation", ["open", "evaluation", "finished", "assigned"])
def test_the_outbox_of_a_0_2_page_is_accepted_and_can_be_resent(send, project, admin, situation):
    """Its finishes name coreference, which the project no longer has, and leave a confident proposal unjudged."""
    set_proposals(project, "demo-01", {(2, "ヲ"): Proposal(exophor("著者"), 0.9)})
    Document.objects.update(is_evaluation=situation == "evaluation")
    if situation == "assigned":
        change(project, Action.ASSIGN, "demo-01", people=[admin])
    elif situation != "open":
        annotate(project, admin, {(2, "ガ"): ()})
    outbox = json.loads(Path(__file__).with_name("outbox-0.2.json").read_text("utf-8"))
    writes = [write | {"document": document(project).pk} for write in outbox]
    for _ in range(2):
        assert send(*writes).json() == {"saved": len(writes)}
        assert state(project).labels.slots == {(2, "ガ"): (Target(0, "友達"),), (2, "ガ２"): ()}
        assert (document(project).complete, document(project).progress) == (project.layers, "complete")


def test_a_write_to_a_locked_document_needs_unlock(send, project, admin):
    annotate(project, admin, {(2, "ガ"): exophor("著者")})
    response = send(judging("a") | {"unlock": False})
    assert (response.status_code, response.json()["saved"], response.json()["code"]) == (409, 0, "locked")
    assert send(judging("a") | {"unlock": True}).json() == {"saved": 1}


@pytest.mark.parametrize(
    ("fields", "expected_status"),
    [({"model": "starter"}, 409), ({"model": "starter", "discardProposals": True}, 200), ({"model": None}, 200)],
)
def test_a_finish_needs_confirmation_for_the_proposals_that_the_page_showed(send, project, fields, expected_status):
    set_proposals(project, "demo-01", {(2, "ヲ"): Proposal(exophor("著者"), 0.9)})
    write = {"kind": "finish", "key": "b", "layers": project.layer_flags, "unlock": False, **fields}
    assert send(judging("a"), write).status_code == expected_status


def test_an_imported_target_with_an_unknown_mode_can_be_confirmed(send, project):
    knp = (
        "# S-ID:odd-1\n* -1D\n"
        '+ -1D <rel type="ガ" mode="XOR" target="著者"/>\n'
        "寝る ねる 寝る 動詞 2 * 0 母音動詞 1 基本形 2\nEOS\n"
    )
    import_text(project, knp, "odd.knp", rels=Rels.PARTIAL)
    write = judging("a", phrase=0, targets=[{"text": "著者", "mode": "XOR"}])
    assert send(write | {"document": document(project, "odd").pk}).json() == {"saved": 1}
    assert Judgement.objects.get().targets == (Target(None, "著者", "XOR"),)


def test_an_invalid_write_names_its_field_and_the_writes_before_it_are_saved(send):
    response = send(judging("a"), judging("b", phrase="first"), judging("c", phrase=6))
    assert response.json() == {"saved": 1, "error": "changes[0].phrase: A valid integer is required."}
    assert Judgement.objects.count() == 1
