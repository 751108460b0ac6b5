import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotation.models import Document
from annotation.review.finishing import flag_unfit
from annotation.review.leases import release, serve_skipped_again
from annotation.review.queue import Why, lease_next
from pas_core.knp.marks import Rels
from pas_core.proposals import Proposal
from pas_core.relations import CORE_CASES
from pas_core.review.sampling import AUDIT_EVERY
from pas_core.slots import Target
from tests.support import at_once, demo, document, import_text, set_proposals, set_slot
from tests.team import finish

pytestmark = pytest.mark.slow


@pytest.fixture
def queue(project):
    """The model doubts phrase 1 of each document, the more so the later the document, and is sure of phrase 2."""
    import_text(project, demo(), rels=Rels.IGNORE)
    for number, each in enumerate(Document.objects.order_by("name")):
        each.phrases = 12
        each.save()
        propose(each, {1: 0.7 - number / 100, 2: 0.99})
    return project


def propose(each, confidences):
    proposals = {(phrase, "ガ"): Proposal((Target(None, "著者"),), p) for phrase, p in confidences.items()}
    set_proposals(each.project, each.name, proposals)


def leased(project, user, holding=()):
    return lease_next(project, user, holding).state.document


def test_the_most_doubted_document_comes_first_with_only_its_doubtful_predicates(queue, admin):
    item = lease_next(queue, admin)
    assert item.state.document == Document.objects.filter(is_evaluation=False).latest("name")
    assert (item.why, list(item.doubts)) == (Why.DOUBT, [1])


def test_a_document_that_is_mostly_in_doubt_is_to_be_finished(queue, admin):
    propose(doubted := Document.objects.filter(is_evaluation=False).earliest("name"), {1: 0.3, 2: 0.3})
    item = lease_next(queue, admin)
    assert (item.state.document, item.why, item.doubts) == (doubted, Why.MOSTLY, {})


def test_annotators_who_ask_at_once_get_different_documents(queue):
    users = [User.objects.create_user(f"user{number}") for number in range(8)]
    assert len(set(at_once(lambda number: leased(queue, users[number]), 8))) == 8


def test_a_reload_gives_the_same_work_and_a_page_can_hold_the_next(queue, admin):
    first = leased(queue, admin)
    assert leased(queue, admin) == first != leased(queue, admin, [first.pk])


def test_a_lease_ends_by_itself(queue, admin, annotator):
    first = leased(queue, admin)
    Document.objects.update(leased_until=timezone.now())
    assert leased(queue, annotator) == first


def test_skipped_work_goes_to_someone_else_until_it_is_asked_for_again(queue, admin, annotator):
    first = leased(queue, admin)
    release(first, admin)
    second = leased(queue, admin)
    assert leased(queue, annotator) == first != second
    release(first, annotator)
    serve_skipped_again(queue, admin)
    assert leased(queue, admin, [second.pk]) == first


def test_a_reviewed_document_sinks_and_is_not_counted_as_skipped(queue, admin):
    item = lease_next(queue, admin)
    reviewed = item.state.document
    for phrase in item.doubts:
        for case in CORE_CASES:
            set_slot(queue, admin, reviewed.name, phrase, case, ())
    release(reviewed, admin)
    assert document(queue, reviewed.name).priority < reviewed.priority / 2
    assert not reviewed.visits.get().skipped


def test_an_evaluation_document_comes_whole_at_its_turn_and_not_by_doubt(queue, admin):
    items = []
    while item := lease_next(queue, admin, [item.state.document.pk for item in items]):
        items.append(item)
    assert len(items) == 20
    assert [(at, i.doubts) for at, i in enumerate(items, 1) if i.state.document.is_evaluation] == [(AUDIT_EVERY, {})]


def test_finished_and_unfit_documents_are_not_served(project, admin):
    import_text(project, demo(3), rels=Rels.IGNORE)
    finish(project, admin)
    flag_unfit(document(project, "demo-02"), admin, "garbled")
    item = lease_next(project, admin)
    assert (item.state.document.name, item.why) == ("demo-03", Why.WHOLE)  # served although it has no proposals yet
    assert lease_next(project, admin, [item.state.document.pk]) is None
