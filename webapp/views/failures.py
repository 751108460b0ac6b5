"""Answers to a request that the server could not do."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotation.operations.conflicts import is_document_removed, is_lock_conflict, is_reference_removed
from annotation.operations.outages import is_disk_full, is_outage, is_storage_away


def server_error(request: HttpRequest) -> HttpResponse:
    """The workbench keeps a write that meets a status above 500, and sends it again for as long as it takes."""
    error = sys.exception()
    if is_disk_full(error):
        return refusal(request, _("The server's disk is full, so this was not saved. Earlier work is safe."), 507)
    if is_storage_away(error):
        return refusal(request, _("The storage cannot be reached. Try again in a moment."), 503)
    if is_outage(error):
        return refusal(request, _("The database cannot be reached. Try again in a moment."), 503)
    return refusal(request, _("Work that was saved is safe. The server's log has the details."), 500)


def build_conflict_response(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """Return the response for an `error` that a concurrent transaction caused, and None for any other."""
    if is_document_removed(error):
        return refusal(request, _("The document has been removed."), 404)
    if is_reference_removed(error):
        return refusal(request, _("Another user has just removed something that this change refers to."), 409)
    if is_lock_conflict(error):
        response = refusal(request, _("This change conflicted with another one in progress. Try it again."), 503)
        response["Retry-After"] = "1"
        return response
    return None


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    """It needs neither the database nor the session."""
    if request.path.startswith("/api/v1/") or request.content_type == "application/json":
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(render_to_string("500.html", {"message": message}), status=status)
