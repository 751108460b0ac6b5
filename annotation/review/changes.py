"""A requested change to one slot: its validation, and its conversion to a judgement row."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User

from annotation.idempotency import validate_replay
from annotation.models import Document, Judgement, Line
from annotation.models.judgements import MEMO
from annotation.syntax.earlier import renumbering_since
from pas_core import document as core
from pas_core import limits
from pas_core.editing.carrying import Renumbering
from pas_core.errors import InputError
from pas_core.knp.tags import tag_text
from pas_core.relations import MODES
from pas_core.slots import Target, Targets, targets_to_json

RELATION = re.compile(r'[^\s"<>≒\x00-\x1f\ud800-\udfff]{1,40}')


class Shown(NamedTuple):
    """The proposal that was on the annotator's screen."""

    targets: Targets
    confidence: float
    model: str  # `str()` of the ProposalSet


class Change(NamedTuple):
    phrase: int
    relation: str  # or MEMO, with the text as its one exophor
    targets: Targets | None  # `()` judges the slot empty; None takes the annotator's own judgement back
    revision: int = 0  # of the annotator's own line that this was based on; 0 if they never judged the slot
    shown: Shown | None = None
    # For an undo, the value to take back. If the annotator's current judgement has it, that judgement is cancelled,
    # and whatever stood before it stands again. Otherwise `targets` is judged as usual.
    undoes: Targets | None = None


def renumber_change(change: Change, renumbering: Renumbering) -> Change:
    targets, shown = change.targets, change.shown
    return change._replace(
        phrase=renumbering.phrase(change.phrase),
        targets=targets and renumbering.targets(targets),
        shown=shown and shown._replace(targets=renumbering.targets(shown.targets)),
        undoes=change.undoes and renumbering.targets(change.undoes),
    )


def check_slot(document: Document, phrase: int, relation: str) -> None:
    if not 0 <= phrase < document.phrases:
        raise InputError(f"{document.name} has no phrase {phrase}")
    if relation != MEMO and not RELATION.fullmatch(relation):
        raise InputError(f"{relation[:50]!r} cannot be a relation type")


def build_judgement(
    document: Document, parsed: core.Document, annotator: User, change: Change, key: str, line: Line
) -> Judgement:
    check_slot(document, change.phrase, change.relation)

    def stored(targets: Targets) -> list[list[Any]]:
        if len(targets) > limits.SLOT_TARGETS:
            raise InputError(f"a slot takes at most {limits.SLOT_TARGETS} targets")
        imported = parsed.slots.get((change.phrase, change.relation), ())
        return targets_to_json(tuple(t if t in imported else _checked(parsed, t, imported) for t in targets))

    shown = change.shown
    return Judgement(
        project_id=document.project_id,
        document=document,
        phrase=change.phrase,
        relation=change.relation,
        annotator=annotator,
        line=line,
        revision=change.revision + 1,
        value=None if change.targets is None else stored(change.targets),
        shown=shown and {"targets": stored(shown.targets), "confidence": shown.confidence, "model": shown.model},
        key=key,
    )


def _checked(parsed: core.Document, target: Target, imported: Targets) -> Target:
    """The target as an export will write it."""
    if target.phrase is not None and not 0 <= target.phrase < len(parsed.phrases):
        raise InputError(f"{parsed.name} has no phrase {target.phrase}")
    if target.dangling and (target.phrase is not None or all(target.dangling != old.dangling for old in imported)):
        raise InputError("a link must name a phrase of its document")
    if target.mode and target.mode not in MODES:
        raise InputError(f"{target.mode[:20]!r} is not a mode; the modes are {', '.join(MODES)}")
    if len(target.text) > limits.TYPED_CHARACTERS:
        raise InputError(f"a target or memo has at most {limits.TYPED_CHARACTERS:,} characters")
    text = tag_text(target.text)
    if not text and target.phrase is not None:
        text = tag_text(parsed.phrases[target.phrase].target_string)
    if not text:
        raise InputError("an exophor needs a name")
    return target._replace(text=text)


def validate_judgement_replay(
    document: Document,
    parsed: core.Document,
    stored: Sequence[Judgement],
    changes: Sequence[Change],
    line: Line,
    syntax: int | None,
) -> None:
    """Compare `changes` with the rows `stored` under their key, allowing for the syntax edits made since."""
    first = stored[0]
    later_edit_count = document.syntax_edits.filter(created_at__gt=first.created_at).count()
    base_revision = document.syntax_revision - later_edit_count if syntax is None else syntax
    if renumbering := renumbering_since(document, base_revision):
        changes = [renumber_change(change, renumbering) for change in changes]
    requested = [build_judgement(document, parsed, first.annotator, change, first.key, line) for change in changes]
    undone_slots = {row.slot for row in stored if row.undoes is not None}

    def get_contents(rows: Sequence[Judgement]) -> Counter[object]:
        # A join recounts revisions, and an undo row stores the restored value instead of the requested one.
        return Counter(
            (
                row.slot,
                row.line,
                None if later_edit_count else row.revision,
                None if row.slot in undone_slots else (row.targets, row.proposed),
            )
            for row in rows
        )

    validate_replay(first.key, get_contents(stored), get_contents(requested))
