"""The part of the overview that says how good the corpus is, and the search for mistakes in it."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.learning.basis import Freshness, get_measurement_basis
from annotation.learning.schedule import request_check
from annotation.models import Census, Document, Measurement, Progress, Project
from annotation.review.drawing import draw_more_evaluation
from pas_core.review.stopping import MIN_AUDITS, AuditProgress
from pas_core.review.uncertainty import MIN_DOCUMENTS, Interval
from webapp.forms.documents import DrawForm
from webapp.plots import Line, markup, plot
from webapp.views.access import Request, managed_project, telling_errors

PLOTTED = 30  # measurements and versions, evenly spread


def quality_context(project: Project) -> dict[str, Any]:
    history = list(Measurement.objects.filter(pk__in=_spread(project.measurements.all(), "pk")).order_by("pk"))
    if not history:
        return {}
    latest, basis = history[-1], get_measurement_basis(project)
    if basis.get_freshness(latest) is Freshness.OUTDATED:
        return {"measurement": latest, "is_measurement_outdated": True}
    history = [measurement for measurement in history if measurement.figures.get("layers") == project.layers.names]
    effort = _("Effort, where 1 is reading everything once")
    unscored = _("This appears after a retrain with %s finished evaluation documents.") % MIN_DOCUMENTS
    unmeasured = _("This appears when there are %s audits.") % MIN_DOCUMENTS
    return {
        "measurement": latest,
        "can_stop": basis.allows_stopping(latest),
        **_get_audit_context(project, latest),
        "plots": [
            _figure(_("Quality against effort"), effort, _effort_lines(history), x_step=0.01),
            _figure(_("F1 of each version when it was trained"), _("Version"), _version_lines(project), unscored),
            _figure(_("Calibration"), _("Confidence shown, %"), _calibration_lines(latest), unmeasured),
        ],
    }


@require_POST
def look_for_mistakes(request: Request, pk: int) -> HttpResponse:
    request_check(managed_project(request, pk), request.user)
    return redirect("overview", pk)


@require_POST
def draw(request: Request, pk: int) -> HttpResponse:
    project, form = managed_project(request, pk), DrawForm(request.POST)
    with telling_errors(request):
        drawn = draw_more_evaluation(project, form.cleaned_data["count"] if form.is_valid() else 0)
        messages.success(
            request, _("Evaluation documents drawn: %s. The queue mixes them with the other work.") % drawn
        )
    return redirect("overview", pk)


def _get_audit_context(project: Project, measurement: Measurement) -> dict[str, Any]:
    """The unfinished audits are counted now, so that a draw shows before the next measurement."""
    unfinished_count = Document.objects.of(project).filter(is_evaluation=True, is_blind=True).unfinished().count()
    audits = AuditProgress(measurement.figures["audited_documents"], unfinished_count)
    untouched_count = Census.objects.of(project).filter(is_evaluation=False, progress=Progress.UNTOUCHED).total()
    is_unrepresentative = not audits.missing and not measurement.figures["audits_are_representative"]
    draw_count = min(MIN_DOCUMENTS, untouched_count) if is_unrepresentative else audits.missing
    if lacks_documents := audits.missing > untouched_count:  # there may be enough for a measurement
        draw_count = min(max(0, MIN_DOCUMENTS - audits.finished - audits.unfinished), untouched_count)
    return {
        "audits": audits,
        "audits_needed": MIN_DOCUMENTS,
        "audits_required": MIN_AUDITS,
        "is_unrepresentative": is_unrepresentative,
        "lacks_documents": lacks_documents,
        "draw_count": draw_count,
    }


def _figure(title: str, x_label: str, lines: list[Line], lack: str = "", x_step: float = 1) -> tuple[str, str, str]:
    """`lack` stands in the picture's place while there are no lines."""
    return title, mark_safe(markup(plot(title, x_label, lines, x_step=x_step))) if lines else "", lack


def _spread(rows: QuerySet[Any], key: str) -> list[int]:
    """The last is always among them."""
    keys = list(rows.order_by(f"-{key}").values_list(key, flat=True))
    return keys[:: len(keys) // PLOTTED + 1]


def _effort_lines(history: list[Measurement]) -> list[Line]:
    measured = [(each.effort, Interval(*each.figures["measured"])) for each in history if each.figures["measured"]]
    values, band = [(at, f1.value) for at, f1 in measured], [(at, f1.low, f1.high) for at, f1 in measured]
    ends = (0, max(0.05, *(each.effort for each in history)))
    return [
        Line(_("Measured by audits"), values, band),
        Line(_("Expected by the model"), [(each.effort, each.figures["expected"]) for each in history]),
        Line(_("Target"), [(at, history[-1].figures["target"]) for at in ends], dots=False),
    ]


def _version_lines(project: Project) -> list[Line]:
    versions = project.versions.filter(number__in=_spread(project.versions.all(), "number"))
    versions = versions.filter(scores__documents__gte=MIN_DOCUMENTS).order_by("number")
    scored = list(versions.values_list("number", "scores"))
    labels = {"new": _("The version"), "starter": _("The starter, on the same documents")}
    lines = [
        Line(label, [(number, scores[key]["total"]) for number, scores in scored]) for key, label in labels.items()
    ]
    return lines if scored else []


def _calibration_lines(measurement: Measurement) -> list[Line]:
    if not measurement.figures["measured"] or not (bins := measurement.figures["calibration"]):
        return []
    return [
        Line(_("Right in the audits, %"), [(confidence, right) for confidence, right, _count in bins]),
        Line(_("As shown"), [(bins[0][0], bins[0][0]), (100, 100)], dots=False),
    ]
