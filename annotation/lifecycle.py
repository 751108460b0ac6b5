"""A document's states and transitions, and every rule about who may change it and when.

    OPEN ── finish ──▶ FINISHED ── reopen ──▶ OPEN
    OPEN ── double ──▶ SEALED ── single ──▶ OPEN or FINISHED
    SEALED ── second finish ──▶ DISPUTED, or SETTLED if the two readings agree
    DISPUTED ── finish ──▶ SETTLED ── reopen ──▶ DISPUTED
    FINISHED, SETTLED ── practice ──▶ PRACTICE ── include ──▶ the earlier state
    any state ── exclude ──▶ EXCLUDED ── include ──▶ the earlier state

A revert or a new layer moves FINISHED to OPEN and SETTLED to DISPUTED. Unfit is a flag, and changes no state.

A write to one document calls `lock_document` and then `authorize_write`. A bulk change calls `lock_eligible`.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.accounts.access import get_role
from annotation.errors import DocumentLockedError
from annotation.models import Attempt, Document, Judgement, Line, Queue, Role, Stage, Use, Visit
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import READERS
from pas_core.errors import InputError
from pas_core.relations import ALL_LAYERS, NO_LAYERS, Layer


class State(StrEnum):
    OPEN = auto()
    FINISHED = auto()  # complete in the project's layers, by a finish or by import
    SEALED = auto()  # two readers annotate it independently
    DISPUTED = auto()  # both readers have finished, and a reviewer has not
    SETTLED = auto()
    PRACTICE = auto()
    EXCLUDED = auto()


class Transition(StrEnum):
    """A member's write to one document."""

    JUDGE = auto()
    FINISH = auto()
    REOPEN = auto()
    UNDO_COMPLETION = auto()  # of the user's own finish or reopen
    EDIT_SYNTAX = auto()
    FLAG_UNFIT = auto()
    CHECK_SUSPECTS = auto()
    COMMENT = auto()
    ANSWER = auto()


class BulkTransition(StrEnum):
    """An admin's change to many documents. Documents that it does not apply to are skipped."""

    ASSIGN = auto()
    UNASSIGN = auto()
    DOUBLE = auto()
    SINGLE = auto()
    PRACTICE = auto()
    EXCLUDE = auto()
    INCLUDE = auto()
    REVERT = auto()
    UNDO_IMPORT = auto()
    PURGE = auto()


_NEEDS_UNLOCK = {Transition.JUDGE, Transition.FINISH, Transition.REOPEN, Transition.EDIT_SYNTAX, Transition.FLAG_UNFIT}
_ELIGIBILITY_FILTERS: dict[BulkTransition, Callable[[DocumentQuerySet], DocumentQuerySet]] = {
    BulkTransition.ASSIGN: lambda documents: documents.waiting(),
    BulkTransition.UNASSIGN: lambda documents: documents,
    # A model may have been trained on any existing judgement, which would leak it to the second reader.
    BulkTransition.DOUBLE: lambda documents: documents.waiting().filter(stage=Stage.SINGLE, judged_at=None),
    BulkTransition.SINGLE: lambda documents: documents.filter(stage=Stage.SEALED),
    # Evaluation documents stay in the corpus, so that dev and test do not shrink.
    BulkTransition.PRACTICE: lambda documents: (
        documents.complete().filter(is_evaluation=False).exclude(stage=Stage.SEALED).exclude(use=Use.PRACTICE)
    ),
    BulkTransition.EXCLUDE: lambda documents: documents.exclude(use=Use.EXCLUDED),
    BulkTransition.INCLUDE: lambda documents: documents.exclude(use=Use.CORPUS),
    BulkTransition.REVERT: lambda documents: documents,
    # Every judgement and completion sets `judged_at`, except in practice.
    BulkTransition.UNDO_IMPORT: lambda documents: documents.filter(
        ~Exists(Judgement.objects.filter(document=OuterRef("pk"))),
        ~Exists(Attempt.objects.filter(document=OuterRef("pk"))),
        judged_at=None,
        unfit_by=None,
        has_comments=False,
        syntax_revision=0,
    ),
    BulkTransition.PURGE: lambda documents: documents,
}
_MUTABLE_COLUMNS = (
    *("use", "stage", "complete_flags", "layer_flags", "syntax_revision", "is_evaluation", "is_blind"),
    *("assignee_id", "leased_to_id", "leased_until", "unfit_reason", "unfit_by_id"),
)


def get_state(document: Document) -> State:
    if document.use != Use.CORPUS:
        return State.PRACTICE if document.use == Use.PRACTICE else State.EXCLUDED
    if document.stage == Stage.SEALED:
        return State.SEALED
    is_complete = Layer(document.layer_flags) in document.complete
    if document.stage == Stage.COMPARED:
        return State.SETTLED if is_complete else State.DISPUTED
    return State.FINISHED if is_complete else State.OPEN


class Permissions:
    """What `user` may do in `document`. Each reason is a translated message, or "" if its rule does not apply."""

    def __init__(self, document: Document, user: User) -> None:
        self.document, self.user, self.state = document, user, get_state(document)

    def get_denial_reason(self, transition: Transition) -> str:
        """Return why `transition` is denied even with `unlock`."""
        if self._role is None:
            return _("You are no longer in this project.")
        match transition, self.state:
            case Transition.COMMENT, _:
                return ""
            case Transition.ANSWER, _ if not self._role.covers(Role.REVIEWER):
                return _("Only a reviewer can answer a question.")
            case Transition.ANSWER, State.SEALED:
                return _("This question can be answered when both have finished the document.")
            case Transition.ANSWER, _:
                return ""
            case Transition.EDIT_SYNTAX, State.PRACTICE:
                return _("The syntax of a practice document is fixed, because the known answers depend on it.")
            case Transition.EDIT_SYNTAX, State.SEALED:
                return _(
                    "Others annotate this document on their own, so its syntax is fixed for now. "
                    "Leave a question with ⇧C."
                )
            case Transition.FLAG_UNFIT, State.PRACTICE:
                return _("Only a document of the corpus can be flagged as unfit.")
            case Transition.FLAG_UNFIT, State.SEALED if self._role.covers(Role.REVIEWER):
                return ""
            case Transition.FLAG_UNFIT, State.SEALED if self._is_flagged_by_another_user:
                return _("This document is already flagged as unfit, and only a reviewer can change that now.")
        return self._read_only_reason

    @cached_property
    def lock_reason(self) -> str:
        """Why a change needs `unlock`. The lock prevents accidents: any user who may write may also unlock."""
        if self.state in (State.FINISHED, State.SETTLED):
            return self._completion_lock_reason
        if self._is_assigned_to_another_user and self.document.assignee and not self._is_checking_suspects():
            return _("This document is assigned to %s, so it is locked.") % self.document.assignee.username
        return ""

    def get_lock_reason(self, transition: Transition, changed_layers: Layer = NO_LAYERS) -> str:
        """Return why `transition` needs `unlock`. `changed_layers` are those in which it changes a slot's value."""
        if transition not in _NEEDS_UNLOCK:
            return ""
        if self.lock_reason:
            return self.lock_reason
        if transition is Transition.FLAG_UNFIT and self._is_flagged_by_another_user:
            return _("Someone else flagged this document as unfit, so the flag is locked.")
        if transition is Transition.REOPEN:
            changed_layers = ALL_LAYERS
        # A new layer makes a document incomplete, but the layers that were finished keep their lock.
        if self.state in (State.OPEN, State.DISPUTED) and changed_layers & self.document.complete:
            return self._completion_lock_reason
        return ""

    def get_withdrawal_reason(self, queue: Queue) -> str:
        """Return why a document that `queue` served earlier is no longer the user's to work on."""
        if reason := self.get_denial_reason(Transition.JUDGE):
            return reason
        if (self.state is State.PRACTICE) != (queue is Queue.PRACTICE):
            return _("This document was moved to or from the practice set.")
        if self.document.unfit_reason and self.document.unfit_by_id != self.user.pk:
            return _("This document was flagged as unfit.")
        if queue is not Queue.MISTAKES and self.lock_reason:
            return self.lock_reason
        if self.state is not State.SEALED and self._lease_holder_id not in (None, self.user.pk):
            return _("Someone else is working on this document now.")
        return ""

    @cached_property
    def _completion_lock_reason(self) -> str:
        document = self.document
        if document.is_evaluation:
            return _("Models are scored against this finished evaluation document, so it is locked.")
        completion = document.completions.effective().select_related("annotator").order_by("pk").last()
        if not completion or not completion.layer_flags:
            return ""
        if (completion.annotator_id, completion.line) == (
            self.user.pk,
            Line.of(document),
        ) or self._is_checking_suspects():
            return ""
        return _("%s finished this document, so it is locked.") % completion.annotator.username

    @property
    def _is_flagged_by_another_user(self) -> bool:
        return self.document.unfit_by_id not in (None, self.user.pk)

    @cached_property
    def _read_only_reason(self) -> str:
        document = self.document
        match self.state:
            case State.EXCLUDED:
                return _("This document is excluded, so it cannot be changed.")
            case State.PRACTICE if not document.complete_flags & document.layer_flags:
                return _("The known answers of this practice document are incomplete, so it cannot be practised.")
            case State.PRACTICE if document.attempts.filter(annotator=self.user).exists():
                return _("You have finished this practice document, so it cannot be changed.")
            case State.DISPUTED | State.SETTLED if self._role is Role.ANNOTATOR:
                return _("Two people have finished this document, so only a reviewer can change it.")
            case State.SEALED:
                reader_ids = set(document.readings.values_list("annotator", flat=True))
                # A lease reserves a reading until its holder's first write.
                other_ids = (reader_ids | {self._lease_holder_id}) - {None, self.user.pk}
                if self.user.pk not in reader_ids and len(other_ids) >= READERS:
                    return _("Two other people are annotating this document.")
        return ""

    @cached_property
    def _role(self) -> Role | None:
        return get_role(self.user, self.document.project_id)

    @property
    def _lease_holder_id(self) -> int | None:
        is_leased = self.document.leased_until and self.document.leased_until > timezone.now()
        return self.document.leased_to_id if is_leased else None

    @property
    def _is_assigned_to_another_user(self) -> bool:
        return self.state is State.OPEN and self.document.assignee_id not in (None, self.user.pk)

    def _is_checking_suspects(self) -> bool:
        """Return whether the mistakes queue leased the document to the user, which is a request to correct it."""
        visit = Visit.last_of(self.document, self.user) if self.document.leased_to_id == self.user.pk else None
        return visit is not None and visit.queue == Queue.MISTAKES


def lock_document(document: Document) -> None:
    """Lock the document's row until the transaction ends, and refresh the columns that the rules read."""
    syntax_revision = document.syntax_revision
    row = Document.objects.select_for_update().values(*_MUTABLE_COLUMNS).get(pk=document.pk)
    for column, value in row.items():
        setattr(document, column, value)
    if document.syntax_revision != syntax_revision:
        document.refresh_from_db()


def authorize_write(
    document: Document,
    user: User,
    transition: Transition,
    line: Line | None = None,
    unlock: bool = False,
    changed_layers: Layer = NO_LAYERS,
) -> None:
    """Raise InputError if `user` may not make `transition`, or DocumentLockedError if only `unlock` is missing.

    `line` is the one that the client displayed, so that a reader's late write is never stored as an adjudication.
    `changed_layers` are those in which the write changes a slot's value. Call `lock_document` first.
    """
    permissions = Permissions(document, user)
    if reason := permissions.get_denial_reason(transition):
        raise InputError(reason)
    if line is not None and line != (current_line := Line.of(document)):
        message = _("This change is for the line “%(given)s”, but the document now takes “%(current)s”.")
        raise InputError(message % {"given": line, "current": current_line})
    if not unlock and (reason := permissions.get_lock_reason(transition, changed_layers)):
        raise DocumentLockedError(reason)


def filter_eligible(documents: DocumentQuerySet, transition: BulkTransition) -> DocumentQuerySet:
    return _ELIGIBILITY_FILTERS[transition](documents)


def lock_eligible(document_ids: Sequence[int], transition: BulkTransition) -> list[int]:
    """Lock the documents in id order until the transaction ends, and return the ids that `transition` applies to.

    The filter is a second statement because, after waiting for a lock, PostgreSQL does not re-evaluate subqueries.
    """
    documents = Document.objects.filter(pk__in=document_ids).order_by("pk")
    list(documents.select_for_update().values_list("pk"))
    return list(filter_eligible(documents, transition).values_list("pk", flat=True))
