"""A document's slots as one user sees them. The workbench and the API both build their JSON from this."""

from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User

from annotation.models import Judgement, Line
from annotation.models.judgements import MEMO
from annotation.state import DocumentState
from pas_core.slots import SlotKey, Target
from webapp.serializers.targets import serialize_targets


def serialize_slots(state: DocumentState, user: User) -> dict[SlotKey, dict[str, Any]]:
    """Return each slot's values: the model's `proposal`, the `base` from imports and other users, and `user`'s `own`.

    A slot on which two annotators disagree also has their two `sides`.
    """
    slots: dict[SlotKey, dict[str, Any]] = defaultdict(dict)
    for slot_key, proposal in state.proposals.items():
        slots[slot_key]["proposal"] = {
            "targets": serialize_targets(proposal.targets),
            "confidence": proposal.confidence,
            "candidates": proposal.candidates,
        }

    memos = {(phrase, MEMO): (Target(None, memo),) for phrase, memo in state.imported_memos.items() if memo}
    for slot_key, targets in (state.imported.labels.slots | memos).items():
        if slot_key not in state.differences:
            slots[slot_key]["base"] = {"targets": serialize_targets(targets), "status": "imported"}
    for slot_key in state.differences:
        sides = zip(state.readings, state.pair.values(slot_key), strict=True) if state.pair else ()
        slots[slot_key]["sides"] = [
            {"by": reading.annotator.username, "targets": serialize_targets(targets)} for reading, targets in sides
        ]

    own_line = Line.of(state.document)

    def is_own(judgement: Judgement) -> bool:
        return judgement.annotator_id == user.pk and judgement.line == own_line

    other_judgements = [judgement for judgement in state.judgements if not is_own(judgement)]
    for slot_key, judgement in state.standing_among(other_judgements).items():
        if state.pair and judgement.line == Line.OWN and judgement.relation != MEMO:
            slots[slot_key]["base"] = {"targets": serialize_targets(judgement.targets), "status": "agreed"}
        else:
            slots[slot_key]["base"] = _serialize_judgement(judgement) | {"by": judgement.annotator.username}
    for slot_key, judgement in state.own_line(user).items():
        slots[slot_key]["revision"] = judgement.revision
        effective_judgement = state.standing.get(slot_key)
        if effective_judgement and is_own(effective_judgement):
            slots[slot_key]["own"] = _serialize_judgement(effective_judgement)
    return slots


def _serialize_judgement(judgement: Judgement) -> dict[str, Any]:
    status = "confirmed" if judgement.confirms_proposal else "corrected"
    return {"targets": serialize_targets(judgement.targets), "status": status}
