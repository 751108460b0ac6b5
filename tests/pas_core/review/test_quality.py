"""On invented corpora whose true F1 is known: each document has one argument, which a model may get wrong."""

import random

import pytest

from pas_core.knp.reader import read_knp
from pas_core.proposals import Annotated, Proposal
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.review.audits import calibration
from pas_core.review.error_counts import Exposure, count_audit, count_document
from pas_core.review.planning import plan_remaining_review
from pas_core.review.quality import estimate_quality
from pas_core.slots import Labels, Target
from tests.knp_samples import sentence

(DOCUMENT,) = read_knp(sentence())
CAT, FISH = (Target(0, "猫"),), (Target(1, "魚"),)
SLOT = (2, "ガ")


def document(confidence, truth=None, complete=ALL_LAYERS):
    """The model proposes the cat, unless `confidence` is None. With `truth`, people have finished the document."""
    labels = Labels() if truth is None else Labels({SLOT: truth}, complete)
    return Annotated(DOCUMENT, labels, {SLOT: Proposal(CAT, confidence)} if confidence else {})


def audits(confidence, right, wrong):
    return [document(confidence, CAT)] * right + [document(confidence, FISH)] * wrong


def count_unseen(corpus):
    return [count_document(annotated, Layer.CORE) for annotated in corpus]


def count_reviewed(corpus, version=0, imported=None):
    versions = dict.fromkeys(range(len(DOCUMENT.phrases)), version)
    return [count_document(each, Layer.CORE, Exposure(each.proposals, versions), imported) for each in corpus]


def count_audits(audited):
    return [count_audit(annotated, Layer.CORE, {0: annotated.proposals}) for annotated in audited]


def estimate(corpus, audited=()):
    return estimate_quality(count_unseen(corpus), count_audits(audited))


def plan(corpus, audited=(), target=90, sample_share=1.0):
    return plan_remaining_review(count_unseen(corpus), estimate(corpus, audited), target, sample_share)


def test_without_enough_audits_there_is_only_the_models_word():
    result = estimate([document(0.8)] * 50 + audits(0.8, 25, 25), audits(0.8, 0, 9))
    assert (result.expected, result.measured) == (pytest.approx(90), None)


def test_audits_correct_a_model_that_is_too_sure():
    result = estimate([document(0.95)] * 1000, audits(0.95, 70, 30))
    assert (result.expected, result.measured.value) == (pytest.approx(95), pytest.approx(70))
    assert result.measured.high - result.measured.value == pytest.approx(9.6, abs=0.2)  # 2 × √(70 × 30 ÷ 100 × 1.1)


def test_an_audit_without_coreference_allows_for_other_mentions_of_the_right_entity():
    audited = [document(0.9, truth, Layer.CORE) for truth in [CAT] * 80 + [FISH] * 20]
    value, low, high = estimate([document(0.9)] * 100, audited).measured
    assert (value, high - value) == pytest.approx((81, value - low + 2))


def test_errors_in_unsure_proposals_are_not_charged_to_the_sure_ones_that_review_leaves():
    result = estimate([document(0.98)] * 100, audits(0.98, 49, 1) + audits(0.5, 5, 45))
    assert result.measured.value == pytest.approx(98)


def test_predicates_that_the_model_never_suspects_are_counted():
    corpus, audited = [document(0.99), document(None)] * 100, [document(0.99, CAT), document(None, CAT)] * 10
    assert estimate(corpus, audited).measured.value == pytest.approx(100 * 2 / 3)


def test_a_corpus_that_was_finished_blind_leaves_no_doubt_and_no_work():
    finished = audits(0.6, 10, 10)
    assert (estimate(finished, finished).measured, plan(finished, finished).predicates_left) == ((100, 100, 100), 0)


@pytest.mark.parametrize(("corrected", "true_f1"), [(0, 70), (150, 85), (300, 100)])
def test_wrong_proposals_that_were_accepted_stay_in_the_estimate(corrected, true_f1):
    corpus = count_reviewed(audits(0.95, 1000 - corrected, corrected))
    result = estimate_quality(corpus, count_audits(audits(0.95, 70, 30)))
    assert (result.measured.value, result.anchoring.value) == pytest.approx((true_f1, 100 - true_f1))
    assert result.measured.low < true_f1
    assert (result.anchoring.low > 0) == (corrected < 300)


def test_accepting_a_proposal_leaves_the_estimate_as_it_was():
    audit_counts = count_audits(audits(0.8, 20, 10))
    before = estimate_quality(count_unseen([document(0.8)] * 100), audit_counts).measured
    after = estimate_quality(count_reviewed(audits(0.8, 100, 0)), audit_counts).measured
    assert after == pytest.approx(before)


def test_a_shown_proposal_is_measured_by_its_own_version_and_not_by_a_better_live_one():
    wrong = {SLOT: Proposal(FISH, 0.9)}
    live = document(0.9, CAT)
    audit_counts = [count_audit(live, Layer.CORE, {0: old, 8: live.proposals}) for old in [wrong, live.proposals] * 15]

    def estimate_accepted(version):
        return estimate_quality(count_reviewed([live] * 100, version), audit_counts).measured.value

    assert [estimate_accepted(version) for version in (0, 3, 5, 8)] == pytest.approx([50, 50, 100, 100])


def test_imported_labels_are_not_taken_for_accepted_proposals():
    corpus = count_reviewed(audits(0.9, 100, 0), imported=Labels({SLOT: CAT}, Layer.CORE))
    assert estimate_quality(corpus, count_audits(audits(0.9, 20, 10))).measured == (100, 100, 100)


def test_corrections_beyond_the_errors_that_audits_find_count_as_errors():
    result = estimate_quality(count_reviewed(audits(0.9, 50, 50)), count_audits(audits(0.9, 90, 10)))
    assert result.anchoring.high < 0
    assert result.measured.value == pytest.approx(60)


def test_an_audit_counts_for_as_many_documents_as_it_represents():
    easy, hard = count_audits(audits(0.9, 30, 0)), count_audits(audits(0.9, 5, 5))
    weighted = [*easy, *(audit._replace(weight=27) for audit in hard)]
    assert estimate_quality(count_unseen([document(0.9)] * 100), weighted).measured.value == pytest.approx(55)


def test_the_interval_holds_the_truth_nineteen_times_in_twenty_or_so():
    rng, held = random.Random(0), 0
    corpus = count_unseen([document(0.9)]) * 300
    right, wrong = count_audits(audits(0.9, 1, 1))
    for _ in range(300):
        truth = 100 * sum(rng.random() < 0.75 for _ in corpus) / len(corpus)
        _, low, high = estimate_quality(corpus, [right if rng.random() < 0.75 else wrong for _ in range(80)]).measured
        held += low <= truth <= high
    assert 0.92 <= held / 300 <= 0.98


def test_a_higher_target_takes_a_lower_bar_and_more_work():
    corpus = [document(confidence / 100) for confidence in range(50, 100)] * 4
    modest, keen, reached = (plan(corpus, target=target) for target in (85, 95, 70))
    assert modest.bar > keen.bar
    assert reached.predicates_left == 0 < modest.predicates_left < keen.predicates_left < len(corpus)
    assert plan(corpus, target=85, sample_share=0.1).predicates_left == 10 * modest.predicates_left


def test_work_is_left_until_the_lower_bound_reaches_the_target():
    corpus, audited = [document(0.8)] * 200, audits(0.8, 32, 8)
    value, low, _ = estimate(corpus, audited).measured
    assert plan(corpus, audited, low - 1).predicates_left == 0 < plan(corpus, audited, value - 1).predicates_left


def test_calibration_sets_confidence_beside_accuracy():
    bins = calibration(audits(0.55, 1, 3) + audits(0.99, 2, 0), Layer.CORE)
    assert bins == [pytest.approx((55, 25, 4)), pytest.approx((99, 100, 2))]
