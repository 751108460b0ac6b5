import pytest

from annotation.errors import IdempotencyKeyReusedError
from annotation.models import Comment, Judgement
from annotation.review.judging import Change, judge
from annotation.syntax.editing import edit_syntax
from annotation.team.comments import add_comment
from pas_core.editing.edits import Edit, Kind
from pas_core.knp.marks import Rels
from pas_core.slots import Target
from tests.support import demo, document, import_text, state
from tests.team import exophor

AUTHOR, READER = exophor("著者"), exophor("読者")


@pytest.fixture(autouse=True)
def _import_document(project):
    import_text(project, demo(1), rels=Rels.IGNORE)


@pytest.mark.parametrize("syntax", [None, 0])
def test_a_write_that_is_repeated_after_a_syntax_edit_is_recognized(project, admin, syntax):
    def send_writes():
        judge(document(project), admin, [Change(2, "ヲ", (Target(1, "りんご"),))], "key", syntax=syntax)
        add_comment(document(project), admin, (2, "ヲ"), "本当？", "key", syntax=syntax)

    send_writes()
    edit_syntax(document(project), admin, Edit(Kind.BOUNDARY, 1, 0, "phrase"), 0, "split")
    send_writes()
    assert (Judgement.objects.get().phrase, Comment.objects.get().phrase) == (3, 3)


def test_a_repeated_undo_is_recognized_although_it_stored_another_value(project, admin, annotator):
    judge(document(project), admin, [Change(2, "ガ", AUTHOR)], "first")
    judge(document(project), admin, [Change(2, "ガ", READER, 1)], "second")
    for _ in range(2):
        judge(document(project), admin, [Change(2, "ガ", None, 2, undoes=READER)], "undo")
    assert (Judgement.objects.count(), state(project).labels.get(2, "ガ")) == (3, AUTHOR)


def test_a_key_that_is_reused_for_the_same_value_at_a_later_revision_is_rejected(project, admin):
    judge(document(project), admin, [Change(2, "ガ", AUTHOR)], "first")
    judge(document(project), admin, [Change(2, "ガ", READER, 1)], "second")
    with pytest.raises(IdempotencyKeyReusedError):
        judge(document(project), admin, [Change(2, "ガ", AUTHOR, 2)], "first")
