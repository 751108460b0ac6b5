"""GET requests enqueue no jobs, and stale results are renewed all the same."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from annotation.learning.scoring import plan_scoring
from annotation.models import Document, Job
from annotation.refreshing import enqueue_due_results
from annotation.review.measuring import plan_measurement
from annotation.team.agreement import plan_agreement
from tests.support import run_jobs
from tests.team import annotate, exophor
from tests.webapp.api_queries import filter_query
from tests.webapp.furnished import furnish
from tests.webapp.page_loading import load_page
from tests.webapp.test_access import ROWS

pytestmark = pytest.mark.slow

JOB_KIND_BY_PAGE = {"overview": Job.Kind.MEASURE, "versions": Job.Kind.SCORE, "dashboard": Job.Kind.AGREEMENT}


@pytest.fixture
def path_ids(project, admin):
    """The ids for URLs of a project whose measurement, scores and agreement are all stale."""
    path_ids = furnish(project, admin)
    Document.objects.filter(name="demo-01").update(is_evaluation=True)
    for username in ("annotator-1", "annotator-2"):
        annotate(project, User.objects.get(username=username), {(2, "ガ"): exophor("著者")}, "demo-04")
    assert not Job.objects.filter(state__in=Job.ACTIVE).exists()
    assert all(plan_job(project) for plan_job in (plan_measurement, plan_scoring, plan_agreement))
    return path_ids


def get_queued_kinds():
    return list(Job.objects.filter(state=Job.State.QUEUED).order_by("pk").values_list("kind", flat=True))


def test_a_get_of_any_url_enqueues_no_job(path_ids, signed_in):
    client = signed_in(User.objects.get(username="site-admin"))
    path_ids = {**path_ids, "table": "agreement"}
    query = {"document": path_ids["document"], "phrase": 0, "table": "agreement", "at": 0, "revision": 0}
    job_count = Job.objects.count()
    success_count = 0
    for (name, method), (path_parameters, _) in ROWS.items():
        url = reverse(name, args=[path_ids[parameter] for parameter in path_parameters.split()])
        response = client.get(url, filter_query(url, query) if method == "get" else {})
        success_count += response.status_code == 200
        assert Job.objects.count() == job_count, name
    assert success_count > 60


def test_a_page_with_a_stale_result_enqueues_one_job_by_a_post_and_then_polls(path_ids, project, admin, signed_in):
    client = signed_in(admin)
    for name, kind in JOB_KIND_BY_PAGE.items():
        url = reverse(name, args=[project.pk])
        assert "hx-post" not in client.get(url, headers={"HX-Request": "true"}).text
        load_page(client, url)
        assert "hx-get" in client.post(url, headers={"HX-Request": "true"}).text
        assert get_queued_kinds() == [kind]
        run_jobs()
        assert re.search(r'<div id="live"\s*>', client.get(url).text)


def test_an_annotators_post_to_the_overview_enqueues_nothing(path_ids, project, signed_in):
    client = signed_in(User.objects.get(username="annotator-1"))
    assert client.post(reverse("overview", args=[project.pk])).status_code == 200
    assert get_queued_kinds() == []


def test_an_api_client_that_only_polls_gets_a_new_measurement(path_ids, admin, signed_in):
    client = signed_in(admin)
    url = f"/api/v1/projects/{path_ids['project']}/measurements/"
    assert client.get(url).json()["results"][0]["freshness"] != "current"
    one_hour_ago = timezone.now() - timedelta(hours=1)
    Job.objects.update(created_at=one_hour_ago, finished_at=one_hour_ago)
    enqueue_due_results()
    run_jobs()
    assert client.get(url).json()["results"][0]["freshness"] == "current"
