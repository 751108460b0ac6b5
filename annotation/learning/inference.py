"""Running a model version on a project's documents."""

from collections.abc import Sequence

from annotation.learning import checkpoints
from annotation.learning.encodings import encodings_of
from annotation.learning.versions import starter_of
from annotation.models import Project
from annotation.state import DocumentState
from pas_core.proposals import Proposals, overlay
from pas_core.scorers.interface import Progress, Scorer


def encode(project: Project, states: Sequence[DocumentState], progress: Progress) -> list[bytes]:
    """Every version reads the starter's encodings, so only the starter ever loads an encoder."""
    return encodings_of(states, checkpoints.load(starter_of(project).checkpoint), progress)


def has_imported_proposals(state: DocumentState, number: int) -> bool:
    """Whether the proposals that came with the file replace those of version `number`. They replace the starter's."""
    return number == 0 and bool(state.imported.guesses)


def compute_proposals(
    project: Project, states: Sequence[DocumentState], scorer: Scorer, number: int, progress: Progress
) -> list[Proposals]:
    """Return the proposals that annotators get from `scorer`, which is version `number`, in the order of `states`."""
    predictions = scorer.propose(encode(project, states, progress), project.layers)
    return [
        overlay(proposals, state.imported.guesses) if has_imported_proposals(state, number) else proposals
        for state, proposals in zip(states, predictions, strict=True)
    ]
