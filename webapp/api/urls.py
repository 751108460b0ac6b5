from csp.decorators import csp_update
from django.urls import include, path, re_path
from django.views.generic import TemplateView
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from webapp.api import (
    accounts,
    corpus,
    documents,
    figures,
    jobs,
    judging,
    people,
    projects,
    queues,
    status,
    syntax,
    team,
    versions,
)
from webapp.api.errors import reject_unknown_url

PROJECT_VIEWSETS = {
    "members": people.MemberViewSet,
    "invitations": people.InvitationViewSet,
    "imports": corpus.ImportViewSet,
    "exports": corpus.ExportViewSet,
    "releases": corpus.ReleaseViewSet,
    "documents": documents.DocumentViewSet,
    "queue": queues.QueueViewSet,
    "mistakes": queues.MistakeViewSet,
    "search": queues.SearchViewSet,
    "comments": team.CommentViewSet,
    "attempts": team.AttemptViewSet,
    "reverts": team.RevertViewSet,
    "models": versions.VersionViewSet,
    "dashboard": figures.DashboardViewSet,
    "measurements": figures.MeasurementViewSet,
    "jobs": jobs.JobViewSet,
}

router = SimpleRouter(use_regex_path=False)
router.register("tokens", accounts.TokenViewSet, "api-tokens")
router.register("accounts", accounts.AccountViewSet, "api-accounts")
router.register("site", status.SiteViewSet, "api-site")
router.register("projects", projects.ProjectViewSet, "api-projects")
for name, viewset in PROJECT_VIEWSETS.items():
    router.register(f"projects/<int:project>/{name}", viewset, f"api-{name}")
router.register("projects/<int:project>/documents", judging.JudgingViewSet, "api-judging")
router.register("projects/<int:project>/documents", syntax.SyntaxViewSet, "api-syntax")

# Swagger UI loads its icons from data URLs.
browser = csp_update({"img-src": ["'self'", "data:"]})(TemplateView.as_view(template_name="pages/api.html"))

urlpatterns = [
    path("", browser, name="api-browser"),
    path("schema/", SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2]), name="api-schema"),
    path("v1/", include(router.urls)),
    re_path(r"^v1/(?P<rest>.*)$", reject_unknown_url, name="api-unknown"),
]
