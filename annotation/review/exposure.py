"""Which proposals annotators saw, and what the model versions that made them propose for the blind audits."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from annotation.learning import checkpoints
from annotation.learning.inference import compute_proposals
from annotation.models import Judgement, ModelVersion, Project
from annotation.models.judgements import MEMO, drop_undone
from annotation.state import DocumentState
from pas_core.proposals import Proposal, Proposals
from pas_core.review.error_counts import Exposure
from pas_core.review.stopping import select_reference_versions
from pas_core.scorers.interface import Progress


def was_judged_blind(state: DocumentState) -> bool:
    return state.document.is_blind and not any(judgement.shown for judgement in state.judgements)


class VersionHistory:
    """A project's model versions. Unless the starter is the only one, its methods may have to run a model."""

    def __init__(self, project: Project, progress: Progress) -> None:
        self._project, self._progress = project, progress
        self._versions = {version.number: version for version in project.versions.defer("trained_on")}
        self._numbers = {ModelVersion.label_of(number): number or 0 for number in (None, *self._versions)}

    def get_exposures(self, states: Sequence[DocumentState]) -> dict[int, Exposure]:
        """Return the exposure of each document that was annotated beside proposals, by document id."""
        exposures: dict[int, Exposure] = {}
        unrecorded: dict[int, list[DocumentState]] = defaultdict(list)
        for state in states:
            if not state.document.judged_at or was_judged_blind(state):
                continue
            judgements = drop_undone(row for row in state.judgements if row.relation != MEMO and not row.is_reverted)
            if not judgements or (state.proposal_set and state.proposal_set.created_at < judgements[0].created_at):
                number = _get_stored_number(state)
                exposures[state.document.pk] = self._overlay_shown(state, state.proposals, number, judgements)
            elif labels := [judgement.shown["model"] for judgement in judgements if judgement.shown]:
                # The stored proposals are newer than those that were shown. They only stand in for the doubt about
                # slots that a finish left empty.
                judged = {judgement.slot for judgement in judgements}
                empty = {key: row for key, row in state.proposals.items() if key not in judged and not row.targets}
                number = self._numbers.get(labels[0], 0)
                exposures[state.document.pk] = self._overlay_shown(state, empty, number, judgements)
            else:  # an API client may omit `shown`, and may have accepted proposals all the same
                unrecorded[self._find_latest_number(judgements[0].created_at)].append(state)
        for number, group in unrecorded.items():
            for state, proposals in zip(group, self._propose(group, number), strict=True):
                exposures[state.document.pk] = self._overlay_shown(state, proposals, number, [])
        return exposures

    def propose_for_audits(
        self, audits: Sequence[DocumentState], shown_numbers: Collection[int]
    ) -> list[dict[int, Proposals]]:
        """Return each audit's proposals by version, for loadable versions that are close to `shown_numbers`."""
        loadable = sorted(self._get_loadable_numbers(shown_numbers))
        nearest = {min(loadable, key=lambda number: abs(number - shown)) for shown in shown_numbers}
        proposals = {number: self._propose(audits, number) for number in select_reference_versions(nearest)}
        return [{number: rows[index] for number, rows in proposals.items()} for index in range(len(audits))]

    def _find_latest_number(self, timestamp: datetime) -> int:
        """Return the number of the newest loadable version that existed at `timestamp`."""
        numbers = self._get_loadable_numbers()
        return max(number for number in numbers if not number or self._versions[number].created_at < timestamp)

    def _get_loadable_numbers(self, shown_numbers: Collection[int] = ()) -> set[int]:
        """A version that the gate held back is included only if it is among `shown_numbers`."""
        return {0} | {
            number
            for number, version in self._versions.items()
            if version.checkpoint and (version.verdict.get("passes", True) or number in shown_numbers)
        }

    def _propose(self, states: Sequence[DocumentState], number: int) -> list[Proposals]:
        if all(_get_stored_number(state) == number for state in states):
            return [state.proposals for state in states]
        scorer = checkpoints.read_model(self._versions[number].checkpoint)
        return compute_proposals(self._project, states, scorer, number, self._progress)

    def _overlay_shown(
        self, state: DocumentState, proposals: Proposals, number: int, judgements: Sequence[Judgement]
    ) -> Exposure:
        """The first proposal that was recorded for a slot replaces the one in `proposals`, of version `number`."""
        proposals, versions = dict(proposals), dict.fromkeys(range(len(state.parsed.phrases)), number)
        for judgement in reversed(judgements):
            if judgement.shown:
                proposals[judgement.slot] = Proposal(judgement.proposed or (), judgement.shown["confidence"])
                versions[judgement.phrase] = self._numbers.get(judgement.shown["model"], number)
        return Exposure(proposals, versions)


def _get_stored_number(state: DocumentState) -> int:
    return (state.proposal_set and state.proposal_set.version) or 0
