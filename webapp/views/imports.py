from dataclasses import replace
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Page
from django.db.models import Value
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from annotation.corpus.undoing import undo_import
from annotation.corpus.uploads import upload_corpus
from annotation.job_payloads import ImportPayload
from annotation.models import Import, Job, Project
from pas_core.errors import InputError
from webapp.forms.corpus import ImportForm
from webapp.refusals import told
from webapp.reports import import_lines
from webapp.views.access import Request, managed_project
from webapp.views.jobs import active_jobs, last_job, live_page
from webapp.views.paging import page_of

PAGE = 10


class HistoryItem(NamedTuple):
    """A published import, or an import job that ended without one."""

    record: Import | Job
    source: str
    lines: list[str]

    @property
    def job(self) -> Job | None:
        return self.record if isinstance(self.record, Job) else None


def imports(request: Request, pk: int) -> HttpResponse:
    project = managed_project(request, pk)
    active = active_jobs(project, Job.Kind.IMPORT)
    initial = _get_initial_values(project, request.GET.get("retry", ""))
    form = ImportForm(request.POST or None, request.FILES or None, initial=initial, label_suffix="")
    if form.is_valid():
        try:
            _upload_from_form(project, request.user, form.cleaned_data)
            return redirect("imports", pk)
        except InputError as error:
            form.add_error(None, told(error))
    page, history = _load_history(request, project)
    return live_page(request, project, "pages/imports.html", active, form=form, page=page, history=history)


@require_POST
def undo(request: Request, pk: int, batch: int) -> HttpResponse:
    removed, kept = undo_import(get_object_or_404(managed_project(request, pk).imports, pk=batch, published=True))
    messages.success(request, ngettext("Removed %s document.", "Removed %s documents.", removed) % f"{removed:,}")
    if kept:
        messages.warning(request, _("Kept %s that people have worked on.") % f"{kept:,}")
    return redirect("imports", pk)


def _upload_from_form(project: Project, user: User, values: dict[str, Any]) -> None:
    upload_corpus(
        project,
        user,
        values["uploads"],
        rels=values["rels"],
        encoding=values["encoding"],
        skip_conflicts=values["skip_conflicts"],
        text=values["text"],
        text_column=values["text_column"],
        document_per=values["document_per"],
        text_name=values["text_name"],
        ignore_splits=values["ignore_splits"],
    )


def _load_history(request: Request, project: Project) -> tuple[Page[Any], list[HistoryItem]]:
    """Load the requested page of the finished imports, the newest first."""
    batches = project.imports.filter(published=True)
    jobs = project.jobs.filter(kind=Job.Kind.IMPORT)
    jobs = jobs.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED]) | jobs.filter(result__added=0)
    batch_keys = batches.annotate(is_job=Value(False)).values_list("created_at", "id", "is_job")
    job_keys = jobs.annotate(is_job=Value(True)).values_list("finished_at", "id", "is_job")
    page = page_of(request, batch_keys.union(job_keys, all=True).order_by("-created_at", "-id"), PAGE)
    items = {}
    for batch in batches.filter(pk__in=[pk for _time, pk, is_job in page if not is_job]).select_related("created_by"):
        items[batch.pk, False] = HistoryItem(
            batch, batch.report.get("source") or batch.source, import_lines(batch.report)
        )
    for job in jobs.filter(pk__in=[pk for _time, pk, is_job in page if is_job]).select_related("created_by"):
        source = ImportPayload.from_json(job.params).source
        items[job.pk, True] = HistoryItem(job, source, import_lines(job.result) if job.result else [])
    return page, [items[pk, is_job] for _time, pk, is_job in page]


def _get_initial_values(project: Project, retry_job_id: str) -> dict[str, Any]:
    """Return the options of an unsuccessful import, so that a retry changes only what was wrong.

    They are those of the job `retry_job_id`, with its pasted text, or else those of the last job, without it.
    """
    if retry_job_id.isdecimal() and len(retry_job_id) < 19:
        retried_job = get_object_or_404(project.jobs, kind=Job.Kind.IMPORT, pk=retry_job_id)
        payload = ImportPayload.from_json(retried_job.params)
    else:
        job = last_job(project, Job.Kind.IMPORT)
        if not job or job.state == Job.State.DONE:
            return {}
        payload = replace(ImportPayload.from_json(job.params), pasted_text="", pasted_text_name="")
    return {
        "rels": payload.rels,
        "encoding": payload.encoding,
        "skip_conflicts": payload.skip_conflicts,
        "ignore_splits": payload.ignore_splits,
        "text_column": payload.text_column,
        "document_per": payload.document_unit,
        "text": payload.pasted_text,
        "text_name": payload.pasted_text_name,
    }
