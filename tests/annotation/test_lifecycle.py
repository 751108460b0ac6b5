import pytest

from annotation.accounts.members import change_member
from annotation.corpus.managing import Action
from annotation.errors import ConfirmationRequiredError, DocumentLockedError
from annotation.lifecycle import Permissions, State, get_state
from annotation.models import Queue, Role, Suspect
from annotation.review.finishing import finish_document, flag_unfit, reopen_document
from annotation.review.leases import release
from annotation.review.mistakes import recount_suspects
from annotation.review.serving import serve
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.relations import Layer
from tests.support import demo, document, import_text, set_slot, state
from tests.team import annotate, change, exophor, finish, member

pytestmark = pytest.mark.slow

AUTHOR, READER = exophor("著者"), exophor("読者")


@pytest.fixture
def reviewer(project):
    import_text(project, demo(1), rels=Rels.IGNORE)
    return member(project, "reviewer", Role.REVIEWER)


def test_a_double_document_passes_through_its_states(project, admin, annotator, reviewer):
    transitions = [
        (lambda: change(project, Action.DOUBLE, "demo-01"), State.SEALED),
        (lambda: annotate(project, admin, {(2, "ガ"): AUTHOR}), State.SEALED),
        (lambda: annotate(project, annotator, {(2, "ガ"): READER}), State.DISPUTED),
        (lambda: annotate(project, reviewer, {(2, "ガ"): READER}), State.SETTLED),
        (lambda: change(project, Action.PRACTICE, "demo-01"), State.PRACTICE),
        (lambda: change(project, Action.EXCLUDE, "demo-01"), State.EXCLUDED),
        (lambda: change(project, Action.INCLUDE, "demo-01"), State.SETTLED),
    ]
    assert get_state(document(project)) is State.OPEN
    for apply_transition, expected in transitions:
        apply_transition()
        assert get_state(document(project)) is expected


def test_a_finished_document_is_locked_for_everyone_but_its_finisher_until_it_is_reopened(project, annotator, reviewer):
    finish(project, annotator)
    set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR, unlock=False)
    with pytest.raises(DocumentLockedError, match="annotator finished"):
        set_slot(project, reviewer, "demo-01", 2, "ガ", (), unlock=False)
    reopen_document(document(project), annotator, "reopen")
    set_slot(project, reviewer, "demo-01", 2, "ガ", (), unlock=False)


def test_a_document_settled_by_agreement_is_locked_for_a_reviewer_who_read_it(project, annotator, reviewer):
    change(project, Action.DOUBLE, "demo-01")
    for user in (annotator, reviewer):
        annotate(project, user, {(2, "ガ"): AUTHOR})
    with pytest.raises(DocumentLockedError):
        set_slot(project, reviewer, "demo-01", 2, "ガ", (), unlock=False)


def test_the_mistakes_queue_unlocks_a_document_for_the_duration_of_its_lease(project, annotator, reviewer):
    annotate(project, annotator, {(2, "ガ"): ()})
    Suspect.objects.create(project=project, document=document(project), phrase=2, relation="ガ", value=[], suspicion=1)
    recount_suspects([document(project).pk])
    served = serve(project, reviewer, Queue.MISTAKES).state.document
    assert Permissions(served, reviewer).lock_reason == ""
    set_slot(project, reviewer, "demo-01", 2, "ガ", AUTHOR, unlock=False)
    release(document(project), reviewer)
    with pytest.raises(DocumentLockedError):
        set_slot(project, reviewer, "demo-01", 2, "ガ", READER, unlock=False)


def test_a_deactivated_member_cannot_write(project, admin, annotator, reviewer):
    change(project, Action.DOUBLE, "demo-01")
    change_member(annotator.memberships.get(), admin, is_active=False)
    with pytest.raises(InputError, match="no longer in this project"):
        set_slot(project, annotator, "demo-01", 2, "ガ", AUTHOR)
    assert not document(project).readings.exists()


def test_only_readers_and_reviewers_flag_a_sealed_document_that_has_both_readers(project, admin, annotator, reviewer):
    change(project, Action.DOUBLE, "demo-01")
    change(project, Action.ASSIGN, "demo-01", people=[admin, annotator])
    with pytest.raises(InputError, match="Two other people"):
        flag_unfit(document(project), member(project, "bystander"), "spam")
    flag_unfit(document(project), annotator, "spam")
    flag_unfit(document(project), reviewer, "", unlock=True)
    assert document(project).unfit_reason == ""


def add_noun_layer(project):
    project.layer_flags = (Layer.CORE | Layer.NOUNS).value
    project.save()


def test_a_finished_layer_stays_locked_after_another_layer_is_added(project, annotator, reviewer):
    annotate(project, annotator, {(2, "ガ"): AUTHOR})
    add_noun_layer(project)
    assert get_state(document(project)) is State.OPEN
    set_slot(project, reviewer, "demo-01", 1, "ノ", READER, unlock=False)
    set_slot(project, reviewer, "demo-01", 2, "ガ", AUTHOR, unlock=False)  # confirming a row repeats its values
    with pytest.raises(DocumentLockedError, match="annotator finished"):
        set_slot(project, reviewer, "demo-01", 2, "ガ", (), unlock=False)
    with pytest.raises(DocumentLockedError):
        reopen_document(document(project), reviewer, "reopen")
    set_slot(project, reviewer, "demo-01", 2, "ガ", (), unlock=True)


def test_finishing_a_blind_audit_needs_a_judgement_in_the_layers_that_it_finishes(project, annotator, reviewer):
    project.documents.update(is_evaluation=True, is_blind=True)
    set_slot(project, annotator, "demo-01", 1, "デ", ())
    with pytest.raises(InputError, match="judge something"):
        finish_document(document(project), annotator, Layer.CORE, "first")
    annotate(project, annotator, {(2, "ガ"): AUTHOR})
    add_noun_layer(project)
    with pytest.raises(InputError, match="judge something"):
        finish_document(document(project), annotator, project.layers, "second")
    set_slot(project, annotator, "demo-01", 1, "ノ", ())
    finish_document(document(project), annotator, project.layers, "third")


def test_finishing_needs_a_confirmation_while_proposals_are_pending(project, annotator, reviewer):
    set_slot(project, annotator, "demo-01", 0, "ガ", ())
    with pytest.raises(ConfirmationRequiredError, match="no proposals yet"):
        finish_document(document(project), annotator, Layer.CORE, "finish")
    for phrase in state(project).predicate_candidates:
        set_slot(project, annotator, "demo-01", phrase, "ガ", AUTHOR)
    finish_document(document(project), annotator, Layer.CORE, "finish")
    assert get_state(document(project)) is State.FINISHED


@pytest.mark.parametrize("reason", ["", "copyright"])
def test_replacing_another_users_unfit_flag_needs_an_unlock(project, annotator, reviewer, reason):
    flag_unfit(document(project), annotator, "spam")
    with pytest.raises(DocumentLockedError, match="Someone else flagged"):
        flag_unfit(document(project), reviewer, reason)
    flag_unfit(document(project), reviewer, reason, unlock=True)
    assert document(project).unfit_reason == reason


def test_a_reader_cannot_replace_the_hidden_unfit_flag_of_the_other(project, annotator, reviewer):
    change(project, Action.DOUBLE, "demo-01")
    flag_unfit(document(project), reviewer, "personal data")
    with pytest.raises(InputError, match="only a reviewer"):
        flag_unfit(document(project), annotator, "typo", unlock=True)
    assert document(project).unfit_reason == "personal data"
