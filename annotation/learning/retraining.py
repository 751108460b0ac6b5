"""A retrain: from the starter, on what people have judged, to a new version that goes live if it passes the gate."""

from dataclasses import dataclass, field

from django.db.models import Max
from django.utils.translation import gettext_noop

from annotation.document_loader import load_document_states, lock_unchanged
from annotation.jobs import Run
from annotation.learning import checkpoints
from annotation.learning.assessing import assess
from annotation.learning.inference import encode
from annotation.learning.proposing import propose, save_proposals
from annotation.learning.schedule import request_proposals
from annotation.learning.versions import live_version_of, starter_of
from annotation.models import Completion, Document, Project
from annotation.models.judgements import MEMO
from annotation.models.splits import TrainedText
from pas_core.batching import chunks
from pas_core.errors import InputError
from pas_core.review.sampling import training_sample
from pas_core.scorers.interface import Example, Progress

QUEUE_HEAD = 32
NOTHING_TO_LEARN = "there is nothing to learn from yet: no slot outside the evaluation documents is judged"


@dataclass
class Material:
    """What a model learns from, and the ids that say where it came from."""

    examples: list[Example] = field(default_factory=list)
    documents: list[int] = field(default_factory=list)
    judgements: list[int] = field(default_factory=list)
    completions: list[int] = field(default_factory=list)
    imported_documents: int = 0


def retrain_job(run: Run) -> None:
    project = run.job.project
    run.progress(gettext_noop("Collecting judgements"), 0, 0)
    with run.writing():
        document_ids = _claim_training_documents(project)
    material = examples_of(project, document_ids, run.progress)
    if not material.examples:
        raise InputError(NOTHING_TO_LEARN)
    live = live_version_of(project)
    number = project.versions.aggregate(last=Max("number"))["last"] + 1
    scorer = checkpoints.load(starter_of(project).checkpoint).retrain(material.examples, run.progress, seed=number)
    material.examples.clear()
    checkpoint = checkpoints.store(scorer)
    scorer = checkpoints.load(checkpoint)  # as it was saved, so that scores and proposals are the version's own
    scores, verdict = assess(project, scorer, live, run.progress)

    run.progress(gettext_noop("Refreshing the head of the queue"), 0, 0)
    queue = Document.objects.of(project).waiting().order_by("-priority", "id")
    states = list(load_document_states(list(queue.values_list("pk", flat=True)[:QUEUE_HEAD])))
    proposal_sets = propose(project, states, scorer, number, run.progress)
    with run.writing():
        states = lock_unchanged(states)
        version = project.versions.create(
            number=number,
            checkpoint=checkpoint,
            learned={
                "documents": len(material.documents),
                "judgements": len(material.judgements),
                "imported_documents": material.imported_documents,
            },
            trained_on={
                "documents": material.documents,
                "judgements": material.judgements,
                "completions": material.completions,
            },
            scores=scores,
            verdict=verdict.to_json(),
        )
        # An admin may have pinned a version while this one was trained.
        unpinned = Project.objects.filter(pk=project.pk, is_pinned=False)
        if is_live := verdict.passes and bool(unpinned.update(live_version=version)):
            project.live_version = version
            save_proposals(states, proposal_sets)
            request_proposals(project)
        run.finish(
            {"version": number, "live": is_live, "learned": version.learned, "scores": scores, "gate": version.verdict}
        )


def training_documents(project: Project) -> list[int]:
    documents = Document.objects.of(project).trainable().values_list("pk", flat=True)
    judged, imported = documents.exclude(judged_at=None), documents.filter(judged_at=None)
    return training_sample(list(judged.order_by("-judged_at")), list(imported.order_by("pk")))


def _claim_training_documents(project: Project) -> list[int]:
    """Select the training documents and record their texts, so that none is drawn for evaluation afterwards.

    Call it in a transaction. An import takes the same project lock before it draws.
    """
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    document_ids = training_documents(project)
    text_keys = dict(Document.objects.filter(pk__in=document_ids).values_list("pk", "text_key"))
    rows = [TrainedText(project=project, document_id=pk, text_key=text_key) for pk, text_key in text_keys.items()]
    TrainedText.objects.bulk_create(rows, ignore_conflicts=True)
    return [pk for pk in document_ids if pk in text_keys]


def examples_of(project: Project, ids: list[int], progress: Progress) -> Material:
    material = Material()
    for chunk in chunks(ids):
        progress(gettext_noop("Collecting judgements"), len(material.examples), len(ids))
        states = [state for state in load_document_states(chunk) if state.labels.slots or state.labels.complete]
        material.examples += map(Example, encode(project, states, progress), [state.labels for state in states])
        for state in states:
            material.documents.append(state.document.pk)
            material.judgements += [j.pk for j in state.standing.values() if j.relation != MEMO]
            material.imported_documents += bool(state.imported.labels.slots)
        latest = Completion.objects.effective().filter(document__in=chunk).values("document").annotate(last=Max("pk"))
        material.completions += [row["last"] for row in latest]
    return material
