"""Editing a document's syntax, and undoing that."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.document_loader import load_document_state
from annotation.idempotency import validate_key, validate_replay
from annotation.learning.schedule import request_proposals
from annotation.lifecycle import Transition, authorize_write, lock_document
from annotation.models import Document, ProposalSet, SyntaxEdit
from annotation.review.finishing import update_completeness
from annotation.search.index import index_afresh
from annotation.syntax.renumbering import renumber
from annotation.syntax.round_trips import cancel_round_trips
from annotation.syntax.settling import Collisions, collisions_in, settle, views_of
from pas_core import document as core
from pas_core.corpus.meaning import recorded_slots
from pas_core.editing.carrying import Keep, Renumbering
from pas_core.editing.edits import Edit, edited
from pas_core.errors import InputError
from pas_core.knp.reader import read_document


class StaleSyntax(Exception):
    def __init__(self) -> None:
        super().__init__(_("The syntax was edited elsewhere meanwhile, so this edit was not made."))


def edit_syntax(
    document: Document,
    user: User,
    edit: Edit | None,
    revision: int,
    key: str,
    choices: Mapping[str, Keep] | None = None,
    unlock: bool = False,
) -> None:
    """Make the edit or, given none, undo the last one that stands. The same `key` and `edit` again do nothing.

    `revision` is the one that the user had on screen. If relations collide and there are no `choices`, it raises
    Collisions. A relation that the choices leave out keeps both values. See annotation.lifecycle for `unlock`.
    """
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        if stored := document.syntax_edits.filter(author=user, key=key).first():
            validate_replay(key, stored.edit, _dump_edit(edit))
            return
        authorize_write(document, user, Transition.EDIT_SYNTAX, unlock=unlock)
        if revision != document.syntax_revision:
            raise StaleSyntax
        state, undone = load_document_state(document), None
        old, views = state.parsed, views_of(state, user)
        if edit:
            new = edited(old, edit, choices or {})
            if new.lines == old.lines:
                return
        elif undone := document.syntax_edits.filter(edit__isnull=False, is_undone=False).order_by("revision").last():
            new = read_document(undone.replaced[0], document.name)
        else:
            raise InputError(_("No edit of this document's syntax is left to undo."))
        renumbering = Renumbering(old, new)
        if choices is None and (collisions := collisions_in(views, renumbering)):
            raise Collisions(collisions)

        row = SyntaxEdit(document=document, revision=revision + 1, author=user, key=key, syntax_key=document.syntax_key)
        row.edit = _dump_edit(edit)
        row.replaced = (document.text.knp, document.text.record)
        if undone:
            cancel_round_trips(undone, row.settling_key)
            document.judgements.filter(key=undone.settling_key).delete()
            document.syntax_edits.filter(pk=undone.pk).update(is_undone=True)
        row.displaced = renumber(document, renumbering, undone.displaced if undone else {})
        row.save()
        record = undone.replaced[1] if undone else _carried_record(document.text.record, old, new, renumbering)
        _replace_text(document, new, record)
        if renumbering.joined:
            settle(row, views, renumbering, choices or {})
        _refresh(document, row)


def _dump_edit(edit: Edit | None) -> dict[str, Any] | None:
    """Return the stored form of `edit`, for SyntaxEdit.edit."""
    if edit is None:
        return None
    return {"kind": edit.kind, "at": edit.at, "to": edit.to, "value": edit.value}


def _carried_record(record: Any, old: core.Document, new: core.Document, renumbering: Renumbering) -> Any:
    """Of two joined slots, a proposed one comes last and so stands: a guess must not pass for a person's work."""
    if record is None:
        return None
    slots = sorted(recorded_slots(old, record).items(), key=lambda item: item[1]["status"] == "proposed")
    addresses = [new.address(renumbering.phrase(phrase)) for (phrase, _), _ in slots]
    return {
        **record,
        "slots": [{**s, "sid": sid, "id": at} for (_, s), (sid, at) in zip(slots, addresses, strict=True)],
    }


def _replace_text(document: Document, parsed: core.Document, record: Any) -> None:
    document.syntax_revision += 1
    text = document.text
    text.knp, text.record, text.revision = parsed.knp, record, document.syntax_revision
    text.save()
    facts = Document.syntax_facts(parsed)
    vars(document).update(facts)
    document.save(update_fields=["syntax_revision", *facts])


def _refresh(document: Document, edit: SyntaxEdit) -> None:
    """All that was derived from the old syntax."""
    if document.syntax_key != edit.syntax_key:
        ProposalSet.objects.filter(document=document).delete()
        Document.objects.filter(pk=document.pk).update(proposed_flags=0)
        request_proposals(document.project)
    state = load_document_state(document)
    index_afresh(document, state.parsed, state.labels.slots)
    update_completeness(document)
