"""The endpoint of the page's outbox. Every write is idempotent."""

from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.http import Http404, HttpResponse, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods

from annotation.document_loader import load_document_state
from annotation.errors import ConflictError
from annotation.models import Document
from annotation.review.finishing import finish_document, flag_unfit, reopen_document, undo_completion
from annotation.review.judging import Conflict, judge
from annotation.review.leases import release
from annotation.review.mistakes import mark_checked
from annotation.team.comments import add_comment
from pas_core.errors import InputError
from pas_core.relations import Layer
from webapp.permissions import get_document_or_404
from webapp.refusals import told
from webapp.serializers.conflicts import serialize_stale_slots
from webapp.serializers.workbench import (
    OutboxBatchSerializer,
    OutboxCommentSerializer,
    OutboxEnvelopeSerializer,
    OutboxFinishSerializer,
    OutboxJudgeSerializer,
    OutboxUnfitSerializer,
    OutboxWriteSerializer,
    validate_workbench_data,
)
from webapp.serializers.writes import CheckedSerializer
from webapp.views.access import Request
from webapp.workbench.parameters import validate_body


def get_outbox_owner(user: User) -> str:
    """Return the identifier of `user`'s outbox. The id alone may be another user's after the site is reinstalled."""
    return f"{user.pk}-{user.date_joined.timestamp():.0f}"


@require_http_methods(["GET", "POST"])
@never_cache
@ensure_csrf_cookie
def save_writes(request: Request) -> HttpResponse:
    """Apply the writes in order until one fails, and return the count as `saved`. A GET renews the CSRF token."""
    saved_count = 0
    if request.method == "GET":
        return JsonResponse({"saved": saved_count})
    try:
        batch = validate_body(request, OutboxBatchSerializer)
        if batch["owner"] != get_outbox_owner(request.user):
            # Another user has logged in since, and these writes must not be attributed to them.
            return HttpResponse(status=401)
        for payload in batch["writes"]:
            _apply_write(payload, request.user)
            saved_count += 1
    except Conflict as conflict:
        return JsonResponse({"saved": saved_count, "conflicts": serialize_stale_slots(conflict)}, status=409)
    except ConflictError as error:
        return JsonResponse({"saved": saved_count, "error": str(error), "code": error.code}, status=409)
    except InputError as error:
        return JsonResponse({"saved": saved_count, "error": told(error)}, status=400)
    except (Http404, Document.DoesNotExist):
        message = gettext("The document has been removed, or you are no longer in its project.")
        return JsonResponse({"saved": saved_count, "error": message}, status=404)
    return JsonResponse({"saved": saved_count})


def _apply_write(payload: Any, user: User) -> None:
    validate_payload = partial(validate_workbench_data, data=payload)
    envelope = validate_payload(OutboxEnvelopeSerializer)
    kind = envelope["kind"]
    document = get_document_or_404(user, envelope["document"])

    match kind:
        case "judge":
            write = validate_payload(OutboxJudgeSerializer)
            judge(document, user, write["changes"], write["key"], write["line"], write["syntax"], write["unlock"])
        case "comment":
            write = validate_payload(OutboxCommentSerializer)
            slot_key = write["phrase"], write["relation"]
            add_comment(document, user, slot_key, write["text"], write["key"], write["is_question"], write["syntax"])
        case "finish":
            _apply_finish(validate_payload(OutboxFinishSerializer), document, user)
        case "reopen":
            write = validate_payload(OutboxWriteSerializer)
            reopen_document(document, user, write["key"], write["line"], write["unlock"])
        case "undo-finish" | "undo-reopen":
            write = validate_payload(OutboxWriteSerializer)
            undo_completion(document, user, kind == "undo-finish", write["key"], write["line"])
        case "unfit":
            write = validate_payload(OutboxUnfitSerializer)
            flag_unfit(document, user, write["reason"], write["unlock"])
        case "checked":
            write = validate_payload(CheckedSerializer)
            mark_checked(document, user, write["phrase"], write["syntax"])
        case "release":
            release(document, user)
        case _:
            raise InputError(f"{kind[:20]!r} is not a kind of write")


def _apply_finish(write: dict[str, Any], document: Document, user: User) -> None:
    # The project may have lost a layer since the page was loaded.
    layers = Layer(write["layers"] & document.layer_flags)
    # Proposals need no confirmation unless they are from the `model` that the page displayed.
    is_confirmed = write["discard_proposals"] or write["model"] != str(load_document_state(document).proposal_set)
    finish_document(
        document, user, layers, write["key"], write["line"], unlock=write["unlock"], discard_proposals=is_confirmed
    )
