import pytest

from annotation.learning import checkpoints
from annotation.learning.schedule import request_check
from annotation.models import Document
from annotation.review.leases import release
from annotation.review.mistakes import lease_next_mistake, mark_checked, open_suspects
from annotation.review.queue import Why
from pas_core.slots import Target
from tests.support import demo, document, import_text, run_jobs, set_slot, state

pytestmark = pytest.mark.slow

READER = (Target(None, "読者"),)


def check(project, user):
    request_check(project, user)
    run_jobs()


@pytest.fixture
def mistake(project, admin):
    """Gold that the starter knows, with one slot made wrong."""
    import_text(project, demo(10))
    key = next(key for key in state(project).parsed.slots if key[1] == "ヲ")
    set_slot(project, admin, "demo-01", *key, READER)
    check(project, admin)
    return key


def test_the_wrong_slot_comes_first_with_what_the_model_says_instead(project, admin, mistake):
    item = lease_next_mistake(project, admin)
    assert (item.why, item.state.document.name, item.suspects[0].slot) == (Why.MISTAKE, "demo-01", mistake)
    assert item.suspects[0].suggestion[0][0] == state(project).parsed.slots[mistake][0].phrase
    assert lease_next_mistake(project, admin).state.document == item.state.document


def served(project, user):
    item = lease_next_mistake(project, user)
    return [(item.state.document.name, suspect.slot) for suspect in item.suspects] if item else []


def test_a_slot_that_was_mended_meanwhile_is_not_served(project, admin, mistake):
    set_slot(project, admin, "demo-01", *mistake, ())
    assert ("demo-01", mistake) not in served(project, admin)


def test_a_value_that_someone_stands_by_is_not_questioned_again(project, admin, mistake):
    mark_checked(document(project), admin, mistake[0])
    check(project, admin)
    assert not open_suspects(project).filter(document__name="demo-01", phrase=mistake[0]).exists()


def test_what_is_skipped_goes_to_someone_else(project, admin, annotator, mistake):
    assert ("demo-01", mistake) in served(project, admin)
    assert ("demo-01", mistake) not in served(project, annotator)
    release(document(project), admin)
    assert ("demo-01", mistake) not in served(project, admin)
    Document.objects.update(leased_to=None, leased_until=None)
    assert ("demo-01", mistake) in served(project, annotator)


def test_no_model_checks_a_document_that_it_learned_from_and_none_an_evaluation_document(project, admin, monkeypatch):
    import_text(project, demo())
    run_jobs()
    scorer, turns = type(checkpoints.load(project.versions.get().checkpoint)), []
    propose = scorer.propose
    monkeypatch.setattr(
        scorer,
        "retrain",
        lambda self, examples, *_, seed: turns.append(({e.encoding for e in examples}, set())) or self,
    )
    monkeypatch.setattr(scorer, "propose", lambda self, e, layers: turns[-1][1].update(e) or propose(self, e, layers))
    check(project, admin)
    (learned, read), (learned_next, read_next) = turns
    assert (learned, read) == (read_next, learned_next)
    assert (len(learned | read), learned & read) == (19, set())
