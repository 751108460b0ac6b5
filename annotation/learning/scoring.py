"""Scoring the model versions against the evaluation gold as it is now.

`ModelVersion.scores` records what the gate saw at training time, and is never updated.
"""

from typing import Any

from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.job_payloads import ScorePayload
from annotation.learning import checkpoints
from annotation.learning.assessing import EVALUATION_DOCUMENTS, evaluation_documents, load_samples
from annotation.learning.basis import get_evaluation_basis
from annotation.learning.versions import usable_versions
from annotation.models import Census, Job, Project
from pas_core.metrics import Score
from pas_core.review import gate

MAX_SCORED_VERSIONS = 10  # the newest; the starter and the live version are scored too


def get_current_scores(project: Project) -> dict[int, dict[str, Any]]:
    """Return the scores by version number, or nothing if the evaluation gold has changed since they were computed."""
    job = project.jobs.filter(kind=Job.Kind.SCORE, state=Job.State.DONE).order_by("pk").last()
    if not job or job.result["basis"] != get_evaluation_basis(project):
        return {}
    return {int(number): row for number, row in job.result["scores"].items()}


def plan_scoring(project: Project) -> ScorePayload | None:
    """Return the payload of the job that would update the scores, or None if no new job is needed.

    None is needed if the last job had the same payload, because a job that failed would only fail again.
    """
    if not Census.objects.of(project).filter(is_evaluation=True).complete().total():
        return None
    payload = ScorePayload(get_evaluation_basis(project), tuple(_select_numbers(project)))
    last_job = project.jobs.filter(kind=Job.Kind.SCORE).order_by("pk").last()
    if last_job and (last_job.state == Job.State.QUEUED or last_job.payload == payload):
        return None
    return payload


def score_job(run: jobs.Run) -> None:
    project = run.job.project
    basis, scores = get_evaluation_basis(project), get_current_scores(project)
    run.progress(gettext_noop("Scoring the evaluation documents"), 0, 0)
    _, samples = load_samples(project, evaluation_documents(project), EVALUATION_DOCUMENTS, run.progress)
    versions = (
        list(usable_versions(project).filter(number__in={*_select_numbers(project)} - scores.keys())) if samples else []
    )
    for index, version in enumerate(versions):
        run.progress(gettext_noop("Scoring the evaluation documents"), index, len(versions))
        row = Score.of(gate.scores_of(checkpoints.read_model(version.checkpoint), samples, project.layers)).row()
        scores[version.number] = {**row, "documents": len(samples)}
    with run.writing():
        run.finish({"basis": basis, "scores": scores})


def _select_numbers(project: Project) -> list[int]:
    newest = usable_versions(project).order_by("-number").values_list("number", flat=True)[:MAX_SCORED_VERSIONS]
    return sorted({0, *newest, project.live_version.number if project.live_version else 0})
