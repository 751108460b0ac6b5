import pytest
from django.contrib.auth.models import User

from annotation.accounts.members import change_member
from annotation.corpus.listing import Listing
from annotation.corpus.managing import Action
from annotation.errors import DocumentLockedError
from annotation.lifecycle import Permissions
from annotation.models import Document, Queue, Visit
from annotation.review import leases, queue
from pas_core.errors import InputError
from tests.concurrency import open_blocking_transaction, postgresql_only
from tests.support import at_once, document, set_slot
from tests.team import change, exophor

pytestmark = pytest.mark.slow

ALL = [f"demo-0{number}" for number in range(1, 5)]


def served(project, user):
    held = {}
    while item := queue.lease_next(project, user, held):
        held[item.state.document.pk] = item.state.document.name
    return list(held.values())


def get_withdrawal_reason(project, user, name):
    return Permissions(document(project, name), user).get_withdrawal_reason(Queue.REVIEW)


def readers(project, name):
    return [reading.annotator.username for reading in document(project, name).readings.all()]


def test_assigned_documents_come_first_to_their_person_and_never_to_others(project, team):
    change(project, Action.ASSIGN, "demo-02", "demo-03", "demo-04", people=team[:2])
    assert served(project, team[2]) == ["demo-01"]
    assert served(project, team[0]) == ["demo-02", "demo-04"]
    assert [each.name for each in Listing(project, team[2], assignee="annotator-2").documents] == ["demo-03"]


def test_double_documents_go_to_every_pair_in_turn(project, team):
    change(project, Action.DOUBLE, *ALL[:3])
    assert change(project, Action.ASSIGN, *ALL[:3], people=team) == 3
    assert len({frozenset(readers(project, name)) for name in ALL[:3]}) == 3


def test_assigning_again_keeps_a_reader_who_has_begun(project, team):
    change(project, Action.DOUBLE, "demo-01")
    change(project, Action.ASSIGN, "demo-01", people=team[:2])
    set_slot(project, team[0], "demo-01", 2, "ガ", exophor("著者"))
    change(project, Action.ASSIGN, "demo-01", people=team[2:])
    assert readers(project, "demo-01") == ["annotator-1", "reviewer-1"]


def test_what_was_given_to_someone_who_leaves_goes_back_to_the_queue(project, admin, team):
    change(project, Action.ASSIGN, *ALL, people=team[:1])
    queue.lease_next(project, team[0])
    change_member(team[0].memberships.get(), admin, is_active=False)
    assert sorted(served(project, team[1])) == ALL


def test_only_members_are_given_documents(project, team):
    with pytest.raises(InputError, match="Not in the project: outsider"):
        change(project, Action.ASSIGN, "demo-01", people=[User.objects.create_user("outsider")])


def test_assigning_takes_a_document_from_the_user_who_has_it_open(project, admin, team):
    opened = queue.lease_next(project, admin).state.document
    change(project, Action.ASSIGN, opened.name, people=team[:1])
    assert queue.lease_next(project, team[0]).state.document == opened
    assert opened.name not in served(project, admin)
    assert "assigned to annotator-1" in get_withdrawal_reason(project, admin, opened.name)
    with pytest.raises(DocumentLockedError, match="assigned to annotator-1"):
        set_slot(project, admin, opened.name, 2, "ガ", (), unlock=False)
    set_slot(project, team[0], opened.name, 2, "ガ", (), unlock=False)


def test_assigning_a_document_to_its_lease_holder_keeps_the_lease(project, team):
    opened = queue.lease_next(project, team[0]).state.document
    change(project, Action.ASSIGN, opened.name, people=team[:1])
    assert document(project, opened.name).leased_to == team[0]
    assert get_withdrawal_reason(project, team[0], opened.name) == ""


def test_assigning_both_readings_takes_a_double_document_from_its_lease_holder(project, admin, team):
    opened = queue.lease_next(project, admin).state.document
    change(project, Action.DOUBLE, opened.name)
    change(project, Action.ASSIGN, opened.name, people=team[:2])
    assert document(project, opened.name).leased_to is None
    assert "Two other people" in get_withdrawal_reason(project, admin, opened.name)


def test_excluding_ends_the_lease(project, admin, team):
    opened = queue.lease_next(project, admin).state.document
    change(project, Action.EXCLUDE, opened.name)
    assert "excluded" in get_withdrawal_reason(project, admin, opened.name)
    change(project, Action.INCLUDE, opened.name)
    assert opened.name in served(project, team[0])


@pytest.mark.parametrize("action", [Action.ASSIGN, Action.EXCLUDE])
def test_a_document_that_changes_after_the_queue_chose_it_is_not_leased(project, admin, team, action):
    visit = Visit(document=document(project), annotator=admin, phrases=[])
    change(project, action, "demo-01", people=team[:1])
    assert not leases.lease(visit)


def test_a_prefetched_document_is_doubled_and_its_lease_holder_is_a_reader(project, team):
    first, second, reviewer = team
    assert served(project, first) == ALL
    assert change(project, Action.DOUBLE, *ALL) == 4
    set_slot(project, second, "demo-01", 2, "ガ", ())
    with pytest.raises(InputError, match="Two other people"):
        set_slot(project, reviewer, "demo-01", 2, "ガ", ())
    set_slot(project, first, "demo-01", 2, "ガ", ())


def test_assignments_that_race_with_the_queue_leave_no_lease_to_another_user(project, admin, team):
    def run_task(index):
        return served(project, team[index]) if index else change(project, Action.ASSIGN, *ALL, people=team[:1])

    at_once(run_task, 3)
    assert served(project, team[0]) == ALL


def test_a_reader_who_was_asked_for_a_few_predicates_is_served_the_doubled_document_in_full(project, team):
    opened = queue.lease_next(project, team[0]).state.document
    Visit.objects.update(phrases=[2])
    change(project, Action.DOUBLE, opened.name)
    set_slot(project, team[0], opened.name, 2, "ガ", ())
    is_served_again = []
    for _ in range(2):
        leases.release(document(project, opened.name), team[0])
        is_served_again.append(queue.lease_next(project, team[0]).state.document == opened)
    assert is_served_again == [True, False]


@postgresql_only
def test_nothing_is_assigned_to_a_member_who_is_being_deactivated(project, admin, team):
    with open_blocking_transaction() as start_blocked:
        change_member(team[0].memberships.get(), admin, is_active=False)
        assignment = start_blocked(lambda: change(project, Action.ASSIGN, *ALL, people=team[:1]))
    assert "Not in the project" in str(assignment.exception())
    assert not Document.objects.exclude(assignee=None).exists()
