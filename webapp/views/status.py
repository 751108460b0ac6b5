"""How the site is doing, for a monitor and for its admin."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.operations.health import recent_jobs, site_health
from webapp.views.access import Request, require_site_admin


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """People can annotate without workers, the broker or S3, so only a lost database is a reason to turn them away."""
    try:
        problems = site_health().problems
    except Error:
        return JsonResponse({"status": "down", "problems": ["no database"]}, status=503)
    return JsonResponse({"status": "degraded" if problems else "ok", "problems": problems})


def status(request: Request) -> HttpResponse:
    require_site_admin(request)
    template = "pages/status.html#live" if request.htmx else "pages/status.html"
    return render(request, template, {"health": site_health(), "groups": recent_jobs()})
