"""The guideline's advice on a document's slots, for the workbench and the API."""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from django.utils.translation import get_language

from annotation.models.judgements import MEMO
from annotation.state import DocumentState
from pas_core.guideline import RULES, Guideline, MemoCode, Rule
from pas_core.relations import CORE_CASES, Layer, layer_of
from pas_core.slots import SlotKey, Slots
from webapp.serializers.targets import serialize_targets


def get_localized_text(entry: Rule | MemoCode) -> str:
    return entry.ja if get_language() == "ja" else entry.en


def get_advice(state: DocumentState) -> Iterator[dict[str, Any]]:
    """Return the breaches in the whole document, the latest judgement first.

    The workbench has moved to the next predicate by the time that the response arrives.
    """
    slots = state.labels.slots | _get_emptied_slots(state, state.complete & ~state.imported.labels.complete)
    judged_keys = sorted(state.standing, key=lambda slot_key: -state.standing[slot_key].pk)
    return _check_slots(state, slots, dict.fromkeys([*judged_keys, *slots]))


def get_finishing_advice(state: DocumentState) -> list[dict[str, Any]]:
    """Return the breaches that finishing would add, by making every unjudged slot empty."""

    def identify_advice(advice: dict[str, Any]) -> tuple[int, str, str]:
        return advice["phrase"].index, advice["relation"], advice["breach"].rule

    existing = set(map(identify_advice, get_advice(state)))
    slots = state.labels.slots | _get_emptied_slots(state, state.document.project.layers & ~state.complete)
    return [advice for advice in _check_slots(state, slots, sorted(slots)) if identify_advice(advice) not in existing]


def _get_emptied_slots(state: DocumentState, finished_layers: Layer) -> Slots:
    """Return the slots that are empty only through a finish. Only core cases have rules about an empty slot."""
    if Layer.CORE not in finished_layers:
        return {}
    slot_keys = product(range(len(state.parsed.phrases)), CORE_CASES)
    return {
        slot_key: ()
        for slot_key in slot_keys
        if slot_key not in state.labels.slots and slot_key not in state.differences
    }


def _check_slots(state: DocumentState, slots: Slots, slot_keys: Iterable[SlotKey]) -> Iterator[dict[str, Any]]:
    guideline = Guideline(state.parsed, slots)
    layers = state.document.project.layers
    for phrase, relation in slot_keys:
        if relation == MEMO or layer_of(relation) not in layers:
            continue
        for breach in guideline.check(phrase, relation):
            current = serialize_targets(slots[phrase, relation])
            fix = serialize_targets(breach.fix)
            yield {
                "phrase": state.parsed.phrases[phrase],
                "relation": relation,
                "targets": slots[phrase, relation],
                "breach": breach,
                "text": get_localized_text(RULES[breach.rule]),
                "json": json.dumps({"phrase": phrase, "relation": relation, "was": current, "fix": fix}),
            }
