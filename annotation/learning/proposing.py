"""Bringing documents' proposals up to the live model, the head of the queue first."""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from django.db.models import Q
from django.utils.translation import gettext_noop

from annotation.document_loader import load_document_states, lock_unchanged
from annotation.jobs import BEAT_SECONDS, Run, recover, run_here
from annotation.learning import checkpoints
from annotation.learning.inference import compute_proposals, has_imported_proposals
from annotation.learning.schedule import request_proposals
from annotation.learning.sharing import call_for_help, claim_batch, claimed_by_others
from annotation.learning.versions import live_version_of
from annotation.models import Document, Job, Project, ProposalSet
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import covering
from annotation.review.measuring import measure_if_stale
from annotation.review.priorities import priority_of, save_priorities
from annotation.state import DocumentState
from pas_core.proposals import dump_proposals
from pas_core.scorers.interface import Progress, Scorer

FIRST_BATCH, BATCH = 16, 200  # batches double from the first, so that annotators can begin at once
TURN_SECONDS = 10


def outdated(project: Project) -> DocumentQuerySet:
    """A finished document keeps whatever proposals a model once gave it, unless the quality is measured by it."""
    documents = Document.objects.of(project)
    if project.live_version is None:
        return documents
    current = Q(proposal_set__version=project.live_version.number, proposal_set__layer_flags=project.layer_flags)
    finished = Q(proposal_set__version__isnull=False, is_evaluation=False, complete_flags__in=covering(project.layers))
    return documents.exclude(current | finished)


def propose_job(run: Run) -> None:
    """Give way after a while to other model work, such as a retrain, and go on behind it."""
    waiting = Job.objects.filter(state=Job.State.QUEUED, needs_model=True, part=0)
    turn_ends = time.monotonic() + TURN_SECONDS
    _refresh(run, lambda: time.monotonic() > turn_ends and waiting.exists())


def propose_here(project: Project, progress: Progress) -> None:
    """For a command that needs the live model's proposals in every unfinished document, worker or no worker."""
    while outdated(project).incomplete_in(project.layers).exists():
        run_here(project, Job.Kind.PROPOSE, lambda run: _refresh(run, lambda: False), progress)


def _refresh(run: Run, should_pause: Callable[[], bool]) -> None:
    project = run.job.project
    run.progress(gettext_noop("Loading the model"), 0, 0)
    version = live_version_of(project)
    layers = project.layers
    # Someone who has just edited a document's syntax is waiting for it.
    order = "complete_flags", "-syntax_revision", "-priority", "id"
    ids = list(outdated(project).order_by(*order).values_list("pk", flat=True))
    left, done, size = deque(ids), 0, FIRST_BATCH
    if not run.job.part:
        call_for_help(project, len(ids))

    def progress(stage: str, *_: int) -> None:
        run.progress(stage, len(ids) - len(left) - len(batch), len(ids))

    while left and not should_pause():
        if not (batch := claim_batch(run, left, size, outdated(project))):
            continue
        progress(gettext_noop("Proposing arguments"))
        states = list(load_document_states(batch))
        proposal_sets = propose(project, states, checkpoints.load(version.checkpoint), version.number, progress)
        with run.writing():
            states = lock_unchanged(states)
            # Another worker may have put a newer model live, whose proposals these must not replace.
            same = Project.objects.filter(pk=project.pk, live_version=version, layer_flags=layers)
            if not same.select_for_update(no_key=True).exists():
                project.refresh_from_db()
                break
            save_proposals(states, proposal_sets)
        done, size = done + len(batch), min(2 * size, BATCH)
    while not run.job.part and claimed_by_others(run.job) and not should_pause():
        run.progress(gettext_noop("Waiting for the other workers"), 0, 0)
        time.sleep(BEAT_SECONDS)
        if run.job.is_command:
            recover()  # there may be no worker left to notice that one has died
    with run.writing():
        run.finish({"documents": done})
        if run.job.part:
            return
        if outdated(project).exists():
            request_proposals(project)
        else:
            measure_if_stale(project)


def propose(
    project: Project, states: Sequence[DocumentState], scorer: Scorer, number: int, progress: Progress
) -> dict[int, ProposalSet]:
    """Return the unsaved proposals of version `number` by document id, and set each document's unsaved priority."""
    proposal_sets = {}
    for state, proposals in zip(states, compute_proposals(project, states, scorer, number, progress), strict=True):
        proposal_sets[state.document.pk] = ProposalSet(
            document=state.document,
            version=number,
            layer_flags=project.layer_flags,
            is_imported=has_imported_proposals(state, number),
            data=dump_proposals(proposals),
        )
        state.document.priority = priority_of(state, project, proposals)
    return proposal_sets


def save_proposals(states: Sequence[DocumentState], proposal_sets: Mapping[int, ProposalSet]) -> None:
    """Save what `propose` computed, for the documents of `states` only. Lock the documents first."""
    if not states:
        return
    rows = [proposal_sets[state.document.pk] for state in states]
    flags = rows[0].layer_flags
    documents = Document.objects.filter(pk__in=[row.pk for row in rows])
    documents.exclude(proposed_flags=flags).update(proposed_flags=flags)
    ProposalSet.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["version", "layer_flags", "is_imported", "created_at", "data"],
    )
    save_priorities(states)
