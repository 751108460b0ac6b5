"""The page itself, and the sheets that it asks for."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotation.accounts.access import open_document
from annotation.document_loader import load_document_state
from annotation.lifecycle import Permissions
from annotation.models import Activity, Census, Document, Job, Project, Queue, Role, Stage
from annotation.models.judgements import MEMO
from annotation.review import leases, queue
from annotation.review.serving import left_in, serve
from pas_core import limits, relations
from pas_core.editing.edits import CATEGORIES, LEVELS
from pas_core.errors import InputError
from pas_core.guideline import MEMO_CODES
from pas_core.knp.tagset import PARTS_OF_SPEECH
from webapp.advice import get_localized_text
from webapp.forms.projects import LAYER_NAMES
from webapp.serializers.workbench import NextDocumentSerializer
from webapp.views.access import Request, project_page, visible_document, visible_project
from webapp.workbench.errands import REASONS, errand_of
from webapp.workbench.keymap import GROUPS, SYNTAX_GROUPS, bindings
from webapp.workbench.parameters import get_query_document, validate_body
from webapp.workbench.sheets import sheet_of
from webapp.workbench.writes import get_outbox_owner

GUIDED_DOCUMENT = "demo-01"
MAX_HELD_DOCUMENTS = 500
NEXT = {
    Queue.REVIEW: "next_sheet",
    Queue.MISTAKES: "next_mistake",
    Queue.ADJUDICATION: "next_dispute",
    Queue.PRACTICE: "next_practice",
}


@require_safe
@never_cache
def from_queue(request: Request, pk: int, name: Queue) -> HttpResponse:
    project = visible_project(request, pk, Role.REVIEWER if name is Queue.ADJUDICATION else Role.ANNOTATOR)
    guided = None
    if name is Queue.REVIEW and _is_newcomer(request):
        guided = queue.waiting_for(project, request.user).filter(name=GUIDED_DOCUMENT, judged_at=None).first()
    return _workbench(request, project, guided, name)


@require_safe
@never_cache
def whole_document(request: Request, pk: int) -> HttpResponse:
    document = visible_document(request, pk)
    return _workbench(request, document.project, document, None)


@require_safe
@never_cache
def one_sheet(request: Request) -> HttpResponse:
    """With `queue`, the response is 409 if the document is no longer the user's to work on in that queue."""
    document = get_query_document(request)
    if (name := request.GET.get("queue")) in Queue.values and (
        reason := Permissions(document, request.user).get_withdrawal_reason(Queue(name))
    ):
        return JsonResponse({"error": reason}, status=409)
    return JsonResponse(sheet_of(load_document_state(document), request.user))


@require_POST
def next_sheet(request: Request, pk: int, name: Queue) -> HttpResponse:
    """The queue's next item or, given `after`, the next unfinished document by name, as they are listed."""
    project = visible_project(request, pk)
    try:
        body = validate_body(request, NextDocumentSerializer)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    holding = body["holding"][:MAX_HELD_DOCUMENTS]
    after = body["after"]

    response: dict[str, Any] = {}
    if body["prefetched"] is not None:
        response["prefetched"] = _check_prefetched(request, body["prefetched"], name)
    if after is None and (item := serve(project, request.user, name, holding)):
        response |= {"sheet": sheet_of(item.state, request.user), "errand": errand_of(item)}
    elif after is not None and (document := queue.next_by_name(project, request.user, after, holding)):
        response["sheet"] = sheet_of(load_document_state(document), request.user)
    else:
        response["html"] = _nothing_next(request, project, after is None, name)
    return JsonResponse(response)


def _check_prefetched(request: Request, document_id: int, name: Queue) -> dict[str, Any]:
    """Report what has happened to a document between the time that the page fetched it and opened it."""
    if not (document := open_document(request.user, document_id)):
        return {"withdrawalReason": _("This document has been excluded or removed.")}
    reason = Permissions(document, request.user).get_withdrawal_reason(name)
    return {"withdrawalReason": reason, "isSealed": document.stage == Stage.SEALED}


@require_POST
def serve_skipped(request: Request, pk: int) -> HttpResponse:
    leases.serve_skipped_again(visible_project(request, pk), request.user)
    return redirect(name if (name := request.POST.get("queue", "")) in Queue.values else Queue.REVIEW, pk)


def _workbench(request: Request, project: Project, first: Document | None, name: Queue | None) -> HttpResponse:
    urls = {each: reverse(each) for each in ("sheet", "writes", "history", "login", "syntax", "conjugations")}
    urls["next_sheet"] = reverse(NEXT[name or Queue.REVIEW], args=[project.pk])
    urls["search"] = reverse("search", args=[project.pk])
    config: dict[str, Any] = {
        "owner": get_outbox_owner(request.user),
        "project": project.pk,
        "fromQueue": name is not None,
        "queue": name,
        "first": first and sheet_of(load_document_state(first), request.user),
        "isNewcomer": _is_newcomer(request),
        "leaseSeconds": leases.LEASE.total_seconds(),
        "urls": urls,
        "keys": bindings(GROUPS.values()),
        "syntax": {
            "keys": bindings(SYNTAX_GROUPS),
            "levels": LEVELS,
            "categories": CATEGORIES,
            "partsOfSpeech": PARTS_OF_SPEECH,
        },
        "reasons": REASONS,
        "layers": [(layer.value, title) for layer, title in LAYER_NAMES.items()],
        "words": {
            "author": relations.AUTHOR,
            "reader": relations.READER,
            "unspecified": relations.UNSPECIFIED,
            "exophors": relations.EXOPHORS,
            "optional": relations.OPTIONAL,
            "modes": relations.MODES,
            "memo": MEMO,
        },
    }
    return project_page(
        request,
        project,
        "workbench/page.html",
        config=config,
        groups=GROUPS,
        syntax_groups=SYNTAX_GROUPS,
        memo_codes=[(code.code, get_localized_text(code)) for code in MEMO_CODES],
        longest=limits.TYPED_CHARACTERS,
    )


def _is_newcomer(request: Request) -> bool:
    return not Activity.objects.filter(annotator=request.user, last_at__isnull=False).exists()


def _nothing_next(request: Request, project: Project, from_queue: bool, name: Queue) -> str:
    waiting = left_in(project, request.user, name)
    skipped = leases.skipped_visits(request.user, name).values("document")
    leased = Document.objects.filter(leases.held_by_others(request.user), leased_to__gt=0).values("pk")
    context = {
        "project": project,
        "is_admin": project.grants(request.user, Role.ADMIN),
        "from_queue": from_queue,
        "queue": name,
        "is_all_finished": not Census.objects.of(project).unfinished().total(),
        "has_documents": Census.objects.all_of(project).total() > 0,
        "is_importing": project.jobs.filter(kind=Job.Kind.IMPORT, state__in=Job.ACTIVE).exists(),
        "unfinished": waiting.exists(),
        "skipped": waiting.among(skipped).count(),
        "leased": waiting.among(leased).count(),
    }
    return render_to_string("workbench/nothing_next.html", context, request)
