"""The API's error responses."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, views
from rest_framework.response import Response

from annotation.errors import ConflictError
from annotation.review.judging import Conflict
from annotation.syntax.editing import StaleSyntax
from annotation.syntax.settling import Collisions
from pas_core.errors import InputError
from webapp.serializers.base import format_validation_error
from webapp.serializers.conflicts import serialize_collisions, serialize_stale_slots


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    """Convert `error` to a response. Every error response has a human-readable `detail`."""
    if isinstance(error, ConflictError):
        return Response({"detail": str(error), "code": error.code}, 409)
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, 400)
    if isinstance(error, Conflict):
        detail = "You have judged these slots since the revision that you named. Nothing was written."
        return Response({"detail": detail, "conflicts": serialize_stale_slots(error)}, 409)
    if isinstance(error, StaleSyntax):
        return Response({"detail": str(error), "collisions": []}, 409)
    if isinstance(error, Collisions):
        detail = "The join makes relations collide. Send it again with `choices`."
        return Response({"detail": detail, "collisions": serialize_collisions(error)}, 409)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, 400)
    response = views.exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        response.data = {"detail": format_validation_error(error), "fields": error.detail}
    return response


@csrf_exempt
@login_not_required
def reject_unknown_url(request: HttpRequest, rest: str) -> JsonResponse:
    """Respond with 404.

    Django would redirect to the URL with a slash, and most clients turn a redirected POST into a GET.
    """
    hint = "The schema at /api/schema/ lists them. An id in one is a number: `documents/?name=` finds a document's."
    if not request.path.endswith("/"):
        hint = "Every address ends with a slash."
    return JsonResponse({"detail": f"There is no such address. {hint}"}, status=404)
