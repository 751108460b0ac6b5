"""Looking for likely mistakes, with models that each learn from one half of people's work and read the other."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from annotation.document_loader import load_document_states, lock_unchanged
from annotation.jobs import Run
from annotation.learning import checkpoints
from annotation.learning.inference import encode
from annotation.learning.retraining import examples_of
from annotation.learning.versions import starter_of
from annotation.models import Document, Project, Suspect
from annotation.review.mistakes import recount_suspects
from annotation.state import DocumentState
from pas_core.batching import chunks
from pas_core.errors import InputError
from pas_core.proposals import Annotated, Proposals
from pas_core.review.mistakes import folds, suspects
from pas_core.review.sampling import training_sample
from pas_core.slots import targets_to_json


def check_job(run: Run) -> None:
    """Evaluation documents are left out: mending them where a model disagrees would bend them toward it."""
    project = run.job.project
    rows = Document.objects.of(project).trainable().order_by("pk").values_list("pk", "syntax_key")
    if not (keys := dict(rows)):
        raise InputError("there is nothing to check yet: no slot outside the evaluation documents is judged")
    starter = checkpoints.load(starter_of(project).checkpoint)
    done = found = 0
    for fold, (others, unseen) in enumerate(folds(keys)):
        examples = examples_of(project, training_sample([], others), run.progress).examples
        scorer = starter.retrain(examples, run.progress, seed=fold) if examples else starter
        for chunk in chunks(unseen):
            run.progress(gettext_noop("Looking for mistakes"), done, len(keys))
            states = list(load_document_states(chunk))
            proposals = list(scorer.propose(encode(project, states, run.progress), project.layers))
            new = _suspects(project, states, proposals)
            with run.writing():
                left = {state.document.pk for state in lock_unchanged(states)}
                Suspect.objects.filter(document__in=chunk, checked_by=None).delete()
                found += len(Suspect.objects.bulk_create([each for each in new if each.document_id in left]))
                recount_suspects(chunk)
            done += len(chunk)
    with run.writing():
        run.finish({"documents": done, "suspects": found})


def _suspects(project: Project, states: Sequence[DocumentState], proposals: Sequence[Proposals]) -> list[Suspect]:
    checked = Suspect.objects.filter(document__in=[state.document for state in states]).exclude(checked_by=None)
    settled = {(each.document_id, each.slot, repr(each.value)) for each in checked}
    found = [
        Suspect(
            project=project,
            document=state.document,
            phrase=slot[0],
            relation=slot[1],
            value=targets_to_json(state.labels.get(*slot) or ()),
            suspicion=suspicion,
            suggestion=None if suggestion is None else targets_to_json(suggestion),
            rule=rule,
        )
        for state, unseen in zip(states, proposals, strict=True)
        for slot, suspicion, suggestion, rule in suspects(Annotated(state.parsed, state.labels, unseen), project.layers)
    ]
    return [each for each in found if (each.document_id, each.slot, repr(each.value)) not in settled]
