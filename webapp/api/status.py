"""The workers and the jobs of the whole site."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Job, Worker
from annotation.operations.health import recent_jobs, site_health
from webapp.api.base import BaseViewSet
from webapp.api.jobs import JobSerializer
from webapp.permissions import IsSiteAdmin
from webapp.serializers.base import ModelSerializer, Serializer


class WorkerSerializer(ModelSerializer):
    queues = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Worker
        fields = ["name", "queues", "started_at", "seen_at"]


class SiteJobSerializer(JobSerializer):
    class Meta:
        model = Job
        fields = [*JobSerializer.Meta.fields, "project", "worker", "attempt"]


class StatusSerializer(Serializer):
    problems = serializers.ListField(child=serializers.CharField(), source="health.problems")
    free_bytes = serializers.IntegerField(source="health.free_bytes", allow_null=True)
    workers = WorkerSerializer(many=True, source="health.workers")
    jobs = SiteJobSerializer(many=True, help_text="The latest 25 each of those under way, failed, and over.")


@extend_schema(tags=["jobs"])
class SiteViewSet(BaseViewSet):
    @extend_schema(responses=StatusSerializer)
    @action(detail=False, url_path="status", url_name="status", permission_classes=[IsSiteAdmin])
    def get_status(self, request: Request, **kwargs: int) -> Response:
        """List the live workers, and the latest jobs of every project."""
        jobs = [job for _heading, group in recent_jobs() for job in group]
        return self.build_response(StatusSerializer, {"health": site_health(), "jobs": jobs})
