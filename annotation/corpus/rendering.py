"""One document as an export writes it: its KNP text, and its line of the sidecar."""

from enum import StrEnum
from typing import cast

from annotation.models import Completion, Import, Judgement, Project
from annotation.state import DocumentState
from pas_core.corpus.meaning import is_from_kwja, recorded_slots
from pas_core.corpus.sidecar import FORMAT, Origin, Record, SlotRecord, digest
from pas_core.entities import referent
from pas_core.knp.case_features import feature_slots
from pas_core.knp.marks import Mark, Rels, add_unfit_mark
from pas_core.knp.writer import write_knp
from pas_core.proposals import filled_in
from pas_core.relations import ALL_LAYERS
from pas_core.slots import SlotKey, Slots


class Form(StrEnum):
    COMPLETE = "complete"
    WITH_PROPOSALS = "with-proposals"
    PARTIAL = "partial"


def render(
    project: Project, state: DocumentState, form: Form, batch: Import, completion: Completion | None
) -> tuple[str, Record]:
    document, labels = state.document, state.labels
    filling = form is Form.WITH_PROPOSALS and project.layers not in labels.complete
    guesses = filled_in(labels, state.proposals, project.layers) if filling else {}
    slots = {key: targets for key, targets in {**labels.slots, **guesses}.items() if targets}

    rels = Rels.GOLD
    if document.rels == Rels.GOLD and not state.standing:
        knp = document.text.knp
    else:
        # Unmarked, a file is read as gold in every layer only if it has tags, and not KWJA's header.
        if labels.complete != ALL_LAYERS or not slots or is_from_kwja(state.parsed):
            rels = Rels.PROPOSALS if filling else Rels.PARTIAL
        mark = None if rels is Rels.GOLD else Mark(rels, labels.complete)
        knp = write_knp(state.parsed, slots, mark, state.memos, _overruled(state))
    if document.unfit_reason:
        knp = add_unfit_mark(knp)

    record = Record(
        format=FORMAT,
        project=project.name,
        document=document.name,
        file=document.file,
        sha256=digest(knp),
        rels=rels.value,
        complete=labels.complete.names,
        slots=_slot_records(state, guesses, batch),
    )
    if document.unfit_reason:
        record["unfit"] = state.unfit_reason
    if completion and completion.layer_flags and labels.complete:
        at = completion.created_at.isoformat(timespec="seconds")
        record["finished"] = Origin(status="confirmed", by=completion.annotator.username, at=at)
    elif document.text.record and "finished" in document.text.record:
        record["finished"] = document.text.record["finished"]
    return knp, record


def _overruled(state: DocumentState) -> set[int]:
    """Phrases where people have contradicted the arguments that `knp -tab` wrote as features."""
    return {
        key[0]
        for key, targets in feature_slots(state.parsed).items()
        if (judged := state.labels.get(*key)) is not None and not {*map(referent, targets)} <= {*map(referent, judged)}
    }


def _slot_records(state: DocumentState, guesses: Slots, batch: Import) -> list[SlotRecord]:
    imported = Origin(status="imported", at=batch.created_at.isoformat(timespec="seconds"))
    if batch.created_by:
        imported["by"] = batch.created_by.username
    earlier = recorded_slots(state.parsed, state.document.text.record)
    origins: dict[SlotKey, Origin] = {
        key: _judged(state.standing[key]) if key in state.standing else earlier.get(key, imported)
        for key in state.labels.slots
    }
    if guesses and (made := state.proposal_set):
        proposed = Origin(status="proposed", model=str(made), at=made.created_at.isoformat(timespec="seconds"))
        origins |= {key: earlier.get(key, proposed) if made.is_imported else proposed for key in guesses}
    records = []
    for (phrase, relation), origin in sorted(origins.items()):
        sid, number = state.parsed.address(phrase)
        records.append(cast("SlotRecord", {"sid": sid, "id": number, "relation": relation, **origin}))
    return records


def _judged(judgement: Judgement) -> Origin:
    origin = Origin(
        status="confirmed" if judgement.confirms_proposal else "corrected",
        by=judgement.annotator.username,
        at=judgement.created_at.isoformat(timespec="seconds"),
    )
    if judgement.shown:
        origin["model"] = judgement.shown["model"]
    return origin
