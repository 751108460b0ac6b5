"""A project's background jobs."""

from typing import Any

from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.cancelling import cancel_job
from annotation.models import Job
from webapp.api.base import ProjectScopedViewSet
from webapp.downloads import build_export_download
from webapp.permissions import IsProjectAdmin
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import UsernameField


class JobSerializer(ModelSerializer):
    url = serializers.SerializerMethodField(help_text="Ask for this until `is_active` is false.")
    is_active = serializers.BooleanField()
    result = serializers.SerializerMethodField(help_text="What it did, once its state is `done`.")
    download = serializers.SerializerMethodField(help_text="Of the export or the release that it made.")
    created_by = UsernameField("created_by")

    class Meta:
        model = Job
        fields = [
            *("id", "url", "kind", "state", "is_active", "stage", "done", "total", "error", "result", "download"),
            *("created_by", "created_at", "finished_at"),
        ]

    def get_url(self, job: Job) -> str:
        return self._build_url("jobs-detail", job, job.pk)

    def get_result(self, job: Job) -> dict[str, Any]:
        return {key: value for key, value in job.result.items() if key != "file"}

    def get_download(self, job: Job) -> str | None:
        if "release" in job.result:
            return self._build_url("releases-download", job, job.result["release"])
        return self._build_url("jobs-download", job, job.pk) if "file" in job.result else None

    def _build_url(self, name: str, job: Job, pk: int) -> str:
        return self.context["request"].build_absolute_uri(reverse(f"api-{name}", args=[job.project_id, pk]))


class JobFilter(Serializer):
    kind = serializers.ChoiceField(Job.Kind.values, required=False)
    state = serializers.ChoiceField(Job.State.values, required=False)


@extend_schema(tags=["jobs"])
class JobViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectScopedViewSet):
    queryset = Job.objects.select_related("created_by").order_by("-pk")
    serializer_class = JobSerializer
    filter_serializer_class = JobFilter

    @extend_schema(summary="List jobs, the newest first")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(summary="Poll a job")
    @permission_classes([IsProjectAdmin])
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().retrieve(request, *args, **kwargs)

    @extend_schema(responses=JobSerializer)
    @action(detail=True, methods=["post"], url_path="cancel", url_name="cancel", permission_classes=[IsProjectAdmin])
    def cancel_job(self, request: Request, **kwargs: int) -> Response:
        """Cancel a job."""
        cancel_job(self.get_object())
        return self.build_response(JobSerializer, self.get_object())

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="download", url_name="download", permission_classes=[IsProjectAdmin])
    def download_export(self, request: Request, **kwargs: int) -> FileResponse:
        """Download an export. The last ten are kept."""
        return build_export_download(self.get_object())
