import pytest

from pas_core.proposals import Proposal
from pas_core.relations import Layer
from pas_core.review.selection import plan_review, risks
from pas_core.slots import Labels, Target

AUTHOR = (Target(None, "著者"),)
PROPOSALS = {
    (1, "ガ"): Proposal(AUTHOR, 0.5, (("著者", 0.5), ("読者", 0.4), (None, 0.1))),
    (1, "ヲ"): Proposal((), 0.8),
    (2, "ガ"): Proposal(AUTHOR, 0.99),
    (3, "ガ"): Proposal((), 0.6),
    (4, "ノ"): Proposal(AUTHOR, 0.1),
}


def test_a_wrong_argument_is_expected_to_cost_twice_and_a_missing_one_once():
    found = risks(PROPOSALS, Labels(), Layer.CORE)
    assert found[1] == pytest.approx((0.5, 0.4 + 0.2, 1 - 0.5 * 0.8))
    assert found[3] == pytest.approx((0, 0.4, 0.4))


def test_the_doubtful_predicates_are_chosen_and_a_phrase_that_may_be_a_missed_one():
    review = plan_review(PROPOSALS, Labels(), Layer.CORE, phrases=10)
    assert review.doubts == {1: pytest.approx(0.6), 3: pytest.approx(0.4)}
    assert review.priority == pytest.approx((1.1 + 0.4) / (2 + 1))


def test_a_higher_bar_asks_about_fewer():
    assert list(plan_review(PROPOSALS, Labels(), Layer.CORE, 10, bar=0.5).doubts) == [1]


def test_a_document_that_is_mostly_in_doubt_is_read_whole():
    assert [plan_review(PROPOSALS, Labels(), Layer.CORE, 10, bar).is_whole for bar in (0.2, 0.01)] == [False, True]


def test_the_same_doubt_is_worth_less_in_a_longer_document():
    short, long = (plan_review(PROPOSALS, Labels(), Layer.CORE, phrases).priority for phrases in (10, 100))
    assert short > long


def test_the_sure_predicates_come_up_once_the_doubtful_are_judged():
    labels = Labels({(1, "ガ"): AUTHOR, (1, "ヲ"): (), (3, "ガ"): ()})
    rest = plan_review(PROPOSALS, labels, Layer.CORE, 10)
    assert (list(rest.doubts), rest.clears_bar) == ([2], False)
    assert plan_review(PROPOSALS, Labels(complete=Layer.CORE), Layer.CORE, 10) == ({}, 0, False, False)
