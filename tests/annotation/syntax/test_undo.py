"""Undoing a syntax edit after judgements were made, and undone, on the edited syntax."""

import uuid

import pytest

from annotation.corpus.rendering import Form, render
from annotation.errors import DocumentLockedError, IdempotencyKeyReusedError
from annotation.models import Document
from annotation.review.judging import Shown
from annotation.syntax.editing import edit_syntax
from pas_core.editing.carrying import Keep
from pas_core.knp.marks import Rels
from pas_core.slots import Target
from tests.editing import KNP, boundary
from tests.support import document, import_text, set_slot, state, undo_slot
from tests.team import exophor

pytestmark = pytest.mark.slow

# 太郎が|銀貨|投げる。 落ちた
SPLIT, JOIN, UNDO = boundary(2, "phrase"), boundary(5, "morpheme"), None
AUTHOR, READER, TARO, COIN = exophor("著者"), exophor("読者"), (Target(0, "太郎"),), (Target(1, "銀貨"),)


@pytest.fixture(autouse=True)
def import_document(project):
    import_text(project, KNP, rels=Rels.IGNORE)


@pytest.fixture(params=["cancel", "restate"])
def judge_and_undo(request, project, annotator):
    """The workbench cancels a judgement. An API client, or a page of release 0.2, writes the earlier value again."""

    def judge_and_undo(phrase, relation, targets):
        previous = state(project, "toss").own_line(annotator).get((phrase, relation))
        set_slot(project, annotator, "toss", phrase, relation, targets)
        if request.param == "cancel":
            undo_slot(project, annotator, "toss", phrase, relation)
        else:
            set_slot(project, annotator, "toss", phrase, relation, previous and previous.targets)

    return judge_and_undo


def apply_edit(project, user, edit, choices=None, key=None, **options):
    stored = document(project, "toss")
    edit_syntax(stored, user, edit, stored.syntax_revision, key or uuid.uuid4().hex, choices or {}, **options)


def confirm_slot(project, user, phrase, relation, targets):
    set_slot(project, user, "toss", phrase, relation, targets, Shown(targets, 0.9, "starter"))


def export_document(project):
    current = state(project, "toss")
    return render(project, current, Form.PARTIAL, current.document.batch, None)


def test_restores_a_link_that_the_join_removed(project, annotator, judge_and_undo):
    confirm_slot(project, annotator, 2, "ヲ", COIN)
    expected = export_document(project)
    apply_edit(project, annotator, JOIN)
    judge_and_undo(1, "ヲ", READER)
    apply_edit(project, annotator, UNDO)
    assert export_document(project) == expected


def test_restores_both_values_that_the_join_merged(project, annotator, judge_and_undo):
    confirm_slot(project, annotator, 1, "ノ", TARO)
    confirm_slot(project, annotator, 2, "ノ", AUTHOR)
    expected = export_document(project)
    apply_edit(project, annotator, JOIN, {"ノ": Keep.BOTH})
    judge_and_undo(1, "ノ", READER)
    apply_edit(project, annotator, UNDO)
    assert export_document(project) == expected


@pytest.mark.parametrize("phrase", [0, 1])
def test_keeps_a_slot_confirmed_through_a_split(project, annotator, judge_and_undo, phrase):
    confirm_slot(project, annotator, 0, "ノ", AUTHOR)
    expected = export_document(project)
    apply_edit(project, annotator, SPLIT)
    judge_and_undo(phrase, "ノ", READER)
    apply_edit(project, annotator, UNDO)
    assert export_document(project) == expected


def test_keeps_a_slot_confirmed_when_its_phrase_is_joined_to_an_empty_one(project, annotator):
    confirm_slot(project, annotator, 2, "ガ", TARO)
    confirm_slot(project, annotator, 1, "ガ", ())
    apply_edit(project, annotator, JOIN)
    assert [slot["status"] for slot in export_document(project)[1]["slots"]] == ["confirmed"]


def test_keeps_a_judgement_that_was_not_undone(project, annotator):
    confirm_slot(project, annotator, 2, "ヲ", COIN)
    apply_edit(project, annotator, JOIN)
    set_slot(project, annotator, "toss", 1, "ヲ", READER)
    apply_edit(project, annotator, UNDO)
    assert state(project, "toss").labels.slots == {(2, "ヲ"): READER}


def test_rejects_an_idempotency_key_that_another_edit_used(project, annotator):
    apply_edit(project, annotator, SPLIT, key="key")
    apply_edit(project, annotator, SPLIT, key="key")
    with pytest.raises(IdempotencyKeyReusedError):
        apply_edit(project, annotator, UNDO, key="key")
    assert document(project, "toss").syntax_revision == 1


def test_requires_unlock_in_a_finished_evaluation_document(project, annotator):
    import_text(project, KNP.replace("toss", "gold"))
    Document.objects.filter(name="gold").update(is_evaluation=True)
    with pytest.raises(DocumentLockedError):
        edit_syntax(document(project, "gold"), annotator, SPLIT, 0, "key")
    edit_syntax(document(project, "gold"), annotator, SPLIT, 0, "key", unlock=True)
    assert document(project, "gold").syntax_revision == 1
