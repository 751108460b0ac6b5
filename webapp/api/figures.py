"""The dashboard, agreement, and the measured quality of the corpus."""

from functools import cached_property
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.learning.basis import Freshness, MeasurementBasis, get_measurement_basis
from annotation.models import Job, Measurement
from annotation.team.agreement import get_agreement_status
from annotation.team.dashboard import DAYS, DEFAULT_DAYS, dashboard_of
from webapp.api.base import ProjectScopedViewSet
from webapp.api.projects import ProgressSerializer
from webapp.downloads import TABLES, build_table_download
from webapp.permissions import IsProjectAdmin, IsProjectReviewer
from webapp.serializers.base import ModelSerializer, Serializer


class DaysQuery(Serializer):
    days = serializers.IntegerField(min_value=1, max_value=max(DAYS), default=DEFAULT_DAYS)


class TableQuery(DaysQuery):
    table = serializers.ChoiceField(TABLES)


class WorkSerializer(Serializer):
    name = serializers.CharField(allow_blank=True, help_text="Of the person or the day.")
    documents = serializers.IntegerField(help_text="Finished.")
    slots = serializers.IntegerField()
    hours = serializers.FloatField()
    slots_per_hour = serializers.IntegerField(allow_null=True)
    offered = serializers.IntegerField(help_text="Slots with a proposal, where it or the answer has a target.")
    accepted = serializers.IntegerField()
    accepted_percent = serializers.FloatField(allow_null=True)


class DashboardSerializer(Serializer):
    days = serializers.IntegerField()
    progress = ProgressSerializer()
    double = serializers.DictField(child=serializers.IntegerField(), help_text="sealed, disputed and settled")
    total = WorkSerializer()
    people = WorkSerializer(many=True)
    by_day = WorkSerializer(many=True)
    days_left = serializers.IntegerField(allow_null=True)


class AgreementRowSerializer(Serializer):
    with_proposals = serializers.BooleanField()
    first = serializers.CharField(allow_blank=True, help_text="Empty for all pairs.")
    second = serializers.CharField(allow_blank=True)
    relation = serializers.CharField(allow_blank=True, help_text="Empty for all types.")
    documents = serializers.IntegerField()
    arguments = serializers.IntegerField()
    f1 = serializers.FloatField(allow_null=True)
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's.")


class AgreementSerializer(Serializer):
    state = serializers.ChoiceField(Job.State.choices, help_text="Until it is `done`, the rows are the earlier ones.")
    rows = AgreementRowSerializer(many=True)


@extend_schema(tags=["figures"])
class DashboardViewSet(ProjectScopedViewSet):
    @extend_schema(responses=DashboardSerializer)
    @action(
        detail=False,
        url_path="work",
        url_name="work",
        permission_classes=[IsProjectReviewer],
        query_serializer_class=DaysQuery,
    )
    def get_work_metrics(self, request: Request, **kwargs: int) -> Response:
        """Give progress, pace and how often proposals are accepted."""
        return self.build_response(DashboardSerializer, dashboard_of(self.project, self.validate_query()["days"]))

    @extend_schema(responses=AgreementSerializer)
    @action(detail=False, url_path="agreement", url_name="agreement", permission_classes=[IsProjectReviewer])
    def get_agreement(self, request: Request, **kwargs: int) -> Response:
        """Give agreement by pair and by relation. If there is new work, a job measures it: ask again."""
        status = get_agreement_status(self.project)
        return self.build_response(AgreementSerializer, {"state": status.state, "rows": status.rows})

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    @action(
        detail=False,
        url_path="csv",
        url_name="csv",
        permission_classes=[IsProjectReviewer],
        query_serializer_class=TableQuery,
    )
    def download_table(self, request: Request, **kwargs: int) -> FileResponse:
        """Download a table of the dashboard."""
        query = self.validate_query()
        return build_table_download(self.project, query["table"], query["days"])


class MeasurementSerializer(ModelSerializer):
    freshness = serializers.SerializerMethodField(
        help_text="`behind` if work has gone on since, and `outdated` if the figures no longer apply: ask again."
    )
    can_stop = serializers.SerializerMethodField(help_text="It is `current`, and `figures.status` is `reached`.")

    class Meta:
        model = Measurement
        fields = ["effort", "figures", "freshness", "can_stop", "created_at"]

    def get_freshness(self, measurement: Measurement) -> Freshness:
        return self.context["view"].basis.get_freshness(measurement)

    def get_can_stop(self, measurement: Measurement) -> bool:
        return self.context["view"].basis.allows_stopping(measurement)


@extend_schema(tags=["figures"])
class MeasurementViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Measurement.objects.order_by("-pk")
    serializer_class = MeasurementSerializer

    @cached_property
    def basis(self) -> MeasurementBasis:
        return get_measurement_basis(self.project)

    @extend_schema(summary="List the estimates of the corpus's quality, the newest first")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)
