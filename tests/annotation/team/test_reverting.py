import pytest
from django.utils import timezone

from annotation.accounts.members import change_member, switch_account
from annotation.corpus.managing import Action
from annotation.models import Job, Judgement, Revert, Stage
from annotation.review.queue import lease_next
from annotation.team.agreement import measure_agreement
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from pas_core.errors import InputError
from pas_core.relations import ALL_LAYERS, NO_LAYERS
from pas_core.scorers.interface import silent
from tests.support import at_once, demo, document, import_text, run_jobs, set_slot, state
from tests.team import annotate, change, exophor, finish

pytestmark = pytest.mark.slow

AUTHOR, READER, SOMEONE = exophor("著者"), exophor("読者"), exophor("不特定:人")


@pytest.fixture
def revert(project, admin):
    def revert(user, since=project.created_at, until=None):
        revert_work(planned := plan_revert(project, user, since, until, admin))
        run_jobs()
        return planned

    return revert


def test_only_that_persons_work_in_that_span_stops_counting_and_undo_brings_it_back(project, admin, team, revert):
    first, second, _ = team
    set_slot(project, first, "demo-01", 2, "ガ", AUTHOR)
    set_slot(project, second, "demo-01", 2, "ヲ", AUTHOR)
    since = timezone.now()
    for slot in ((2, "ガ"), (2, "ヲ"), (2, "ニ"), (6, "ガ"), (7, "ガ")):
        set_slot(project, first, "demo-01", *slot, READER)
    set_slot(project, second, "demo-01", 6, "ガ", SOMEONE)
    until = timezone.now()
    set_slot(project, first, "demo-01", 7, "ガ", SOMEONE)
    before, rows = state(project).labels, list(Judgement.objects.values())

    made = revert(first, since, until)
    assert (made.judgements, made.documents) == (5, 1)
    assert state(project).labels.slots == {(2, "ガ"): AUTHOR, (2, "ヲ"): AUTHOR, (6, "ガ"): SOMEONE, (7, "ガ"): SOMEONE}
    undo_revert(made, admin)
    run_jobs()
    assert (state(project).labels, list(Judgement.objects.values())) == (before, rows)


def test_a_document_that_anyone_finished_with_that_work_opens_again_until_it_is_finished_anew(project, team, revert):
    set_slot(project, team[0], "demo-01", 2, "ガ", AUTHOR)
    finish(project, team[1])
    revert(team[0])
    assert state(project).labels.get(2, "ガ") is None  # and not empty
    annotate(project, team[0], {(2, "ガ"): READER})
    assert (state(project).labels.get(2, "ガ"), document(project).complete) == (READER, project.layers)


def test_no_gap_passes_for_empty_while_the_job_waits(project, admin, team):
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    revert_work(plan_revert(project, team[0], project.created_at, None, admin))
    assert state(project).labels.get(2, "ガ") is None


def test_corrected_gold_is_gold_again(project, annotator, revert):
    import_text(project, demo(1))
    gold = state(project).labels
    set_slot(project, annotator, "demo-01", 2, "ガ", READER)
    revert(annotator)
    assert (state(project).labels, document(project).complete) == (gold, ALL_LAYERS)


def test_a_reverted_reading_leaves_the_other_for_a_reviewer_and_is_no_agreement(project, admin, team, revert):
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    annotate(project, team[1], {(2, "ガ"): AUTHOR})
    made = revert(team[0])
    assert (state(project).labels.slots, document(project).complete) == ({(2, "ガ"): AUTHOR}, NO_LAYERS)
    assert measure_agreement(project, silent) == []
    undo_revert(made, admin)
    run_jobs()
    assert document(project).complete == project.layers


def test_a_reverted_adjudication_is_a_difference_again(project, team, revert):
    change(project, Action.DOUBLE, "demo-01")
    for user, targets in zip(team, (AUTHOR, READER, SOMEONE), strict=True):
        annotate(project, user, {(2, "ガ"): targets})
    revert(team[2])
    assert (state(project).undecided, document(project).complete) == ({(2, "ガ")}, NO_LAYERS)


def test_a_span_with_no_work_is_refused(project, team, revert):
    with pytest.raises(InputError, match="annotator-1 judged and finished nothing"):
        revert(team[0])


@pytest.fixture
def half_read(project, team):
    """A double document that the first annotator has finished."""
    change(project, Action.EXCLUDE, "demo-02", "demo-03", "demo-04")
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ガ"): AUTHOR})


def get_finished_readers(project):
    return [reading.annotator for reading in document(project).readings.filter(layer_flags__gt=0)]


def undo(revert, admin):
    job = undo_revert(revert, admin)
    run_jobs()
    return Job.objects.get(pk=job.pk).result


@pytest.mark.parametrize("removal", ["membership", "account", "unassign", "reassign"])
def test_undo_restores_a_finished_reading_whose_reader_was_removed(project, admin, team, half_read, revert, removal):
    first, second, reviewer = team
    made = revert(first)
    if removal == "membership":
        change_member(first.memberships.get(), admin, is_active=False)
    elif removal == "account":
        switch_account(first, admin, is_active=False)
    else:
        change(project, Action.UNASSIGN, "demo-01")
    if removal == "reassign":
        change(project, Action.ASSIGN, "demo-01", people=[second, reviewer])
    annotate(project, second, {(2, "ガ"): AUTHOR})
    assert undo(made, admin)["displaced_readings"] == 0
    assert set(get_finished_readers(project)) == {first, second}
    assert (state(project).labels.slots, document(project).complete) == ({(2, "ガ"): AUTHOR}, project.layers)


def test_undo_reports_a_reading_that_two_others_have_replaced(project, admin, team, half_read, revert):
    made = revert(team[0])
    change(project, Action.UNASSIGN, "demo-01")
    for user in team[1:]:
        set_slot(project, user, "demo-01", 2, "ガ", READER)
    assert undo(made, admin)["displaced_readings"] == 1
    assert (document(project).stage, get_finished_readers(project)) == (Stage.SEALED, [])
    change(project, Action.UNASSIGN, "demo-01")
    assert get_finished_readers(project) == [team[0]]


def test_reverting_a_deactivated_reader_frees_their_reading(project, admin, team, half_read, revert):
    change_member(team[0].memberships.get(), admin, is_active=False)
    revert(team[0])
    for user in team[1:]:
        assert lease_next(project, user).state.document.name == "demo-01"
        annotate(project, user, {(2, "ガ"): READER})
    assert (state(project).labels.slots, document(project).complete) == ({(2, "ガ"): READER}, project.layers)


def test_simultaneous_requests_make_one_revert_and_one_undo_restores_the_work(project, admin, team):
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    at_once(lambda _: revert_work(plan_revert(project, team[0], project.created_at, None, admin)), 3)
    run_jobs()
    assert state(project).labels.slots == {}
    undo(Revert.objects.get(), admin)
    assert (state(project).labels.slots, document(project).complete) == ({(2, "ガ"): AUTHOR}, project.layers)


def test_undo_covers_a_duplicate_revert_from_an_earlier_release(project, admin, team, revert):
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    made = revert(team[0])
    plan_revert(project, team[0], made.since, made.until, admin).save()
    undo(made, admin)
    assert document(project).complete == project.layers


def test_a_repeated_undo_does_not_reopen_the_documents(project, admin, team, revert):
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    undo(made := revert(team[0]), admin)
    undo_revert(made, admin)
    assert document(project).complete == project.layers


def test_a_second_revert_is_made_if_it_covers_more_work(project, team, revert):
    for phrase in (2, 6):
        set_slot(project, team[0], "demo-01", phrase, "ガ", AUTHOR)
        revert(team[0])
    assert (Revert.objects.count(), state(project).labels.slots) == (2, {})
