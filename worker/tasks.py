import logging

from kombu.exceptions import OperationalError

from annotation import jobs
from annotation.corpus.exporting import export_job
from annotation.corpus.uploads import import_job
from annotation.learning.assessing import compare_job
from annotation.learning.checking import check_job
from annotation.learning.proposing import propose_job
from annotation.learning.retraining import retrain_job
from annotation.learning.scoring import score_job
from annotation.models import Job
from annotation.operations.conflicts import is_conflict
from annotation.releases.publishing import release_job
from annotation.review.measuring import measure_job
from annotation.team.agreement import agreement_job
from annotation.team.reverting import revert_job
from pas_core.errors import InputError
from worker.app import app

logger = logging.getLogger(__name__)

WORK: dict[str, jobs.Work] = {
    Job.Kind.IMPORT: import_job,
    Job.Kind.EXPORT: export_job,
    Job.Kind.PROPOSE: propose_job,
    Job.Kind.TRAIN: retrain_job,
    Job.Kind.COMPARE: compare_job,
    Job.Kind.CHECK: check_job,
    Job.Kind.MEASURE: measure_job,
    Job.Kind.AGREEMENT: agreement_job,
    Job.Kind.RELEASE: release_job,
    Job.Kind.REVERT: revert_job,
    Job.Kind.SCORE: score_job,
}


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    if run := jobs.claim(job_id):
        try:
            run.perform(WORK[run.job.kind])
        except InputError as error:  # the job holds the message for its page; anything else is logged as a fault
            logger.info("%s ended: %s", run.job, error)
        except Exception as error:
            if not is_conflict(error):
                raise
            logger.warning("%s conflicted with another transaction: %r", run.job, error)


def ring(job: Job) -> None:
    try:
        run_job.apply_async((job.pk,), queue=job.queue)
    except (OperationalError, OSError) as error:
        logger.warning("The broker cannot be reached (%s), so %s waits until it can.", error, job)
