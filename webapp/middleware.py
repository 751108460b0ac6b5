import logging
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import is_valid_path, reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from webapp.views.failures import build_conflict_response, refusal

logger = logging.getLogger(__name__)


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        """A script would follow a redirect, and take the login page for its answer."""
        if request.headers.get("HX-Request") or request.content_type == "application/json":
            return HttpResponse(status=401, headers={"Location": reverse("login")})
        return super().handle_no_permission(request, view_func)


class RejectUnknownHost(MiddlewareMixin):
    """Name the setting. Django's own response would be the page for a malformed request."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.get_host()
        except DisallowedHost:
            message = _("This server does not accept the host name in this URL. Its admin can add it to TENIOHA_HOSTS.")
            return refusal(request, message, 400)
        return None


class RedirectFromActionUrl(MiddlewareMixin):
    """Redirect a GET of a URL that only accepts POST to the nearest parent URL, which is the page of its form.

    A browser sends such a GET after the language button or a login, on a page that it reached by POST.
    """

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code != 405 or request.method != "GET" or request.path.startswith("/api/"):
            return response
        parents = (f"{parent}/" for parent in PurePosixPath(request.path).parents[:-1])
        path = next(filter(is_valid_path, parents), "/")
        return HttpResponseRedirect(f"{path}?{request.GET.urlencode()}".removesuffix("?"))


class ReportConflicts(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if response := build_conflict_response(request, error):
            logger.warning("A request conflicted with another transaction: %r", error)
        return response


def limit_size(respond: Callable[[HttpRequest], HttpResponseBase]) -> Callable[[HttpRequest], HttpResponseBase]:
    """By the stated length, before a byte is read. Django never reads more than was stated."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_upload = request.content_type == "multipart/form-data"
        most = settings.UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and (len(length) > 18 or int(length) > most):
            return refusal(request, _("The request is larger than %s MiB.") % f"{most >> 20:,}", 413)
        return respond(request)

    return middleware


def client_address(request: HttpRequest) -> str | None:
    """The proxy appends the address that it saw. Whatever stands before that came from the client."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.TENIOHA_TLS else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR")
