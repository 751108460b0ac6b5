"""Gives every row that names a phrase that phrase's new number. Nothing else changes a judgement's row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from django.db.models import F, Model

from annotation.models import Comment, Document, Judgement, Suspect
from pas_core.batching import chunks
from pas_core.editing.carrying import Renumbering
from pas_core.slots import targets_from_json, targets_to_json

# The former column values of rows, by "TABLE_KEY ID" and column key. It is stored in SyntaxEdit.displaced.
Displaced: TypeAlias = dict[str, dict[str, Any]]


class _Table(NamedTuple):
    model: Any
    stored_key: str
    field_by_stored_key: dict[str, str]  # the model's fields that hold phrase indexes


_TABLES = (
    _Table(Judgement, "judgement", {"phrase": "phrase", "value": "value", "shown": "shown"}),
    _Table(Comment, "comment", {"phrase": "phrase"}),
    _Table(Suspect, "suspect", {"phrase": "phrase", "value": "value", "suggestion": "suggestion"}),
)
_TEMPORARY_PHRASE_OFFSET = 2**30


def renumber(document: Document, renumbering: Renumbering, restored: Displaced) -> Displaced:
    """Apply `renumbering` to the rows of `document`. A row that is in `restored` takes those values instead.

    Return the former values of the rows that refer to a re-segmented phrase.
    """
    displaced: Displaced = {}
    for model, table_key, field_by_key in _TABLES:
        rows = list(model.objects.filter(document=document).order_by("pk"))
        changed_rows = set()
        for row in rows:
            row_key = f"{table_key} {row.pk}"
            old_values = {key: getattr(row, field) for key, field in field_by_key.items()}
            new_values = restored.get(row_key) or {
                key: _renumbered(value, renumbering) for key, value in old_values.items()
            }
            if any(not renumbering.recut.isdisjoint(_phrases(value)) for value in old_values.values()):
                displaced[row_key] = old_values
            if new_values != old_values:
                for key, value in new_values.items():
                    setattr(row, field_by_key[key], value)
                changed_rows.add(row)
        updated_fields = list(field_by_key.values())
        if model is Judgement:
            changed_rows.update(_count_revisions(rows))
            updated_fields.append("revision")
            # The unique constraint is checked row by row, and another row may still have the new phrase index.
            for row_ids in chunks([row.pk for row in changed_rows]):
                model.objects.filter(pk__in=row_ids).update(phrase=F("phrase") + _TEMPORARY_PHRASE_OFFSET)
        model.objects.bulk_update(changed_rows, updated_fields, batch_size=200)
    for visit in document.visits.all():
        visit.phrases = sorted({renumbering.phrase(phrase) for phrase in visit.phrases})
        visit.save(update_fields=["phrases"])
    return displaced


def _renumbered(value: Any, renumbering: Renumbering) -> Any:
    """A column holds a phrase, targets, a proposal with targets, or nothing."""
    if isinstance(value, dict):
        return {**value, "targets": _renumbered(value["targets"], renumbering)}
    if isinstance(value, list):
        return targets_to_json(renumbering.targets(targets_from_json(value)))
    return None if value is None else renumbering.phrase(value)


def _phrases(value: Any) -> list[int | None]:
    if isinstance(value, dict):
        return _phrases(value["targets"])
    return [target[0] for target in value] if isinstance(value, list) else [value]


def _count_revisions(judgements: Sequence[Judgement]) -> Iterator[Model]:
    """Two lines that have become one count on in order of time. Gives the rows whose revision changed."""
    counts: Counter[object] = Counter()
    for judgement in judgements:
        counts[line := (judgement.slot, judgement.annotator_id, judgement.line)] += 1
        if judgement.revision != counts[line]:
            judgement.revision = counts[line]
            yield judgement
