"""The syntax editor: it shows one sentence of a document and applies edits to it."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.document_loader import load_document_state
from annotation.models import Document
from annotation.syntax.earlier import renumbering_since
from annotation.syntax.editing import StaleSyntax, edit_syntax
from annotation.syntax.settling import Collisions
from pas_core import document as core
from pas_core.editing.tree import Tree, read_trees, sentence_at
from pas_core.editing.words import inflections
from pas_core.errors import InputError
from pas_core.text.letters import letters
from webapp.refusals import told
from webapp.serializers.conflicts import serialize_collisions
from webapp.serializers.workbench import WorkbenchEditingSerializer
from webapp.views.access import Request
from webapp.workbench.parameters import get_query_document, get_query_integer, validate_body
from webapp.workbench.sheets import sheet_of


@require_http_methods(["GET", "POST"])
@never_cache
def show_or_edit_sentence(request: Request) -> HttpResponse:
    """Apply the posted edit, if any, and return the sentence at the character offset `at`.

    If the page's `revision` is stale, the response also has a new `sheet`, and the new phrase indexes in `moved`.
    """
    document = get_query_document(request)
    offset = get_query_integer(request, "at")
    revision = get_query_integer(request, "revision")
    response: dict[str, Any] = {}
    try:
        if request.method == "POST":
            _apply_edit(request, document, revision)
    except StaleSyntax as error:
        response["error"] = str(error)
    except Collisions as error:
        return JsonResponse({"collisions": serialize_collisions(error)}, status=409)
    except InputError as error:
        return JsonResponse({"error": told(error)}, status=400)
    state = load_document_state(document)
    if revision < document.syntax_revision and (renumbering := renumbering_since(document, revision)):
        response |= {"sheet": sheet_of(state, request.user), "moved": renumbering.phrases}
    response["sentence"] = _render_sentence(state.parsed, offset)
    return JsonResponse(response, status=409 if "error" in response else 200)


def _apply_edit(request: Request, document: Document, revision: int) -> None:
    body = validate_body(request, WorkbenchEditingSerializer)
    edit_syntax(document, request.user, body["edit"], revision, body["key"], body.get("choices"), body["unlock"])


def _render_sentence(parsed: core.Document, offset: int) -> dict[str, Any] | None:
    if not parsed.phrases:
        return None
    index = sentence_at(parsed, offset)
    (tree,) = read_trees(parsed, [index])
    context = {"units": _iterate_units(tree), "number": index + 1, "count": len(parsed.sentences)}
    html = render_to_string("workbench/sentence.html", context)
    return {"html": html, "start": tree.start, "end": tree.start + len(tree.surface), "length": len(parsed.surface)}


def _iterate_units(tree: Tree) -> Iterator[dict[str, Any]]:
    numbers = {unit: number for number, unit in enumerate(tree.units, 1)}
    entities = {offset: entity for entity in tree.entities for offset in range(entity.start, entity.end)}
    for unit, spans in groupby(tree.spans(), lambda span: span[2]):
        yield {
            "number": numbers[unit],
            "head": unit.head and numbers[unit.head],
            "dependency": unit.dependency,
            "starts_bunsetsu": unit.bunsetsu is not None,
            "words": [
                {
                    **core.morpheme_to_object(word.morpheme),
                    "letters": list(_iterate_graphemes(word.morpheme.surface, start)),
                    "entity": entities.get(start),
                    "start": start,
                }
                for start, _, _, word in spans
            ],
        }


def _iterate_graphemes(surface: str, offset: int) -> Iterator[tuple[int, str]]:
    """Yield each grapheme of `surface` with its offset in the document. `offset` is that of the first."""
    for grapheme in letters(surface):
        yield offset, grapheme
        offset += len(grapheme)


@require_http_methods(["GET"])
def list_conjugations(request: Request) -> HttpResponse:
    """Return the conjugations that the part of speech allows for `surface`, the most probable first."""
    surface, pos, subpos = (request.GET.get(name, "")[:200] for name in ("surface", "pos", "subpos"))
    tags = inflections(surface, pos, subpos) if surface else []
    choices = [
        {"text": f"{tag.conjugation} {tag.form}", "note": tag.lemma(surface)} for tag in tags if tag.conjugation != "*"
    ]
    return JsonResponse({"choices": choices})
