import pytest

from annotation.models import Job, Judgement
from annotation.review.finishing import finish_document, reopen_document
from annotation.review.judging import Change, Conflict, Shown, judge
from annotation.team.comments import add_comment
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.relations import Layer
from pas_core.slots import Target
from tests.knp_samples import CAT, sentence
from tests.support import at_once, document, import_text, set_slot, state

pytestmark = pytest.mark.slow

AUTHOR, READER = (Target(None, "著者"),), (Target(None, "読者"),)


@pytest.fixture
def doc(project):
    import_text(project, sentence(tags=CAT), rels=Rels.PARTIAL)
    return document(project, "d")


def value(doc, relation="ガ"):
    return state(doc.project, "d").labels.get(2, relation)


def test_only_the_slots_that_were_judged_stop_being_unjudged(doc, admin):
    judge(doc, admin, [Change(2, "ヲ", (Target(1, ""),)), Change(2, "ニ", ())], "key")
    assert (value(doc, "ヲ"), value(doc, "ニ"), value(doc, "ガ２")) == ((Target(1, "魚"),), (), None)


def test_a_judgement_records_who_and_what_was_shown(doc, admin):
    judgement = set_slot(doc.project, admin, "d", 2, "ヲ", READER, Shown(AUTHOR, 0.7, "v3"))
    assert (judgement.annotator, judgement.confirms_proposal) == (admin, False)
    assert judgement.shown == {"targets": [[None, "著者"]], "confidence": 0.7, "model": "v3"}


def test_undo_is_another_judgement_and_uncovers_what_lay_below(doc, admin, annotator):
    for user, targets in ((admin, AUTHOR), (annotator, READER)):
        set_slot(doc.project, user, "d", 2, "ガ", targets)
    assert value(doc) == READER
    set_slot(doc.project, annotator, "d", 2, "ガ", None)
    assert value(doc) == AUTHOR
    set_slot(doc.project, admin, "d", 2, "ガ", None)
    assert value(doc) == (Target(0, "猫"),)
    assert list(Judgement.objects.order_by("pk").values_list("revision", flat=True)) == [1, 1, 2, 2]


def test_an_adjudication_stands_above_later_work(doc, admin, annotator):
    Judgement.objects.filter(pk=set_slot(doc.project, admin, "d", 2, "ガ", AUTHOR).pk).update(line="adjudication")
    set_slot(doc.project, annotator, "d", 2, "ガ", READER)
    assert value(doc) == AUTHOR


def test_a_write_that_is_sent_again_is_written_once(doc, admin):
    first = judge(doc, admin, [Change(2, "ガ", AUTHOR)], "first")
    judge(doc, admin, [Change(2, "ガ", READER, revision=1)], "second")
    assert judge(doc, admin, [Change(2, "ガ", AUTHOR)], "first") == first
    assert (Judgement.objects.count(), value(doc)) == (2, READER)


def test_a_stale_write_is_refused_whole_and_told_the_latest(doc, admin):
    judge(doc, admin, [Change(2, "ガ", AUTHOR)], "a")
    with pytest.raises(Conflict) as conflict:
        judge(doc, admin, [Change(2, "ヲ", ()), Change(2, "ガ", READER)], "b")
    assert {slot: latest.targets for slot, latest in conflict.value.latest.items()} == {(2, "ガ"): AUTHOR}
    assert (value(doc), value(doc, "ヲ")) == (AUTHOR, None)


def test_of_many_writes_at_once_on_one_revision_just_one_wins(doc, admin):
    def write(number):
        try:
            return len(judge(document(doc.project, "d"), admin, [Change(2, "ヲ", AUTHOR)], f"key{number}"))
        except Conflict:
            return 0

    assert sum(at_once(write, 8)) == Judgement.objects.count() == 1


@pytest.mark.parametrize(
    "change",
    [
        Change(3, "ガ", ()),
        Change(2, 'ガ" target="', ()),
        Change(2, "ガ≒", ()),
        Change(2, "ガ", (Target(-1, "猫"),)),
        Change(2, "ガ", (Target(None, " "),)),
        Change(2, "ガ", (Target(None, "x" * 1001),)),
        Change(2, "ガ", (Target(0, "猫", 'AND"'),)),
        Change(2, "ガ", (Target(None, "猫", dangling='"/> 1'),)),
    ],
)
def test_what_no_export_could_hold_is_refused(doc, admin, change):
    with pytest.raises(InputError):
        judge(doc, admin, [Change(1, "ノ", ()), change], "key")
    assert not Judgement.objects.exists()


def test_finishing_empties_the_unjudged_slots_of_its_layers_until_it_is_taken_back(doc, admin):
    finish_document(doc, admin, Layer.CORE, "finish")
    assert (value(doc, "ヲ"), value(doc, "デ")) == ((), None)
    reopen_document(doc, admin, "reopen")
    finish_document(doc, admin, Layer.CORE, "finish")  # the first request, sent again
    assert value(doc, "ヲ") is None


def test_a_comment_that_is_sent_again_is_written_once(doc, admin):
    for _ in range(2):
        add_comment(doc, admin, (2, "ガ"), "猫 or 魚?", "key")
    assert [comment.text for comment in doc.comments.all()] == ["猫 or 魚?"]


def test_a_retrain_is_asked_for_after_the_set_number_of_judgements(doc, admin):
    doc.project.retrain_every = 3
    doc.project.save()
    asked = []
    for relation in ("ガ", "ヲ", "ニ", "ガ２", "デ", "ト"):
        set_slot(doc.project, admin, "d", 2, relation, ())
        asked.append(doc.project.jobs.filter(kind=Job.Kind.TRAIN).delete()[0])
    assert asked == [0, 0, 1, 0, 0, 1]
