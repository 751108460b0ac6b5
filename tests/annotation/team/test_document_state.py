from functools import cached_property

from annotation.corpus.managing import Action
from annotation.document_loader import load_document_state, load_document_states
from annotation.state import DocumentState
from tests.support import document, set_slot
from tests.team import annotate, change, exophor

SLOT = (2, "ガ")
AUTHOR = exophor("著者")
READER = exophor("読者")
PROPERTY_NAMES = [name for name, value in vars(DocumentState).items() if isinstance(value, property | cached_property)]


def read_all_attributes(state, user):
    for name in PROPERTY_NAMES:
        getattr(state, name)
    state.own_line(user)
    state.context(0)
    for reading in state.readings:
        state.read_by(reading)


def test_a_loaded_state_makes_no_query(project, admin, team, django_assert_num_queries):
    change(project, Action.DOUBLE, "demo-01")
    change(project, Action.DOUBLE, "demo-02")
    annotate(project, team[0], {SLOT: AUTHOR}, "demo-01")
    annotate(project, team[1], {SLOT: READER}, "demo-01")
    annotate(project, team[0], {SLOT: AUTHOR}, "demo-02")
    annotate(project, admin, {SLOT: READER}, "demo-03")
    change(project, Action.PRACTICE, "demo-03")
    annotate(project, team[0], {SLOT: AUTHOR}, "demo-03")
    documents = [document(project, name) for name in ("demo-01", "demo-02", "demo-03")]
    loaded_singly = [load_document_state(row) for row in documents]
    loaded_in_bulk = list(load_document_states([row.pk for row in documents]))

    with django_assert_num_queries(0):
        for compared, sealed, practice in (loaded_singly, loaded_in_bulk):
            for state in (compared, sealed, practice):
                read_all_attributes(state, team[0])
                read_all_attributes(state.seen_by(team[0]), team[0])
            assert compared.undecided == {SLOT}
            assert (sealed.labels.slots, practice.labels.slots) == ({}, {SLOT: READER})
            for state in (sealed, practice):
                assert state.seen_by(team[0]).labels.slots == {SLOT: AUTHOR}
                assert project.layers in state.seen_by(team[0]).complete
                assert not state.seen_by(team[1]).labels.slots
                assert not state.seen_by(team[1]).complete


def test_a_loaded_state_does_not_see_later_writes(project, team):
    state = load_document_state(document(project))
    set_slot(project, team[0], "demo-01", *SLOT, AUTHOR)
    assert state.labels.slots == {}
    assert load_document_state(document(project)).labels.slots == {SLOT: AUTHOR}
