"""Read the body and the query parameters of a workbench request."""

import json
from typing import Any

from django.http import Http404

from annotation.models import Document
from pas_core.errors import InputError
from webapp.serializers.base import Serializer
from webapp.serializers.workbench import validate_workbench_data
from webapp.views.access import Request, visible_document

MAX_DIGITS = 15  # JavaScript represents every integer of this length exactly


def validate_body(request: Request, serializer_class: type[Serializer]) -> dict[str, Any]:
    """Return the validated JSON body of `request`, or raise InputError."""
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        raise InputError("the request is not valid JSON text") from None
    return validate_workbench_data(serializer_class, body)


def get_query_integer(request: Request, name: str) -> int:
    """Return the query parameter `name`. Raise Http404 unless it is a non-negative integer."""
    text = request.GET.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS):
        raise Http404
    return int(text)


def get_query_document(request: Request) -> Document:
    return visible_document(request, get_query_integer(request, "document"))
