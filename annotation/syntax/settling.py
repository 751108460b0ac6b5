"""After a join, one slot holds what two did. This makes it say what was chosen, by appending judgements."""

from collections.abc import Mapping
from typing import NamedTuple

from django.contrib.auth.models import User

from annotation.document_loader import load_document_state
from annotation.models import Judgement, Line, SyntaxEdit
from annotation.models.judgements import MEMO, drop_undone
from annotation.state import DocumentState
from pas_core.editing.carrying import Collision, Keep, Renumbering
from pas_core.slots import Slots, Target, targets_to_json


class Collisions(Exception):
    """The edit needs a choice for each of these. Nothing was written."""

    def __init__(self, collisions: list[Collision]) -> None:
        super().__init__("joining the phrases makes their relations collide")
        self.collisions = collisions


class View(NamedTuple):
    """What a document says, or what one of its two readers said."""

    author: User  # in whose line it is put right
    line: Line
    slots: Slots
    memos: dict[int, str]


def views_of(state: DocumentState, editor: User) -> list[View]:
    """The document's own is last, because it is made from the readers'."""
    views = []
    for reading in state.readings:
        own = {key: j.targets or () for key, j in state.read_by(reading).items() if j.relation != MEMO}
        views.append(View(reading.annotator, Line.OWN, {**state.imported.labels.slots, **own}, {}))
    return [*views, View(editor, Line.of(state.document), state.labels.slots, state.memos)]


def collisions_in(views: list[View], renumbering: Renumbering) -> list[Collision]:
    return list(dict.fromkeys(collision for view in views for collision in renumbering.collisions(view.slots)))


def settle(edit: SyntaxEdit, before: list[View], renumbering: Renumbering, choices: Mapping[str, Keep]) -> None:
    for number, old in enumerate(before):
        state = load_document_state(edit.document)
        now = views_of(state, edit.author)[number]
        open_ones = state.undecided if old is before[-1] else set()
        wanted = {
            key: targets
            for key, targets in renumbering.slots(old.slots, choices).items()
            if now.slots.get(key) != targets and key not in open_ones
        }
        memos = renumbering.memos(old.memos)
        wanted |= {
            (at, MEMO): (Target(None, memo),) for at, memo in memos.items() if memo and now.memos.get(at) != memo
        }
        latest = {j.slot: j.revision for j in state.rows if (j.annotator_id, j.line) == (old.author.pk, old.line)}
        # A value that a person confirmed on one of the joined phrases stays confirmed.
        shown_proposals = {(j.slot, j.targets): j.shown for j in drop_undone(state.judgements) if not j.is_reverted}
        Judgement.objects.bulk_create(
            Judgement(
                project_id=edit.document.project_id,
                document=edit.document,
                phrase=key[0],
                relation=key[1],
                annotator=old.author,
                line=old.line,
                revision=latest.get(key, 0) + 1,
                value=targets_to_json(targets),
                shown=shown_proposals.get((key, targets)),
                key=edit.settling_key,
            )
            for key, targets in wanted.items()
        )
