"""What the overview and the API say about stopping, and what the queue serves until then."""

import pytest
from django.urls import reverse

from annotation.models import Document
from annotation.review.leases import release
from annotation.review.queue import Why, lease_next
from tests.quality import annotate_document, compute_export_f1, measure_project, populate_project, set_target
from tests.support import run_jobs, set_slot
from tests.team import exophor
from tests.webapp.page_loading import load_page

pytestmark = pytest.mark.slow

STOP = "you can stop"


@pytest.fixture
def read_reports(project, admin, signed_in):
    """Returns a function that gives the overview's text and the API's latest measurement."""
    client = signed_in(admin)

    def read():
        page = load_page(client, reverse("overview", args=[project.pk])).text
        return page, client.get(f"/api/v1/projects/{project.pk}/measurements/").json()["results"][0]

    return read


def annotate_next(project, user, count, accepts_proposals):
    """Return the reason for which each document was served."""
    reasons = []
    for _ in range(count):
        item = lease_next(project, user)
        annotate_document(item.state.document, user, accepts_proposals)
        release(item.state.document, user)
        reasons.append(item.why)
    return reasons


def test_accepting_proposals_in_sighted_audits_never_says_that_you_can_stop(project, admin, read_reports):
    populate_project(project, 200)
    audit_ids = list(Document.objects.filter(is_evaluation=True).values_list("pk", flat=True))
    Document.objects.filter(pk__in=audit_ids).update(is_blind=True)
    Document.objects.filter(pk__in=audit_ids[:8]).update(is_blind=False)  # as release 0.2 drew them
    for document in Document.objects.filter(pk__in=audit_ids):
        annotate_document(document, admin, accepts_proposals=True)
    measure_project(project)
    page, row = read_reports()
    assert compute_export_f1() < 85
    assert (STOP in page, row["can_stop"], row["figures"]["status"]) == (False, False, "audits_needed")
    assert (row["figures"]["audited_documents"], row["figures"]["audits_unfinished"]) == (2, 28)
    assert "Unfinished: 28" in page
    assert "The queue now serves them first." in page

    assert set(annotate_next(project, admin, 28, accepts_proposals=True)) == {Why.BLIND}
    measure_project(project)
    page, row = read_reports()
    assert (STOP in page, row["can_stop"], row["figures"]["status"]) == (False, False, "review_needed")
    assert row["figures"]["measured"][0] == pytest.approx(compute_export_f1(), abs=1.5)

    annotate_next(project, admin, 100, accepts_proposals=True)
    measure_project(project)
    page, row = read_reports()
    assert (STOP in page, row["can_stop"], "accepted too easily" in page) == (False, False, True)
    assert row["figures"]["measured"][0] == pytest.approx(compute_export_f1(), abs=1.5)


def test_careful_work_is_told_to_stop_until_the_corpus_changes(project, admin, read_reports):
    populate_project(project, 60)
    set_target(project, 93)
    measure_project(project)
    annotate_next(project, admin, 30, accepts_proposals=False)
    measure_project(project)
    assert not read_reports()[1]["can_stop"]
    annotate_next(project, admin, 15, accepts_proposals=False)
    measure_project(project)
    page, row = read_reports()
    assert (STOP in page, row["can_stop"], compute_export_f1() > 93) == (True, True, True)

    set_slot(project, admin, Document.objects.filter(is_evaluation=True)[0].name, 2, "ガ", exophor("読者"))
    page, row = read_reports()
    assert (STOP in page, row["can_stop"], row["freshness"]) == (False, False, "behind")
    run_jobs()
    assert STOP in read_reports()[0]
