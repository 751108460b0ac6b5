"""The panels that htmx loads asynchronously: guideline advice, entities, comments and precedents."""

from collections import defaultdict
from itertools import islice
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.document_loader import load_document_state
from annotation.models import Job, Stage
from annotation.search.phrases import precedents
from annotation.state import DocumentState
from pas_core.entities import Entities, referent
from pas_core.relations import CORE_CASES, Layer, layer_of, split_exophor
from pas_core.slots import Targets
from webapp.advice import get_advice, get_finishing_advice
from webapp.views.access import Request
from webapp.workbench.parameters import get_query_document, get_query_integer

MAX_ADVICE_COUNT = 8  # breaches shown at once


@require_safe
@never_cache
def show_notes(request: Request) -> HttpResponse:
    state = load_document_state(get_query_document(request)).seen_by(request.user)
    phrases = state.parsed.phrases
    document = state.document
    comments = document.comments.seen_by(request.user, document.project).order_by("-id")
    context = {
        "advice": list(islice(get_advice(state), MAX_ADVICE_COUNT)),
        "is_sealed": document.stage == Stage.SEALED,
        "entities": _list_entities(state),
        "comments": [(comment, phrases[comment.phrase]) for comment in comments],
    }
    return render(request, "workbench/notes.html", context)


@require_safe
@never_cache
def show_finishing_advice(request: Request) -> HttpResponse:
    state = load_document_state(get_query_document(request)).seen_by(request.user)
    return render(request, "workbench/finishing_advice.html", {"advice": get_finishing_advice(state)})


@require_safe
@never_cache
def show_precedents(request: Request) -> HttpResponse:
    state = load_document_state(get_query_document(request))
    phrase = get_query_integer(request, "phrase")
    if phrase >= state.document.phrases:
        raise Http404
    hits = [(hit, sorted(hit.slots.items(), key=_get_case_rank)) for hit in precedents(state, phrase)]
    return render(request, "workbench/precedents.html", {"hits": hits})


@require_safe
@never_cache
def show_history(request: Request) -> HttpResponse:
    state = load_document_state(get_query_document(request)).seen_by(request.user)
    phrase = get_query_integer(request, "phrase")
    relation = request.GET.get("relation", "")
    slot_key = phrase, relation
    if phrase >= state.document.phrases:
        raise Http404
    context = {
        "document": state.document,
        "phrase": state.parsed.phrases[phrase],
        "relation": relation,
        "imported": state.imported.labels.get(phrase, relation),
        "judgements": [judgement for judgement in reversed(state.judgements) if judgement.slot == slot_key],
        "standing": state.standing.get(slot_key),
    }
    return render(request, "workbench/history.html", context)


@require_safe
@never_cache
def show_proposal_progress(request: Request) -> HttpResponse:
    """Show the worker's progress to a page whose document was loaded without proposals."""
    state = load_document_state(get_query_document(request))
    jobs = state.document.project.jobs.filter(kind__in=Job.MODEL_KINDS, state__in=Job.ACTIVE)
    context = {"are_ready": state.proposal_set is not None, "job": jobs.order_by("created_at").first()}
    return render(request, "workbench/awaited.html", context)


def _get_case_rank(slot: tuple[str, Targets]) -> int:
    relation, _targets = slot
    return CORE_CASES.index(relation) if relation in CORE_CASES else len(CORE_CASES)


def _list_entities(state: DocumentState) -> list[dict[str, Any]]:
    """Return the entities that coreference links form, and each numbered exophor with the slots that refer to it."""
    phrases = state.parsed.phrases
    slots = state.labels.slots
    uses = defaultdict(list)
    for (phrase, relation), targets in sorted(slots.items()):
        for target in targets if layer_of(relation) is not Layer.COREFERENCE else ():
            if target.is_exophor and split_exophor(target.text)[1] is not None:
                uses[referent(target)].append((phrases[phrase], relation))
    linked_entities = [
        {
            "exophor": entity.exophor,
            "mentions": [(phrases[index], index in entity.near) for index in sorted(entity.mentions | entity.near)],
            "uses": uses.pop(entity.exophor or "", []),
        }
        for entity in Entities(slots).all()
        if entity.exophor or len(entity.mentions | entity.near) > 1
    ]
    return linked_entities + [{"exophor": name, "uses": exophor_uses} for name, exophor_uses in uses.items()]
