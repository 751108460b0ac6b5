from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from annotation.corpus.managing import Action
from annotation.learning.basis import Freshness, get_measurement_basis
from annotation.learning.scoring import get_current_scores
from annotation.models import Document, Job, Project
from annotation.refreshing import MAX_COOLDOWN, MIN_COOLDOWN, enqueue_due_results
from annotation.team.agreement import get_agreement_status
from pas_core.knp.marks import Rels
from tests.support import demo, import_text, run_jobs, set_slot
from tests.team import annotate, change, exophor, member


@pytest.fixture
def stale_project(project, admin):
    """A project that was measured, and then got one more judgement."""
    import_text(project, demo(2), rels=Rels.IGNORE)
    run_jobs()
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("著者"))
    return project


def set_job_times(age, duration=timedelta(0)):
    Job.objects.update(finished_at=timezone.now() - age)
    Job.objects.update(created_at=F("finished_at") - duration)


def enqueue_and_list_kinds():
    enqueue_due_results()
    return list(Job.objects.filter(state=Job.State.QUEUED).values_list("kind", flat=True))


def test_a_stale_measurement_is_renewed_once_after_the_cooldown(stale_project):
    set_job_times(age=timedelta(0))
    assert enqueue_and_list_kinds() == []
    set_job_times(age=MIN_COOLDOWN)
    assert enqueue_and_list_kinds() == enqueue_and_list_kinds() == [Job.Kind.MEASURE]
    run_jobs()
    basis = get_measurement_basis(Project.objects.get())
    assert basis.get_freshness(stale_project.measurements.latest("pk")) is Freshness.CURRENT
    set_job_times(age=MAX_COOLDOWN)
    assert enqueue_and_list_kinds() == []


def test_a_slow_job_has_a_longer_cooldown_up_to_the_limit(stale_project):
    set_job_times(age=MAX_COOLDOWN / 2, duration=timedelta(hours=1))
    assert enqueue_and_list_kinds() == []
    set_job_times(age=MAX_COOLDOWN, duration=timedelta(hours=1))
    assert enqueue_and_list_kinds() == [Job.Kind.MEASURE]


def test_a_failed_job_is_not_repeated_on_the_same_data(stale_project):
    set_job_times(age=MAX_COOLDOWN)
    assert enqueue_and_list_kinds() == [Job.Kind.MEASURE]
    Job.objects.filter(state=Job.State.QUEUED).update(state=Job.State.FAILED)
    set_job_times(age=MAX_COOLDOWN)
    assert enqueue_and_list_kinds() == []


def test_empty_and_deleted_projects_get_no_jobs(stale_project):
    Project.objects.update(deleted_at=timezone.now())
    Project.objects.create(name="Empty")
    set_job_times(age=MAX_COOLDOWN)
    assert enqueue_and_list_kinds() == []


def test_scores_and_agreement_are_computed_without_a_request(project):
    import_text(project, demo(1), rels=Rels.GOLD)
    Document.objects.update(is_evaluation=True)
    import_text(project, demo(2).removeprefix(demo(1)), "open.knp", rels=Rels.IGNORE)
    annotators = [member(project, "first"), member(project, "second")]
    change(project, Action.DOUBLE, "demo-02")
    assert get_agreement_status(project) == (Job.State.DONE, "", [])
    for annotator in annotators:
        annotate(project, annotator, {(2, "ガ"): exophor("著者")}, "demo-02")
    run_jobs()
    assert get_agreement_status(project) == (Job.State.QUEUED, "", [])

    enqueue_due_results()
    run_jobs()
    status = get_agreement_status(project)
    assert (status.state, status.rows[0]["f1"]) == (Job.State.DONE, 100)
    assert get_current_scores(project)[0]["documents"] == 1
