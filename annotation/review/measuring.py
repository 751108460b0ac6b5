"""Measuring how good the export with proposals is, and setting the queue's bar by the project's target."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.document_loader import load_document_states
from annotation.job_payloads import MeasurePayload
from annotation.learning.basis import Freshness, get_measurement_basis
from annotation.models import Census, Document, Job, Project, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import covering
from annotation.review.audits import AuditSample, draw_missing_audits, load_audit_sample
from annotation.review.exposure import VersionHistory
from annotation.review.priorities import priority_of, save_priorities
from annotation.state import DocumentState
from pas_core.batching import chunks
from pas_core.proposals import filled_in
from pas_core.relations import Layer, layer_of
from pas_core.review.audits import calibration
from pas_core.review.error_counts import AuditCounts, DocumentCounts, count_audit, count_document
from pas_core.review.planning import plan_remaining_review
from pas_core.review.quality import estimate_quality
from pas_core.review.selection import effort
from pas_core.review.stopping import get_status
from pas_core.review.uncertainty import MIN_DOCUMENTS
from pas_core.scorers.interface import Progress

SAMPLE_DOCUMENTS = 2000  # a larger project is measured on a sample, and the interval allows for that
BAR_TOLERANCE = 0.15  # a smaller change is not worth putting the whole queue in order again


def plan_measurement(project: Project) -> MeasurePayload | None:
    """Return the payload of the job that would update the quality estimate, or None if no new job is needed.

    None is needed if the last job had the same basis, because a job that failed would only fail again.
    """
    if not Census.objects.of(project).total():
        return None
    basis = get_measurement_basis(project)
    measurement = project.measurements.order_by("pk").last()
    if measurement and basis.get_freshness(measurement) is Freshness.CURRENT:
        return None
    payload = MeasurePayload((basis.scope, basis.progress))
    last_job = project.jobs.filter(kind=Job.Kind.MEASURE).order_by("pk").last()
    if last_job and (last_job.state == Job.State.QUEUED or last_job.payload == payload):
        return None
    return payload


def measure_if_stale(project: Project) -> None:
    if payload := plan_measurement(project):
        jobs.enqueue(project, payload)


def measure_job(run: jobs.Run) -> None:
    project = run.job.project
    documents, layers = Document.objects.of(project).fit(), project.layers
    # The basis is read before the data, so that a concurrent change leaves the measurement stale.
    basis, audits = get_measurement_basis(project), load_audit_sample(project)
    if not (count := documents.count()) or _awaits_proposals(documents, layers):
        with run.writing():
            return run.finish({})  # the proposing job requests another measurement when it ends
    is_measurable = len(audits.states) >= MIN_DOCUMENTS
    if is_measurable and not run.job.needs_model and project.versions.filter(number__gt=0).exists():
        return run.hand_to_model_worker()
    with run.writing():
        drawn_count = draw_missing_audits(project, audits.progress)
    if drawn_count:
        basis, audits = get_measurement_basis(project), load_audit_sample(project)

    # A digest is as good as a random number, and gives the same sample each time.
    sample = list(documents.order_by("digest").values_list("pk", flat=True)[:SAMPLE_DOCUMENTS])
    history = VersionHistory(project, run.progress) if is_measurable else None
    corpus, spent = _survey(project, sample, history, run.progress)
    audit_counts = _count_audits(project, audits, corpus, history) if history else []
    estimate = estimate_quality(corpus, audit_counts, len(sample) / count)
    plan = plan_remaining_review(corpus, estimate, project.target, len(sample) / count)
    figures = {
        "basis": [basis.scope, basis.progress],
        "layers": layers.names,
        "target": project.target,
        "status": get_status(estimate, project.target, audits.progress, not documents.unfinished().exists()),
        "expected": estimate.expected,
        "measured": estimate.measured and estimate.measured.to_json(),
        "anchoring": estimate.anchoring
        and {"gap": estimate.anchoring.to_json(), "is_evident": estimate.anchoring.low > 0},
        "bar": plan.bar,
        "documents_left": plan.documents_left,
        "predicates_left": plan.predicates_left,
        **_describe_audits(project, audits),
    }
    if abs(plan.bar / project.bar - 1) > BAR_TOLERANCE:
        _set_bar(run, plan.bar)
    with run.writing():
        project.measurements.filter(effort=spent).delete()
        project.measurements.create(effort=spent, figures=figures)
        return run.finish({"documents": len(sample)})


def _awaits_proposals(documents: DocumentQuerySet, layers: Layer) -> bool:
    """Finished work needs proposals too: an audit in all of `layers`, and other work to tell what was accepted."""
    audits = documents.audited(layers).exclude(proposed_flags__in=covering(layers))
    judged = documents.filter(judged_at__isnull=False, proposed_flags=0)
    return documents.without_proposals(layers).exists() or audits.exists() or judged.exists()


def _count_audits(
    project: Project, audits: AuditSample, corpus: Sequence[DocumentCounts], history: VersionHistory
) -> list[AuditCounts]:
    proposals = history.propose_for_audits(audits.states, {number for counts in corpus for number in counts.reviewed})
    return [
        count_audit(state.annotated, project.layers, versions, state.imported.labels)._replace(weight=weight)
        for state, versions, weight in zip(audits.states, proposals, audits.weights, strict=True)
    ]


def _describe_audits(project: Project, audits: AuditSample) -> dict[str, Any]:
    return {
        "audited_documents": audits.progress.finished,
        "audited_predicates": sum(len(_predicates(state, project)) for state in audits.states),
        "audits_unfinished": audits.progress.unfinished,
        "audits_missing": audits.progress.missing,
        "audits_are_representative": audits.progress.is_representative,
        "calibration": calibration([state.annotated for state in audits.states], project.layers),
    }


def _survey(
    project: Project, ids: Sequence[int], history: VersionHistory | None, progress: Progress
) -> tuple[list[DocumentCounts], float]:
    """Return the documents' counts, and the effort that has gone into those of them that did not come complete.

    Without `history`, the proposals that annotators saw are not counted.
    """
    corpus: list[DocumentCounts] = []
    spent = whole = 0.0
    for chunk in chunks(ids):
        progress(gettext_noop("Measuring the quality"), len(corpus), len(ids))
        visits = Counter(Visit.objects.filter(document__in=chunk, skipped=False).values_list("document", flat=True))
        states = list(load_document_states(chunk))
        exposures = history.get_exposures(states) if history else {}
        for state in states:
            exposure = exposures.get(state.document.pk)
            corpus.append(count_document(state.annotated, project.layers, exposure, state.imported.labels))
            if project.layers not in state.imported.labels.complete:
                size, judged = state.document.phrases, {phrase for phrase, _ in state.standing}
                whole += effort(len(_predicates(state, project)), size)
                spent += effort(len(judged), size * max(1, visits[state.document.pk])) if judged else 0
    return corpus, round(spent / whole, 4) if whole else 0.0


def _predicates(state: DocumentState, project: Project) -> set[int]:
    slots = {**state.labels.slots, **filled_in(state.labels, state.proposals, project.layers)}
    return {phrase for (phrase, relation), targets in slots.items() if targets and layer_of(relation) in project.layers}


def _set_bar(run: jobs.Run, bar: float) -> None:
    project = run.job.project
    project.bar = bar
    ids = list(Document.objects.of(project).waiting().values_list("pk", flat=True))
    for number, chunk in enumerate(chunks(ids)):
        run.progress(gettext_noop("Putting the queue in order"), number * len(chunk), len(ids))
        with run.writing():
            states = list(load_document_states(chunk))
            for state in states:
                state.document.priority = priority_of(state, project)
            save_priorities(states)
    with run.writing():
        project.save(update_fields=["bar"])
