import numpy as np
import pytest

from pas_core.review.quality import QualityEstimate
from pas_core.review.sampling import Status
from pas_core.review.stopping import AuditProgress, count_audits_to_draw, get_status, select_reference_versions
from pas_core.review.uncertainty import Interval


@pytest.mark.parametrize(
    ("measured", "audits", "is_finished", "expected"),
    [
        (Interval(95, 91, 99), AuditProgress(30, 0), False, Status.REACHED),
        (Interval(95, 91, 99), AuditProgress(30, 0), True, Status.REACHED),
        (Interval(95, 91, 99), AuditProgress(29, 0), False, Status.AUDITS_NEEDED),
        (Interval(95, 91, 99), AuditProgress(60, 1), False, Status.AUDITS_NEEDED),
        (Interval(95, 91, 99), AuditProgress(30, 0, unsampled_share=0.5), False, Status.AUDITS_NEEDED),
        (None, AuditProgress(0, 30), False, Status.AUDITS_NEEDED),
        (Interval(93, 89, 97), AuditProgress(30, 0), False, Status.UNCONFIRMED),
        (Interval(93, 89, 97), AuditProgress(30, 0), True, Status.EXHAUSTED),
        (Interval(85, 81, 89), AuditProgress(10, 20), False, Status.REVIEW_NEEDED),
    ],
)
def test_the_target_is_reached_only_by_the_lower_bound_of_a_complete_sample(measured, audits, is_finished, expected):
    estimate = QualityEstimate(99, measured, None, np.zeros(4), 100)
    assert get_status(estimate, 90, audits, is_finished) is expected


def test_audits_are_drawn_only_where_they_can_confirm_the_target_and_save_work():
    audits = AuditProgress(2, 8)
    counts = [count_audits_to_draw(audits, *arguments) for arguments in [(60, 90), (59, 90), (1000, 100)]]
    assert counts == [20, 0, 0]
    assert count_audits_to_draw(AuditProgress(2, 48), 1000, 90) == 0


def test_reference_versions_span_all_that_were_shown():
    assert select_reference_versions(range(71)) == [0, 10, 20, 30, 40, 50, 60, 70]
    assert (select_reference_versions({9, 0, 4}), select_reference_versions([])) == ([0, 4, 9], [])
