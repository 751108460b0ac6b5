"""Resolve a document's imported annotation and its judgements into its current labels.

Nothing here accesses the database. annotation.document_loader reads the rows.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.models import Document, Judgement, Line, ProposalSet, Reading, Stage, Use
from annotation.models.judgements import MEMO, drop_undone
from pas_core import document as core
from pas_core.corpus.meaning import Meaning, interpret
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_document
from pas_core.proposals import Annotated, Proposals, load_proposals
from pas_core.relations import ALL_LAYERS, NO_LAYERS, Layer, layer_of
from pas_core.review.agreement import Pair
from pas_core.slots import Labels, SlotKey, Slots

# Without the cache, every write to a long document would parse it again. Results are shared: never mutate one.
parse_knp = lru_cache(maxsize=4)(read_document)


@dataclass(frozen=True)
class DocumentRows:
    """Everything stored about a document that its state depends on."""

    document: Document
    knp: str  # the text at `document.syntax_revision`
    sidecar_record: Any
    judgements: Sequence[Judgement]  # all of them, oldest first
    finished_readings: Sequence[Reading]  # empty unless the document's stage is COMPARED
    finished_layers_by_user: Mapping[int, Layer]  # empty unless `document.is_private`
    proposal_set: ProposalSet | None


class DocumentState:
    """The labels, memos and proposals that follow from `source`. Derived values are computed on first access.

    It omits practice, and all work in a sealed document, so nothing that is built on it can leak either.
    Code that displays a document to a user calls `seen_by` first.
    """

    def __init__(self, source: DocumentRows) -> None:
        self.source = source
        self.document = source.document

    @cached_property
    def parsed(self) -> core.Document:
        return parse_knp(self.source.knp, self.document.name)

    @cached_property
    def imported(self) -> Meaning:
        if self._hides_imported_annotation or not self.document.has_imported_slots:
            return Meaning(Labels(), {})
        return interpret(self.parsed, Rels(self.document.rels), self.source.sidecar_record)

    @property
    def imported_memos(self) -> dict[int, str]:
        return {} if self._hides_imported_annotation else self.parsed.memos

    @property
    def rows(self) -> Sequence[Judgement]:
        """Every stored judgement, oldest first, including hidden ones. Display `judgements` instead."""
        return self.source.judgements

    @cached_property
    def judgements(self) -> list[Judgement]:
        """The visible history, oldest first."""
        if self.document.stage == Stage.SEALED:
            return []
        return [judgement for judgement in self.rows if judgement.line != Line.PRACTICE]

    @property
    def readings(self) -> Sequence[Reading]:
        """The two readings that are compared. A revert can leave fewer."""
        return self.source.finished_readings

    @property
    def compared_layers(self) -> Layer:
        layers = ALL_LAYERS if self.readings else NO_LAYERS
        for reading in self.readings:
            layers &= reading.layers
        return layers

    def read_by(self, reading: Reading) -> dict[SlotKey, Judgement]:
        """Return the effective judgements of the annotator of `reading`."""
        return _resolve_latest_judgements(_filter_line(self.judgements, reading.annotator_id, Line.OWN))

    @cached_property
    def pair(self) -> Pair | None:
        if len(self.readings) != 2:
            return None
        first, second = (
            Labels({**self.imported.labels.slots, **_extract_slots(self.read_by(reading))}) for reading in self.readings
        )
        return Pair(first, second, self.compared_layers)

    @cached_property
    def differences(self) -> set[SlotKey]:
        return set(self.pair.differences()) if self.pair else set()

    @property
    def undecided(self) -> set[SlotKey]:
        return self.differences - self.standing.keys()

    @cached_property
    def standing(self) -> dict[SlotKey, Judgement]:
        """The effective judgement of each slot and memo: the adjudication, or else the latest judgement."""
        return self.standing_among(self.judgements)

    def standing_among(self, judgements: Sequence[Judgement]) -> dict[SlotKey, Judgement]:
        """Return the effective judgements among `judgements`. What two compared readings agree on always counts."""
        if self.document.stage != Stage.COMPARED:
            return _resolve_latest_judgements(judgements)
        # Where the readers agree by different mentions, the first reader's wins, so that no coreference chain splits.
        agreed = {
            slot_key: judgement
            for reading in reversed(self.readings)
            for slot_key, judgement in self.read_by(reading).items()
            if judgement.relation == MEMO
            or (slot_key not in self.differences and layer_of(judgement.relation) in self.compared_layers)
        }
        adjudications = (judgement for judgement in judgements if judgement.line == Line.ADJUDICATION)
        return agreed | _resolve_latest_judgements(adjudications)

    @property
    def complete(self) -> Layer:
        return self.document.complete

    @cached_property
    def labels(self) -> Labels:
        undisputed = {
            slot_key: targets
            for slot_key, targets in self.imported.labels.slots.items()
            if slot_key not in self.differences
        }
        return Labels({**undisputed, **_extract_slots(self.standing)}, self.complete)

    @property
    def unfit_reason(self) -> str:
        return get_visible_unfit_reason(self.document)

    @cached_property
    def memos(self) -> dict[int, str]:
        written = {
            judgement.phrase: judgement.targets[0].text if judgement.targets else ""
            for judgement in self.standing.values()
            if judgement.relation == MEMO
        }
        return {**self.imported_memos, **written}

    @property
    def proposal_set(self) -> ProposalSet | None:
        return self.source.proposal_set

    @cached_property
    def proposals(self) -> Proposals:
        return load_proposals(self.proposal_set.data) if self.proposal_set else {}

    @property
    def annotated(self) -> Annotated:
        return Annotated(self.parsed, self.labels, self.proposals)

    @property
    def predicate_candidates(self) -> set[int]:
        """The phrases whose part of speech suggests a predicate, for use when no model has proposed any."""
        return {
            phrase.index
            for phrase in self.parsed.phrases
            if phrase.is_verbal or any(morpheme.subpos == "サ変名詞" for morpheme in phrase.morphemes)
        }

    def context(self, index: int) -> tuple[str, str, str]:
        """Split the sentence of phrase `index` into the text before the phrase, the phrase, and the text after it."""
        phrases = self.parsed.phrases
        sentence_range = self.parsed.sentences[phrases[index].sentence].phrases
        before = "".join(phrase.surface for phrase in phrases[sentence_range.start : index])
        after = "".join(phrase.surface for phrase in phrases[index + 1 : sentence_range.stop])
        return before, phrases[index].surface, after

    def own_line(self, annotator: User) -> dict[SlotKey, Judgement]:
        """Return the annotator's latest revision of each slot, which their next write has to name."""
        own_rows = _filter_line(self.rows, annotator.pk, Line.of(self.document))
        return {judgement.slot: judgement for judgement in own_rows}

    def seen_by(self, user: User) -> "DocumentState":
        """Return the state to display to `user`: with their own private work, and without hidden proposals."""
        hides_proposals = self.document.is_blind or self.document.use == Use.PRACTICE
        source = replace(self.source, proposal_set=None) if hides_proposals else self.source
        if self.document.is_private:
            return PrivateState(source, user)
        return DocumentState(source) if hides_proposals else self

    @property
    def _hides_imported_annotation(self) -> bool:
        return False


class PrivateState(DocumentState):
    """A sealed or practice document with the work of `user` only. Practice also hides the known answers."""

    def __init__(self, source: DocumentRows, user: User) -> None:
        super().__init__(replace(source, finished_readings=()))
        self.user = user

    @cached_property
    def judgements(self) -> list[Judgement]:
        return _filter_line(self.rows, self.user.pk, Line.of(self.document))

    def standing_among(self, judgements: Sequence[Judgement]) -> dict[SlotKey, Judgement]:
        return _resolve_latest_judgements(judgements)

    @property
    def complete(self) -> Layer:
        return self.imported.labels.complete | self.source.finished_layers_by_user.get(self.user.pk, NO_LAYERS)

    @property
    def unfit_reason(self) -> str:
        return get_visible_unfit_reason(self.document, self.user)

    @property
    def _hides_imported_annotation(self) -> bool:
        return self.document.use == Use.PRACTICE


def get_visible_unfit_reason(document: Document, user: User | None = None) -> str:
    """Return the document's `unfit_reason`, or a placeholder if it is sealed and `user` did not write the reason."""
    if document.stage == Stage.SEALED and document.unfit_by_id not in (None, user and user.pk):
        return _("The reason is hidden during double annotation.")
    return document.unfit_reason


def _filter_line(judgements: Iterable[Judgement], annotator_id: int, line: Line) -> list[Judgement]:
    return [judgement for judgement in judgements if judgement.annotator_id == annotator_id and judgement.line == line]


def _resolve_latest_judgements(judgements: Iterable[Judgement]) -> dict[SlotKey, Judgement]:
    """Return each slot's latest adjudication or else its latest judgement, skipping reverted and withdrawn ones."""
    effective = drop_undone(judgement for judgement in judgements if not judgement.is_reverted)
    latest_by_line = {(judgement.slot, judgement.annotator_id, judgement.line): judgement for judgement in effective}
    ranked = sorted(latest_by_line.values(), key=lambda judgement: (judgement.line == Line.ADJUDICATION, judgement.pk))
    return {judgement.slot: judgement for judgement in ranked if judgement.value is not None}


def _extract_slots(judgements: Mapping[SlotKey, Judgement]) -> Slots:
    return {
        slot_key: judgement.targets or () for slot_key, judgement in judgements.items() if judgement.relation != MEMO
    }
