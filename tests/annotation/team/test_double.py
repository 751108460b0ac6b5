import pytest

from annotation.accounts.members import change_member
from annotation.corpus.exporting import documents_in
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from annotation.learning.retraining import examples_of, training_documents
from annotation.models import Document, Line, Queue, Stage
from annotation.projects import save_project
from annotation.review import leases, queue
from annotation.review.finishing import reopen_document
from annotation.review.judging import Change, Shown, judge
from annotation.review.serving import serve
from annotation.team.agreement import measure_agreement
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.review import sampling
from pas_core.scorers.interface import silent
from pas_core.slots import Target
from tests.support import at_once, demo, document, import_text, set_slot, state
from tests.team import annotate, change, exophor, finish, member

pytestmark = pytest.mark.slow

AUTHOR, READER, APPLE = exophor("著者"), exophor("読者"), (Target(1, "りんご"),)


@pytest.fixture
def disputed(project, team):
    """They agree on ヲ, and differ on ガ."""
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ヲ"): APPLE, (2, "ガ"): AUTHOR})
    annotate(project, team[1], {(2, "ヲ"): APPLE, (2, "ガ"): READER})


def test_the_share_is_drawn_from_what_is_left_to_annotate_and_follows_the_setting(project, admin):
    def doubles():
        sealed = Document.objects.filter(stage=Stage.SEALED)
        return sealed.count(), sealed.filter(is_blind=True).count()

    project.double_share, project.unaided_share = 50, 50
    save_project(project, admin)
    import_text(project, demo(4))
    import_text(project, demo(12).removeprefix(demo(4)), "new.knp", rels=Rels.IGNORE)
    assert doubles() == (4, 2)
    begun = Document.objects.filter(stage=Stage.SEALED).first()
    set_slot(project, admin, begun.name, 2, "ガ", AUTHOR)
    project.double_share = 0
    save_project(project, admin)
    assert list(Document.objects.filter(stage=Stage.SEALED)) == [begun]


def test_a_document_that_someone_has_begun_is_not_doubled(project, team):
    set_slot(project, team[0], "demo-01", 2, "ガ", AUTHOR)
    assert change(project, Action.DOUBLE, "demo-01", "demo-02") == 1


def test_the_queue_serves_a_double_document_to_two_people_once_each(project, team):
    change(project, Action.EXCLUDE, "demo-02", "demo-03", "demo-04")
    change(project, Action.DOUBLE, "demo-01")
    for user in team[:2]:
        assert queue.lease_next(project, user).why is queue.Why.DOUBLE
        finish(project, user)
        leases.release(document(project), user)
        assert queue.lease_next(project, user) is None
    assert queue.lease_next(project, team[2]) is None


def test_a_document_that_waits_for_its_second_reader_comes_first(project, team):
    change(project, Action.DOUBLE, "demo-03")
    finish(project, team[0], "demo-03")
    assert queue.lease_next(project, team[1]).state.document.name == "demo-03"


def test_the_two_can_work_at_the_same_time_and_each_comes_back_to_their_place(project, team):
    change(project, Action.DOUBLE, "demo-03")
    set_slot(project, team[0], "demo-03", 3, "ガ", AUTHOR)
    for user in (team[0], team[1], team[0]):
        assert queue.lease_next(project, user).state.document.name == "demo-03"
    assert queue.lease_next(project, team[2]).state.document.name != "demo-03"
    leases.release(document(project, "demo-03"), team[0])
    assert queue.lease_next(project, team[0]).state.document.name != "demo-03"


def test_double_work_does_not_crowd_out_the_audits(project, admin, monkeypatch):
    monkeypatch.setattr(sampling, "AUDIT_EVERY", 2)
    import_text(project, demo(12), rels=Rels.IGNORE)
    project.double_share = 50
    save_project(project, admin)
    Document.objects.filter(pk=Document.objects.filter(stage=Stage.SINGLE).first().pk).update(is_evaluation=True)
    served = []
    for _ in range(4):
        served.append(queue.lease_next(project, admin, [item.state.document.pk for item in served]))
    assert [item.why for item in served] == ["whole", "double", "evaluation", "double"]


def test_of_many_who_begin_at_once_just_two_get_a_place(project, team):
    change(project, Action.DOUBLE, "demo-01")
    people = [*team, member(project, "annotator-3"), member(project, "annotator-4")]

    def begin(number):
        try:
            return bool(set_slot(project, people[number], "demo-01", 2, "ガ", AUTHOR))
        except InputError:
            return False

    assert sum(at_once(begin, len(people))) == document(project).readings.count() == 2


def test_two_who_finish_at_once_are_compared(project, team):
    change(project, Action.DOUBLE, "demo-01")
    at_once(lambda number: finish(project, team[number]), 2)
    assert (document(project).stage, document(project).complete) == (Stage.COMPARED, project.layers)


def test_nothing_is_learned_until_both_have_finished_and_then_only_what_they_agree_on(project, team):
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ヲ"): APPLE, (2, "ガ"): AUTHOR})
    set_slot(project, team[1], "demo-01", 2, "ヲ", APPLE)
    assert training_documents(project) == []
    assert examples_of(project, [document(project).pk], silent).examples == []
    annotate(project, team[1], {(2, "ガ"): READER})
    (example,) = examples_of(project, training_documents(project), silent).examples
    assert (example.labels.get(2, "ヲ"), example.labels.get(2, "ガ")) == (APPLE, None)


def test_full_agreement_needs_no_reviewer(project, team):
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ヲ"): APPLE, (2, "ニ"): ()})
    assert not documents_in(project, Form.COMPLETE).exists()
    annotate(project, team[1], {(2, "ヲ"): APPLE})
    assert documents_in(project, Form.COMPLETE).get().name == "demo-01"
    assert serve(project, team[2], Queue.ADJUDICATION) is None


def test_a_reviewer_decides_every_difference_before_the_document_is_complete(project, team, disputed):
    reviewer = team[2]
    assert serve(project, reviewer, Queue.ADJUDICATION).state.undecided == {(2, "ガ")}
    with pytest.raises(InputError, match="Still open: 1"):
        finish(project, reviewer)
    annotate(project, reviewer, {(2, "ガ"): READER})
    assert state(project).labels.slots == {(2, "ヲ"): APPLE, (2, "ガ"): READER}
    assert documents_in(project, Form.COMPLETE).count() == 1
    set_slot(project, reviewer, "demo-01", 2, "ガ", None)
    assert not documents_in(project, Form.COMPLETE).exists()


def test_once_they_can_see_each_other_the_readers_can_change_nothing(project, team, disputed):
    with pytest.raises(InputError, match="only a reviewer"):
        set_slot(project, team[0], "demo-01", 2, "ガ", READER)
    with pytest.raises(InputError, match="only a reviewer"):
        reopen_document(document(project), team[1], "key")


def test_a_reviewers_late_write_as_a_reader_does_not_pass_for_an_adjudication(project, team, disputed):
    with pytest.raises(InputError, match="now takes “adjudication”"):
        judge(document(project), team[2], [Change(2, "ガ", AUTHOR)], "late", Line.OWN)


def test_the_place_of_someone_who_leaves_goes_to_another_and_their_half_does_not_count(project, admin, team):
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ヲ"): APPLE})
    set_slot(project, team[1], "demo-01", 2, "ガ", READER)
    change_member(team[1].memberships.get(), admin, is_active=False)
    annotate(project, team[2], {(2, "ヲ"): APPLE})
    assert (state(project).labels.slots, document(project).complete) == ({(2, "ヲ"): APPLE}, project.layers)
    assert [j.annotator.username for j in state(project).judgements if j.slot == (2, "ガ")] == ["annotator-2"]


def test_one_persons_reading_can_stand_alone_but_two_are_never_mixed(project, team):
    change(project, Action.DOUBLE, "demo-01", "demo-02")
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    for user in team[:2]:
        set_slot(project, user, "demo-02", 4, "ガ", AUTHOR)
    assert change(project, Action.SINGLE, "demo-01", "demo-02") == 1
    assert (state(project).labels.get(2, "ガ"), document(project).complete) == (AUTHOR, project.layers)


def test_agreement_is_by_pair_and_relation_and_keeps_work_without_proposals_apart(project, team, disputed):
    annotate(project, team[2], {(2, "ガ"): READER})  # adjudication changes nothing
    change(project, Action.DOUBLE, "demo-02", "demo-03")
    Document.objects.filter(name__in=["demo-02", "demo-03"]).update(is_blind=True)
    for user in team[1:]:
        annotate(project, user, {(4, "ガ"): AUTHOR}, "demo-02")
        judge(document(project, "demo-03"), user, [Change(3, "ヲ", AUTHOR, shown=Shown(AUTHOR, 1, "v1"))], "key")
        finish(project, user, "demo-03")
    keys = ("with_proposals", "first", "second", "relation")
    found = {
        tuple(row[key] for key in keys): (row["documents"], row["f1"]) for row in measure_agreement(project, silent)
    }
    assert {key: value for key, value in found.items() if not key[3]} == {
        (False, "", "", ""): (1, 100.0),
        (False, "annotator-2", "reviewer-1", ""): (1, 100.0),
        (True, "", "", ""): (2, 66.7),
        (True, "annotator-1", "annotator-2", ""): (1, 50.0),
        (True, "annotator-2", "reviewer-1", ""): (1, 100.0),
    }
    assert (found[True, "", "", "ガ"], found[True, "", "", "ヲ"]) == ((2, 0.0), (2, 100.0))
