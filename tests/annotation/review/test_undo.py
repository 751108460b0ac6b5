"""An undo cancels a row, so the earlier row applies again with its own author, status and precedence."""

import pytest

from annotation.review.finishing import reopen_document, undo_completion
from annotation.review.judging import Change, Conflict, Shown, judge
from annotation.team.reverting import plan_revert, revert_work
from pas_core.knp.marks import Rels
from pas_core.relations import NO_LAYERS
from tests.support import demo, document, import_text, set_slot, state, undo_slot
from tests.team import exophor, finish

pytestmark = pytest.mark.slow

AUTHOR, READER, SOMEONE = exophor("著者"), exophor("読者"), exophor("不特定:人")
SLOT = "demo-01", 2, "ガ"


@pytest.fixture(autouse=True)
def _import_document(project):
    import_text(project, demo(1), rels=Rels.IGNORE)


def get_effective_judgement(project):
    return state(project).standing.get(SLOT[1:])


def test_undo_restores_each_earlier_judgement_of_interleaved_users(project, admin, annotator):
    writes = [(admin, AUTHOR), (annotator, READER), (admin, SOMEONE)]
    history = [None, *(set_slot(project, user, *SLOT, targets) for user, targets in writes)]
    for user, _ in reversed(writes):
        history.pop()
        undo_slot(project, user, *SLOT)
        assert get_effective_judgement(project) == history[-1]


def test_undo_restores_the_confirmed_status_after_the_proposal_has_changed(project, admin):
    set_slot(project, admin, *SLOT, AUTHOR, Shown(AUTHOR, 0.9, "v1"))
    set_slot(project, admin, *SLOT, READER, Shown(SOMEONE, 0.9, "v2"))
    set_slot(project, admin, *SLOT, AUTHOR, Shown(SOMEONE, 0.9, "v2"), undoes=READER)
    assert get_effective_judgement(project).confirms_proposal


def test_undo_of_a_value_that_another_tab_has_replaced_stores_the_requested_value(project, admin):
    for targets in (AUTHOR, READER):
        set_slot(project, admin, *SLOT, targets)
    set_slot(project, admin, *SLOT, None, undoes=AUTHOR)
    assert get_effective_judgement(project) is None


def test_undo_does_not_restore_reverted_work(project, admin, annotator):
    set_slot(project, annotator, *SLOT, AUTHOR)
    revert_work(plan_revert(project, annotator, project.created_at, None, admin))
    set_slot(project, annotator, *SLOT, READER)
    undo_slot(project, annotator, *SLOT)
    assert get_effective_judgement(project) is None


def test_a_conflict_after_an_undo_reports_the_restored_value(project, admin):
    for targets in (AUTHOR, READER):
        set_slot(project, admin, *SLOT, targets)
    undo_slot(project, admin, *SLOT)
    with pytest.raises(Conflict) as conflict:
        judge(document(project), admin, [Change(2, "ガ", SOMEONE, revision=2)], "stale")
    assert conflict.value.latest == {(2, "ガ"): (3, AUTHOR)}


def test_undo_of_a_reopen_restores_the_finish_of_the_original_annotator(project, admin, annotator):
    finish(project, annotator)
    reopen_document(document(project), admin, "reopen", unlock=True)
    undo_completion(document(project), admin, is_finish=False, key="undo")
    assert document(project).complete == project.layers
    assert document(project).completions.effective().latest("pk").annotator == annotator


def test_a_repeated_undo_does_not_cancel_a_later_finish(project, annotator):
    completeness = []
    for _ in range(2):
        finish(project, annotator)
        undo_completion(document(project), annotator, is_finish=True, key="undo")
        completeness.append(document(project).complete)
    assert completeness == [NO_LAYERS, project.layers]


def test_undo_of_a_reopen_that_was_never_saved_keeps_the_finish(project, annotator):
    finish(project, annotator)
    undo_completion(document(project), annotator, is_finish=False, key="undo")
    assert document(project).complete == project.layers
