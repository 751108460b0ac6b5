"""A project's models."""

from functools import cached_property
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.learning.schedule import request_comparison, request_proposals, request_retrain
from annotation.learning.scoring import get_current_scores
from annotation.learning.versions import pin_version, unpin, usable_versions
from annotation.models import ModelVersion
from webapp.api.base import ProjectScopedViewSet
from webapp.api.jobs import JobSerializer
from webapp.downloads import build_model_download
from webapp.permissions import IsProjectAdmin
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import NonNegativeIntegerField


class VersionSerializer(ModelSerializer):
    is_live = serializers.SerializerMethodField()
    scores = serializers.JSONField(help_text="Of the gate, on the evaluation documents as they were at training time.")
    current_scores = serializers.SerializerMethodField(
        help_text="On the evaluation documents as they are now. Null until a job has scored them: ask again."
    )
    is_withdrawn = serializers.BooleanField(help_text="It learned from a document that was purged.")
    is_pruned = serializers.BooleanField(help_text="It is old, and its files were removed.")

    class Meta:
        model = ModelVersion
        fields = [
            *("number", "is_live", "is_withdrawn", "is_pruned", "learned"),
            *("scores", "current_scores", "verdict", "created_at"),
        ]

    def get_is_live(self, version: ModelVersion) -> bool:
        return version.pk == self.context["view"].project.live_version_id

    def get_current_scores(self, version: ModelVersion) -> dict[str, Any] | None:
        return self.context["view"].current_scores.get(version.number)


class CompareSerializer(Serializer):
    numbers = serializers.ListField(child=NonNegativeIntegerField(), min_length=2, max_length=2)


@extend_schema(tags=["models"])
class VersionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectScopedViewSet):
    lookup_field = "number"
    queryset = ModelVersion.objects.defer("trained_on").order_by("-number")
    serializer_class = VersionSerializer

    @cached_property
    def current_scores(self) -> dict[int, dict[str, Any]]:
        return get_current_scores(self.project)

    @extend_schema(summary="List model versions, the newest first")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(summary="Read a version's scores")
    @permission_classes([IsProjectAdmin])
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().retrieve(request, *args, **kwargs)

    @extend_schema(responses={202: JobSerializer})
    @action(detail=False, methods=["post"], url_path="retrain", url_name="retrain", permission_classes=[IsProjectAdmin])
    def retrain_model(self, request: Request, **kwargs: int) -> Response:
        """Retrain. The new version goes live if it passes the gate."""
        return self.build_response(JobSerializer, request_retrain(self.project, self.user), 202)

    @extend_schema(responses={202: JobSerializer})
    @action(detail=False, methods=["post"], url_path="propose", url_name="propose", permission_classes=[IsProjectAdmin])
    def refresh_proposals(self, request: Request, **kwargs: int) -> Response:
        """Bring every document's proposals up to the live model."""
        return self.build_response(JobSerializer, request_proposals(self.project), 202)

    @extend_schema(responses={202: JobSerializer})
    @action(
        detail=False,
        methods=["post"],
        url_path="compare",
        url_name="compare",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=CompareSerializer,
    )
    def compare_versions(self, request: Request, **kwargs: int) -> Response:
        """Compare two versions. The job's result has their scores, and where they differ."""
        job = request_comparison(self.project, self.validate_body()["numbers"], self.user)
        return self.build_response(JobSerializer, job, 202)

    @extend_schema(responses={204: None})
    @action(detail=True, methods=["post"], url_path="pin", url_name="pin", permission_classes=[IsProjectAdmin])
    def pin_version(self, request: Request, **kwargs: int) -> Response:
        """Put a version live, and keep retrains from replacing it."""
        pin_version(self._get_usable_version())
        return Response(status=204)

    @extend_schema(responses={204: None})
    @action(detail=False, methods=["post"], url_path="unpin", url_name="unpin", permission_classes=[IsProjectAdmin])
    def unpin_version(self, request: Request, **kwargs: int) -> Response:
        """Let retrains go live again."""
        unpin(self.project)
        return Response(status=204)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="download", url_name="download", permission_classes=[IsProjectAdmin])
    def download_model(self, request: Request, **kwargs: int) -> FileResponse:
        """Download a model. Unpacked, it is a folder for `tenioha analyze --model`."""
        return build_model_download(self._get_usable_version())

    def _get_usable_version(self) -> ModelVersion:
        return get_object_or_404(usable_versions(self.project), number=self.kwargs["number"])
