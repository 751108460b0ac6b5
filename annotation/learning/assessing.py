"""Scoring model versions: the gate that a new one must pass, and two of them side by side."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_noop

from annotation.document_loader import load_document_states
from annotation.job_payloads import ComparePayload
from annotation.jobs import Run
from annotation.learning import checkpoints
from annotation.learning.basis import get_evaluation_basis
from annotation.learning.inference import encode
from annotation.learning.versions import starter_of
from annotation.models import Document, ModelVersion, Project
from annotation.models.documents import DocumentQuerySet
from annotation.state import DocumentState
from pas_core.entities import referent
from pas_core.metrics import Score
from pas_core.proposals import Proposals, proposed_slots
from pas_core.review import gate
from pas_core.review.gate import Sample
from pas_core.review.uncertainty import MIN_DOCUMENTS
from pas_core.scorers.interface import Progress, Scorer
from pas_core.slots import targets_to_json

EVALUATION_DOCUMENTS = 300
DIFFERENCES = 50


def evaluation_documents(project: Project) -> DocumentQuerySet:
    """The project's own audits once there are enough, for imported gold may be from another domain."""
    documents = Document.objects.of(project).fit()
    audited = documents.audited(project.layers)
    if audited.count() >= MIN_DOCUMENTS:
        return audited
    return documents.filter(is_evaluation=True).complete_in(project.layers)


def assess(
    project: Project, new: Scorer, live: ModelVersion, progress: Progress
) -> tuple[dict[str, Any], gate.Verdict]:
    """The scores of the new model and its rivals on the same documents, and whether it may go live."""
    progress(gettext_noop("Scoring the evaluation documents"), 0, 0)
    _, samples = load_samples(project, evaluation_documents(project), EVALUATION_DOCUMENTS, progress)
    previous, starter = (checkpoints.load(version.checkpoint) for version in (live, starter_of(project)))

    def unfinished(most: int) -> list[Sample]:
        return load_samples(project, Document.objects.of(project).waiting(), most, progress)[1]

    scores, verdict = gate.assess(new, previous, starter, samples, unfinished, project.layers)
    rows = {name: Score.of(each).row() for name, each in scores.items()}
    return {"documents": len(samples), **rows} if samples else {}, verdict


def compare_job(run: Run) -> None:
    """With no finished evaluation document there are no scores, and other documents show how the two differ."""
    project, layers = run.job.project, run.job.project.layers
    payload = ComparePayload.from_json(run.job.params)
    versions = [project.versions.get(number=number) for number in payload.version_numbers]
    basis = get_evaluation_basis(project)
    run.progress(gettext_noop("Scoring the evaluation documents"), 0, 0)
    states, samples = load_samples(project, evaluation_documents(project), EVALUATION_DOCUMENTS, run.progress)
    result: dict[str, Any] = {
        "labels": [str(version) for version in versions],
        "documents": len(samples),
        "basis": basis,
    }
    scorers = [checkpoints.load(version.checkpoint) for version in versions]
    if samples:
        old, new = (gate.scores_of(scorer, samples, layers) for scorer in scorers)
        totals = [Score.of(old), Score.of(new)]
        cases = [case for case in totals[0].protocol.cases if any(case == seen for seen, _ in totals[0].gold)]
        result["rows"] = [(case, [total.row(case and [case]) for total in totals]) for case in ("", *cases)]
        result["gain"] = gate.gain(new, old).rounded().to_json() if len(samples) >= MIN_DOCUMENTS else None
    else:
        sighted = Document.objects.of(project).filter(is_blind=False)  # the list must not show a blind one's proposals
        states, samples = load_samples(project, sighted, gate.STAND_IN_DOCUMENTS, run.progress)
    first, second = (gate.propose(scorer, samples, layers) for scorer in scorers)
    differences = [row for each in zip(states, first, second, strict=True) for row in _differences(*each)]
    with run.writing():
        run.finish({**result, "differing": len(differences), "differences": differences[:DIFFERENCES]})


def load_samples(
    project: Project, documents: DocumentQuerySet, most: int, progress: Progress
) -> tuple[Sequence[DocumentState], list[Sample]]:
    states = list(load_document_states(list(documents.order_by("digest").values_list("pk", flat=True)[:most])))
    encodings = encode(project, states, progress)
    return states, [Sample(state.parsed, state.labels, each) for state, each in zip(states, encodings, strict=True)]


def _differences(state: DocumentState, first: Proposals, second: Proposals) -> list[dict[str, Any]]:
    answers = proposed_slots(first), proposed_slots(second)
    return [
        {
            "document": state.document.pk,
            "phrase": key[0],
            "text": state.parsed.phrases[key[0]].surface,
            "relation": key[1],
            "answers": [targets_to_json(slots.get(key, ())) for slots in answers],
            "judged": None if (judged := state.labels.get(*key)) is None else targets_to_json(judged),
        }
        for key in sorted(answers[0].keys() | answers[1].keys())
        if len({tuple(map(referent, slots.get(key, ())[:1])) for slots in answers}) > 1
    ]
