import time

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from annotation import jobs
from annotation.job_payloads import ExportPayload, ImportPayload, TrainPayload
from annotation.models import Job
from tests.concurrency import postgresql_only
from tests.support import at_once


@pytest.fixture
def rung():
    """The ids that the broker was rung for."""
    ids = []

    def hear(job, **_):
        ids.append(job.pk)

    jobs.job_waiting.connect(hear)
    yield ids
    jobs.job_waiting.disconnect(hear)


def fall_silent():
    Job.objects.update(heartbeat=timezone.now() - 2 * jobs.STALE)
    jobs.recover()


def test_a_message_that_comes_many_times_runs_the_job_once(project):
    job = jobs.enqueue(project, ExportPayload("partial"))
    assert sum(run is not None for run in at_once(lambda _: jobs.claim(job.pk), 6)) == 1


def test_a_second_retrain_waits_for_the_first_and_a_third_joins_it(project, rung):
    first = jobs.claim(jobs.enqueue(project, TrainPayload()).pk)
    second = jobs.enqueue(project, TrainPayload())
    assert jobs.enqueue(project, TrainPayload()) == second
    assert jobs.claim(second.pk) is None
    rung.clear()
    first.perform(lambda run: run.finish({}))
    assert rung == [second.pk]
    assert jobs.claim(second.pk)


def test_a_silent_job_is_sent_again_and_its_first_worker_can_write_no_more(project, rung):
    job = jobs.enqueue(project, TrainPayload())
    first = jobs.claim(job.pk)
    jobs.recover()
    assert rung == [job.pk]
    fall_silent()
    assert rung == [job.pk, job.pk]
    second = jobs.claim(job.pk)
    with pytest.raises(jobs.Stopped), first.writing():
        pass
    with second.writing():
        second.finish({"by": "second"})
    assert Job.objects.get().result == {"by": "second"}


def test_a_job_whose_message_was_lost_is_rung_again(project, rung):
    job = jobs.enqueue(project, ImportPayload())
    fall_silent()
    assert rung == [job.pk, job.pk]


def test_a_job_that_kills_every_worker_is_given_up(project):
    job = jobs.enqueue(project, TrainPayload())
    while jobs.claim(job.pk):
        fall_silent()
    assert Job.objects.values_list("state", "attempt").get() == (Job.State.FAILED, jobs.MAX_ATTEMPTS)


def test_a_job_completes_after_its_worker_was_killed_ten_times(project):
    job = jobs.enqueue(project, TrainPayload())
    for _ in range(10):
        assert jobs.claim(job.pk)
        fall_silent()
    jobs.claim(job.pk).perform(lambda run: run.finish({}))
    assert Job.objects.get().state == Job.State.DONE


@postgresql_only
@pytest.mark.parametrize("cleanup_error", [None, transaction.TransactionManagementError])
def test_a_job_whose_database_connection_is_killed_is_dispatched_again_without_using_an_attempt(
    project, rung, cleanup_error
):
    def kill_connection(run):
        try:
            with run.writing():
                connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        finally:
            if cleanup_error:
                raise cleanup_error

    job = jobs.enqueue(project, TrainPayload())
    with pytest.raises(cleanup_error or OperationalError):
        jobs.claim(job.pk).perform(kill_connection)
    assert Job.objects.values_list("state", "attempt").get() == (Job.State.QUEUED, 0)
    assert rung == [job.pk, job.pk]


def test_a_database_error_that_recurs_with_a_live_connection_fails_the_job_in_the_end(project):
    def raise_error(run):
        raise OperationalError("out of memory for query result")

    job = jobs.enqueue(project, TrainPayload())
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(OperationalError):
            jobs.claim(job.pk).perform(raise_error)
        fall_silent()
    assert Job.objects.values_list("state", "error").get() == (
        "failed",
        "OperationalError: out of memory for query result",
    )


def test_progress_reaches_the_table_and_a_cancel_reaches_the_work(project):
    def work(run):
        for _ in range(200):
            run.progress("Counting", 1, 3)
            if Job.objects.filter(stage="Counting", done=1, total=3).exists():
                jobs.cancel(run.job)
            time.sleep(0.05)

    with pytest.raises(jobs.Stopped):
        jobs.run_here(project, Job.Kind.TRAIN, work)
    assert Job.objects.get().state == Job.State.CANCELLED


def test_a_fault_is_kept_for_the_page(project):
    with pytest.raises(ZeroDivisionError):
        jobs.run_here(project, Job.Kind.TRAIN, lambda run: 1 / 0)
    assert Job.objects.values_list("state", "error").get() == ("failed", "ZeroDivisionError: division by zero")
