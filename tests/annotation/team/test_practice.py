import pytest

from annotation.corpus.exporting import documents_in
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.learning.retraining import training_documents
from annotation.models import Queue
from annotation.review.serving import serve
from annotation.team.practice import attempts_seen_by, differences_of
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from pas_core.errors import InputError
from pas_core.slots import Target
from tests.support import demo, document, import_text, run_jobs, set_slot, state
from tests.team import annotate, change, exophor, finish

APPLE = (Target(1, "りんご"),)


@pytest.fixture
def practised(project, annotator):
    """Of the seven known arguments, one is given, one by another mention, and one wrongly."""
    import_text(project, demo(2))
    change(project, Action.PRACTICE, "demo-01")
    assert serve(project, annotator, Queue.PRACTICE).state.document.name == "demo-01"
    annotate(project, annotator, {(2, "ヲ"): APPLE, (9, "ヲ"): APPLE, (2, "ガ"): exophor("読者")})
    return document(project).attempts.get()


def test_an_attempt_is_scored_and_shows_where_it_differs(project, annotator, practised):
    found = {(each.phrase.index, each.relation): (each.given, each.known) for each in differences_of(practised)}
    assert list(found) == [(2, "ガ"), (2, "ニ"), (6, "ガ"), (7, "ガ"), (9, "ガ")]
    assert found[2, "ガ"] == (exophor("読者"), (Target(0, "友達"),))
    assert practised.f1 == 100 * 2 * 2 / (3 + 7)
    assert serve(project, annotator, Queue.PRACTICE) is None
    with pytest.raises(InputError, match="finished this practice document"):
        set_slot(project, annotator, "demo-01", 2, "ガ", ())


def test_practice_never_reaches_the_corpus_even_when_the_document_goes_back(project, practised):
    assert document(project) not in documents_in(project, Form.PARTIAL)
    assert document(project).pk not in training_documents(project)
    assert not project.activity.exists()
    change(project, Action.INCLUDE, "demo-01")
    assert state(project).labels.slots == state(project).parsed.slots


def test_only_a_complete_document_can_be_practised_on(project, team):
    assert change(project, Action.PRACTICE, "demo-01") == 0


def test_undoing_an_import_keeps_a_document_that_was_practised_on(project, practised):
    assert undo_import(project.imports.get()) == (1, 1)


def get_scores(project, user):
    return [attempt.f1 for attempt in attempts_seen_by(user, project)]


def test_a_corrected_answer_changes_the_earlier_scores(project, admin, annotator, practised):
    change(project, Action.INCLUDE, "demo-01")
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("読者"))
    change(project, Action.PRACTICE, "demo-01")
    assert get_scores(project, annotator) == [100 * 2 * 3 / (3 + 7)]


def test_a_document_whose_answers_are_reverted_is_neither_served_nor_scored_until_the_undo(project, admin, team):
    author, learner, latecomer = team
    annotate(project, author, {(2, "ヲ"): APPLE, (2, "ガ"): exophor("著者")})
    change(project, Action.PRACTICE, "demo-01")
    annotate(project, learner, {(2, "ヲ"): APPLE, (2, "ガ"): exophor("読者")})
    set_slot(project, latecomer, "demo-01", 2, "ヲ", ())
    revert_work(revert := plan_revert(project, author, project.created_at, None, admin))
    run_jobs()
    assert serve(project, latecomer, Queue.PRACTICE) is None
    with pytest.raises(InputError, match="known answers of this practice document are incomplete"):
        finish(project, latecomer)
    assert get_scores(project, admin) == []
    undo_revert(revert, admin)
    run_jobs()
    finish(project, latecomer)
    assert sorted(get_scores(project, admin)) == [0, 50]


def test_reverting_a_correction_of_the_answers_changes_the_scores(project, admin, annotator):
    import_text(project, demo(1))
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("読者"))
    change(project, Action.PRACTICE, "demo-01")
    annotate(project, annotator, {(2, "ガ"): exophor("読者")})
    assert get_scores(project, annotator) == [100 * 2 * 1 / (1 + 7)]
    revert_work(plan_revert(project, admin, project.created_at, None, admin))
    run_jobs()
    assert get_scores(project, annotator) == [0]
