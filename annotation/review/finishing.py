"""Verdicts on a whole document: finished, opened again, or unfit for the corpus."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.document_loader import load_document_state
from annotation.errors import ConfirmationRequiredError
from annotation.idempotency import validate_key, validate_replay
from annotation.lifecycle import Transition, authorize_write, lock_document
from annotation.models import Completion, Document, Line, Stage, Use
from annotation.models.judgements import MEMO
from annotation.models.status import READERS
from annotation.review.leases import revoke_leases
from annotation.review.priorities import reprioritise
from annotation.search.index import index_slots
from annotation.state import DocumentState
from annotation.team.activity import track_finishes
from annotation.team.practice import invalidate_attempts, score_attempt
from annotation.team.readings import claim_reading, reconcile_readings
from pas_core import limits
from pas_core.errors import InputError
from pas_core.proposals import filled_in
from pas_core.relations import NO_LAYERS, Layer, layer_of

CONFIDENT_PROBABILITY = 0.5  # a proposal with this confidence is at least as likely right as wrong


def finish_document(
    document: Document,
    annotator: User,
    layers: Layer,
    key: str,
    line: Line = Line.OWN,
    *,
    unlock: bool = False,
    discard_proposals: bool = False,
) -> None:
    """Declare every unjudged slot of `layers` empty.

    Proposals are not accepted. Without `discard_proposals`, an unjudged confident proposal raises
    ConfirmationRequiredError, as does an unjudged predicate that is waiting for its proposals.
    """
    if not layers:
        raise InputError("finishing a document needs at least one layer")
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        if _is_replay(document, annotator, layers, key, line):
            return
        if line is Line.PRACTICE and document.attempts.filter(annotator=annotator).exists():
            return
        authorize_write(document, annotator, Transition.FINISH, line, unlock)
        state = load_document_state(document).seen_by(annotator)
        _validate_finish(state, layers, discard_proposals)
        if line is Line.PRACTICE:
            score_attempt(document, annotator, layers)
        else:
            _append_completion(document, annotator, layers | state.complete & ~state.imported.labels.complete, key)


def reopen_document(document: Document, annotator: User, key: str, line: Line = Line.OWN, unlock: bool = False) -> None:
    """Take back every finish, or in a sealed document one's own. What was imported as complete stays so."""
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        if _is_replay(document, annotator, NO_LAYERS, key, line):
            return
        authorize_write(document, annotator, Transition.REOPEN, line, unlock)
        if line is not Line.PRACTICE:
            _append_completion(document, annotator, NO_LAYERS, key)


def undo_completion(document: Document, annotator: User, is_finish: bool, key: str, line: Line = Line.OWN) -> None:
    """Cancel the annotator's latest finish, or reopen if not `is_finish`, so that the previous completion applies.

    If their latest completion is of the other kind, the write to undo was never stored, and nothing changes.
    """
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        own_completions = document.completions.filter(annotator=annotator)
        if own_completions.filter(undo_key=key).exists():
            return
        authorize_write(document, annotator, Transition.UNDO_COMPLETION, line)
        completion = own_completions.filter(line=line, undo_key="").order_by("pk").last()
        if completion and bool(completion.layer_flags) == is_finish:
            with track_finishes(document, annotator):
                completion.undo_key = key
                completion.save(update_fields=["undo_key"])
                update_completeness(document)


def flag_unfit(document: Document, annotator: User, reason: str, unlock: bool = False) -> None:
    """Keep the document out of the queue, training and the default export. An empty reason takes the flag off."""
    if len(reason) > limits.TYPED_CHARACTERS or "\0" in reason:
        raise InputError(f"a reason has at most {limits.TYPED_CHARACTERS:,} characters")
    reason = reason.strip()
    with transaction.atomic():
        lock_document(document)
        if reason and (document.unfit_reason, document.unfit_by_id) == (reason, annotator.pk):
            return
        authorize_write(document, annotator, Transition.FLAG_UNFIT, unlock=unlock)
        document.unfit_reason, document.unfit_by = reason, annotator if reason else None
        document.save(update_fields=["unfit_reason", "unfit_by"])
        reprioritise(document)


def update_completeness(document: Document) -> None:
    """Work out from its rows how far the document is finished, and unseal it if both readers are. Lock it first."""
    state = load_document_state(document)
    finishes = _finishes(state)
    if document.stage == Stage.SINGLE:
        finished = _last(finishes)
    else:
        layers_by_user = {row.annotator_id: Layer(row.layer_flags) for row in finishes if row.line == Line.OWN}
        readings = reconcile_readings(document, layers_by_user)
        if document.stage == Stage.SEALED and sum(bool(reading.layer_flags) for reading in readings) == READERS:
            document.stage = Stage.COMPARED
            revoke_leases(Document.objects.filter(pk=document.pk))  # only a reviewer can use one from now on
        state = load_document_state(document)
        if state.undecided:
            finished = NO_LAYERS
        elif decisions := [each for each in finishes if each.line == Line.ADJUDICATION]:
            finished = _last(decisions)
        else:
            finished = state.compared_layers if state.pair and not state.differences else NO_LAYERS
    document.complete_flags = (state.imported.labels.complete | finished).value
    document.save(update_fields=["complete_flags", "stage"])
    index_slots(document, state.parsed, {k: j.targets or () for k, j in state.standing.items() if k[1] != MEMO})
    reprioritise(document)
    if document.use == Use.PRACTICE:
        invalidate_attempts([document.pk])


def _is_replay(document: Document, annotator: User, layers: Layer, key: str, line: Line) -> bool:
    if not (stored := document.completions.filter(annotator=annotator, key=key).first()):
        return False
    # A stored finish also contains the layers that were finished before it.
    stored_layers = Layer(stored.layer_flags)
    validate_replay(key, (stored.line, bool(stored_layers), stored_layers & layers), (line, bool(layers), layers))
    return True


def _validate_finish(state: DocumentState, layers: Layer, discard_proposals: bool) -> None:
    """Check a finish of `layers` against `state`, which is the document as the annotator sees it."""
    if unknown_layers := layers & ~Layer(state.document.layer_flags):
        raise InputError(_("The project does not have these layers: %s.") % ", ".join(unknown_layers.names))
    if count := len(state.undecided):
        raise InputError(_("Decide every difference before finishing. Still open: %s.") % count)
    if _is_untouched(state, layers):
        raise InputError(_("This document shows no proposals, so judge something in it before you finish it."))
    discarded_slots = filled_in(state.labels, state.proposals, layers & ~state.compared_layers)
    confidences = [state.proposals[slot].confidence for slot in discarded_slots]
    if not discard_proposals and (count := sum(confidence >= CONFIDENT_PROBABILITY for confidence in confidences)):
        message = _("Finishing would discard confident proposals that nobody has judged: %s. Judge them, or confirm.")
        raise ConfirmationRequiredError(message % count)
    if not discard_proposals and (count := _count_predicates_awaiting_proposals(state, layers)):
        message = _(
            "This document has no proposals yet, and predicates that nobody has judged: %s. Judge them, or confirm."
        )
        raise ConfirmationRequiredError(message % count)


def _count_predicates_awaiting_proposals(state: DocumentState, layers: Layer) -> int:
    """Count the unjudged predicate candidates while proposals are missing, as after a syntax edit or a rollback."""
    document = state.document
    if state.proposal_set or state.readings or document.is_blind or document.use == Use.PRACTICE:
        return 0
    if Layer.CORE not in layers & ~state.complete:
        return 0
    return len(state.predicate_candidates - {phrase for phrase, _ in state.labels.slots})


def _is_untouched(state: DocumentState, layers: Layer) -> bool:
    """Return whether a finish would empty every predicate candidate with no proposal or label to base that on."""
    open_layers = layers & ~state.complete
    if not open_layers or state.proposal_set or state.readings:
        return False
    if any(relation != MEMO and layer_of(relation) in open_layers for _, relation in state.standing):
        return False
    imported = state.imported.labels
    has_imported_labels = Layer.CORE in imported.complete or any(
        layer_of(key[1]) in open_layers for key in imported.slots
    )
    return bool(state.predicate_candidates) and (state.document.is_blind or not has_imported_labels)


def _append_completion(document: Document, annotator: User, layers: Layer, key: str) -> None:
    claim_reading(document, annotator)
    with track_finishes(document, annotator):
        document.completions.create(annotator=annotator, line=Line.of(document), layer_flags=layers.value, key=key)
        document.judged_at = timezone.now()
        document.save(update_fields=["judged_at"])
        update_completeness(document)


def _finishes(state: DocumentState) -> list[Completion]:
    """Those that count. One that vouched for work since reverted does not: it would turn the gaps into empty slots."""
    reverted = [judgement for judgement in state.rows if judgement.is_reverted]

    def is_void(finish: Completion) -> bool:
        is_reading = state.document.stage != Stage.SINGLE and finish.line == Line.OWN
        return any(
            j.reverted_at and j.created_at <= finish.created_at < j.reverted_at
            for j in reverted
            if not is_reading or j.annotator_id == finish.annotator_id
        )

    finishes = state.document.completions.effective().order_by("id")
    return [finish for finish in finishes if not (finish.layer_flags and is_void(finish))]


def _last(finishes: list[Completion]) -> Layer:
    return Layer(finishes[-1].layer_flags) if finishes else NO_LAYERS
