"""Judging slots. Confirming, correcting, emptying, "not a predicate", memos and undo are all `judge`."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, F, Q, When
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.document_loader import load_document_state, parse_document
from annotation.idempotency import validate_key
from annotation.learning.schedule import retrain_if_due
from annotation.lifecycle import Transition, authorize_write, lock_document
from annotation.models import Document, Judgement, Line
from annotation.models.judgements import MEMO, drop_undone
from annotation.review.changes import Change, Shown, build_judgement, renumber_change, validate_judgement_replay
from annotation.review.finishing import update_completeness
from annotation.review.leases import LEASE
from annotation.search.index import index_slots
from annotation.syntax.earlier import renumbering_since
from annotation.team.activity import count_judgements
from annotation.team.readings import claim_reading
from pas_core.errors import InputError
from pas_core.relations import NO_LAYERS, Layer, layer_of
from pas_core.slots import SlotKey, Targets

__all__ = ["Change", "Conflict", "Shown", "judge"]


class SlotVersion(NamedTuple):
    """The current state of an annotator's own line for a slot."""

    revision: int
    targets: Targets | None


class Conflict(Exception):
    """The annotator has judged these slots since, in another tab. Nothing was written."""

    def __init__(self, latest: dict[SlotKey, SlotVersion]) -> None:
        super().__init__("the slot was changed elsewhere")
        self.latest = latest


def judge(
    document: Document,
    annotator: User,
    changes: Sequence[Change],
    key: str,
    line: Line = Line.OWN,
    syntax: int | None = None,
    unlock: bool = False,
) -> list[Judgement]:
    """Append one judgement for each change, all or none. The same `key` and `changes` return the stored judgements.

    `line` and `syntax` are the line and the syntax revision that the annotator had on screen. The default `syntax`
    is the current revision. See annotation.lifecycle for `unlock`.
    """
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        renumbering = renumbering_since(document, syntax)
        current_changes = [renumber_change(change, renumbering) for change in changes] if renumbering else changes
        own_rows = _select_own_rows(document, annotator, {change.phrase for change in current_changes}, key)
        parsed = parse_document(document)
        if stored := [row for row in own_rows if row.key == key]:
            validate_judgement_replay(document, parsed, stored, changes, line, syntax)
            return stored
        changed_layers = _get_changed_layers(document, current_changes)
        authorize_write(document, annotator, Transition.JUDGE, line, unlock, changed_layers)
        judgements = [build_judgement(document, parsed, annotator, change, key, line) for change in current_changes]
        own_rows = [row for row in own_rows if row.line == line]
        _validate_revisions(judgements, own_rows, is_renumbered=renumbering is not None)
        previous = _get_current_by_slot(own_rows)
        _link_undos(current_changes, judgements, own_rows)
        current = _get_current_by_slot([*own_rows, *judgements])
        Judgement.objects.bulk_create(judgements)
        if line is Line.PRACTICE:
            return judgements
        claim_reading(document, annotator)
        _mark_judged(document, annotator)
        added, replaced = ([rows[j.slot] for j in judgements if j.slot in rows] for rows in (current, previous))
        count_judgements(document.project_id, annotator.pk, added, replaced)
        if not document.is_private:
            index_slots(document, parsed, {j.slot: j.targets or () for j in judgements if j.relation != MEMO})
        if line is Line.ADJUDICATION:
            update_completeness(document)  # a decision that is taken back leaves a difference open
        retrain_if_due(document.project, judgements[-1].pk if judgements else 0)
    return judgements


def _get_changed_layers(document: Document, changes: Sequence[Change]) -> Layer:
    """Return the complete layers in which `changes` alter a value. Undos and memos are not counted."""
    complete_changes = [
        change
        for change in changes
        if change.relation != MEMO and change.undoes is None and layer_of(change.relation) in document.complete
    ]
    if not complete_changes:  # the usual case, which does not need the document's history
        return NO_LAYERS
    labels = load_document_state(document).labels
    layers = NO_LAYERS
    for change in complete_changes:
        if change.targets != labels.get(change.phrase, change.relation):
            layers |= layer_of(change.relation)
    return layers


def _get_current_by_slot(own_rows: Sequence[Judgement]) -> dict[SlotKey, Judgement]:
    return {row.slot: row for row in drop_undone(own_rows)}


def _link_undos(changes: Sequence[Change], judgements: Sequence[Judgement], own_rows: Sequence[Judgement]) -> None:
    """Point each undo in `judgements` at the row that it cancels, and give it the value that is restored."""
    effective_rows = drop_undone(own_rows)
    for change, judgement in zip(changes, judgements, strict=True):
        slot_rows = [row for row in effective_rows if row.slot == judgement.slot] if change.undoes is not None else []
        if slot_rows and slot_rows[-1].targets == change.undoes:
            judgement.undoes = slot_rows.pop().pk
            judgement.value, judgement.shown = (slot_rows[-1].value, slot_rows[-1].shown) if slot_rows else (None, None)


def _validate_revisions(judgements: Sequence[Judgement], own_rows: Sequence[Judgement], is_renumbered: bool) -> None:
    revisions = {row.slot: row.revision for row in own_rows}
    stale_slots = [j.slot for j in judgements if j.revision != revisions.get(j.slot, 0) + 1]
    has_duplicate_slot = len({judgement.slot for judgement in judgements}) < len(judgements)
    if is_renumbered and (stale_slots or has_duplicate_slot):
        raise InputError(_("The syntax was edited meanwhile, and this slot has changed with it. Judge it again."))
    if has_duplicate_slot:
        raise InputError("one action changes the same slot twice")
    if stale_slots:
        targets = {slot: row.targets for slot, row in _get_current_by_slot(own_rows).items()}
        raise Conflict({slot: SlotVersion(revisions.get(slot, 0), targets.get(slot)) for slot in stale_slots})


def _select_own_rows(document: Document, annotator: User, phrases: set[int], key: str) -> list[Judgement]:
    """Return the annotator's judgements of `phrases` and those with the idempotency `key`, oldest first."""
    # `phrases` is not validated yet, and SQLite raises OverflowError for a huge integer in an IN list.
    existing_phrases = [phrase for phrase in phrases if 0 <= phrase < document.phrases]
    own_rows = Judgement.objects.filter(document=document, annotator=annotator)
    return list(own_rows.filter(Q(phrase__in=existing_phrases) | Q(key=key)).order_by("id"))


def _mark_judged(document: Document, annotator: User) -> None:
    """Set `judged_at`, and renew the lease if `annotator` holds it."""
    now = timezone.now()
    leased_until = Case(When(leased_to=annotator, then=now + LEASE), default=F("leased_until"))
    Document.objects.filter(pk=document.pk).update(judged_at=now, leased_until=leased_until)
