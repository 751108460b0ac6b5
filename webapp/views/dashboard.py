from datetime import date
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from annotation.models import Job, Role
from annotation.team.agreement import get_agreement_status, plan_agreement
from annotation.team.dashboard import DAYS, DEFAULT_DAYS, Dashboard, dashboard_of
from webapp.downloads import build_table_download
from webapp.plots import Line, markup, plot
from webapp.views.access import Request, telling_errors, visible_project
from webapp.views.jobs import active_jobs, last_job, live_page, refresh_result_on_post


def dashboard(request: Request, pk: int) -> HttpResponse:
    project = visible_project(request, pk, Role.REVIEWER)
    is_stale = refresh_result_on_post(request, project, plan_agreement)
    context: dict[str, Any] = {}
    if not request.htmx:  # the `live` partial has only the agreement
        figures = dashboard_of(project, _days(request))
        context = {
            "dashboard": figures,
            "spans": DAYS,
            "plots": _plots(figures),
            "total": sum(figures.progress.values()),
        }
        context["agreement_job"] = None if is_stale else last_job(project, Job.Kind.AGREEMENT)
    active = active_jobs(project, Job.Kind.AGREEMENT)
    rows = get_agreement_status(project).rows
    conditions = [
        (
            title,
            [row for row in rows if row["with_proposals"] == aided and not row["first"]],
            _by_pair([row for row in rows if row["with_proposals"] == aided and row["first"]]),
        )
        for aided, title in ((False, _("Without proposals")), (True, _("With proposals")))
    ]
    return live_page(request, project, "pages/dashboard.html", active, is_stale, conditions=conditions, **context)


def download(request: Request, pk: int, table: str) -> HttpResponseBase:
    with telling_errors(request):
        return build_table_download(visible_project(request, pk, Role.REVIEWER), table, _days(request))
    return redirect("dashboard", pk)


def _days(request: Request) -> int:
    return next((days for days in DAYS if str(days) == request.GET.get("days")), DEFAULT_DAYS)


def _by_pair(rows: list[dict[str, Any]]) -> list[tuple[dict[str, Any], list[dict[str, Any]]]]:
    """Each pair's total, which leads its rows, with its relation types."""
    pairs: list[tuple[dict[str, Any], list[dict[str, Any]]]] = []
    for row in rows:
        if row["relation"]:
            pairs[-1][1].append(row)
        else:
            pairs.append((row, []))
    return pairs


def _plots(figures: Dashboard) -> list[tuple[str, str]]:
    today = timezone.now().date()
    worked = {(date.fromisoformat(day.name) - today).days: day for day in figures.by_day}
    if len(worked) < 2:
        return []
    span = range(min(worked), 1)
    accepted = [(at, day.accepted_percent) for at, day in worked.items() if day.accepted_percent is not None]
    series: dict[str, list[tuple[float, float]]] = {
        _("Slots judged"): [(at, worked[at].slots if at in worked else 0) for at in span],
        _("Documents finished"): [(at, worked[at].documents if at in worked else 0) for at in span],
        _("Proposals accepted, %"): list(accepted),
    }
    return [
        (
            title,
            mark_safe(markup(plot(title, _("Days from today"), [Line(title, points, dots=len(span) < 32)], x_step=1))),
        )
        for title, points in series.items()
        if points
    ]
