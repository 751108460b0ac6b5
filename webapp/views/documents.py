from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotation.corpus.listing import Listing
from annotation.corpus.managing import Action, change_documents
from annotation.corpus.purging import plan_purge, purge_documents
from annotation.models import Document, Project, Stage
from annotation.models.documents import DocumentQuerySet
from pas_core.errors import InputError
from webapp.forms.documents import ChangeDocumentsForm, DocumentFilterForm
from webapp.views.access import Request, managed_project, project_page, telling_errors, visible_project
from webapp.views.paging import page_of

PAGE = 50
PASSED_OVER: dict[str, Any] = {
    Action.ASSIGN: gettext_lazy("They are finished, or have their two annotators."),
    Action.UNASSIGN: gettext_lazy("Nobody was yet to finish them."),
    Action.DOUBLE: gettext_lazy("Only a document that nobody has begun, or has open, can be annotated twice."),
    Action.SINGLE: gettext_lazy("They are annotated once already, or two people have begun."),
    Action.PRACTICE: gettext_lazy("A practice document has to be complete, and not an evaluation document."),
    Action.EXCLUDE: gettext_lazy("They were excluded already."),
    Action.INCLUDE: gettext_lazy("They were in the corpus already."),
}


def list_documents(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk)
    form = DocumentFilterForm(request.GET, project)
    form.is_valid()  # a filter that is not valid is passed over
    listing: Any = Listing(project, request.user, **form.cleaned_data, after=request.GET.get("after", ""))
    page = page_of(request, listing, PAGE)
    context = {"form": form, "change": ChangeDocumentsForm(None, project), "after": listing.bookmark}
    return project_page(request, project, "pages/documents.html", page=page, **context)


@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    with telling_errors(request):
        form, documents = _chosen(request, project)
        if not (action := form.cleaned_data["action"]):
            raise InputError(_("Choose what to do with them."))
        count = documents.count()
        changed = change_documents(project, documents, Action(action), list(form.cleaned_data["people"]))
        messages.success(request, _("Documents changed: %s.") % f"{changed:,}")
        if changed < count:
            note = _("Passed over: %(count)s. %(why)s")
            messages.warning(request, note % {"count": f"{count - changed:,}", "why": PASSED_OVER[action]})
        if action == Action.ASSIGN and (lone := documents.filter(stage=Stage.SEALED, readers=1).count()):
            note = _(
                "Documents to annotate twice that have only one person: %s. "
                "The queue finds the second, unless you assign one."
            )
            messages.info(request, note % f"{lone:,}")
    return _back(request, pk)


@require_POST
def purge(request: Request, pk: int) -> HttpResponse:
    """First shows all that would go. It goes when the project's name comes with the same form."""
    project = managed_project(request, pk)
    with telling_errors(request):
        documents = _chosen(request, project)[1]
        if (typed := request.POST.get("name")) is None or typed.strip() != project.name.strip():
            plan = plan_purge(project, documents)
            return project_page(request, project, "pages/purge.html", purge=plan, is_mistyped=typed is not None)
        purged = purge_documents(project, documents).documents
        messages.success(request, _("Documents purged: %s.") % f"{len(purged):,}")
    return _back(request, pk)


def _chosen(request: Request, project: Project) -> tuple[ChangeDocumentsForm, DocumentQuerySet]:
    """The ticked documents, or all that the filter in the address matches."""
    form, filters = ChangeDocumentsForm(request.POST, project), DocumentFilterForm(request.GET, project)
    if not (form.is_valid() and filters.is_valid()):
        raise InputError(_("The list has changed since this page was shown. Choose again."))
    if form.cleaned_data["everything"]:
        return form, Listing(project, request.user, **filters.cleaned_data).documents
    if not (ticked := form.cleaned_data["documents"]):
        raise InputError(_("Tick some documents first."))
    return form, Document.objects.filter(pk__in=[document.pk for document in ticked]).order_by("name")


def _back(request: Request, pk: int) -> HttpResponse:
    return redirect(f"{reverse('documents', args=[pk])}?{request.GET.urlencode()}".removesuffix("?"))
