"""An annotator's work in one document."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.document_loader import load_document_state
from annotation.models import Judgement
from annotation.review.finishing import finish_document, flag_unfit, reopen_document
from annotation.review.judging import judge
from annotation.review.leases import release
from annotation.review.mistakes import mark_checked
from webapp.advice import get_advice, get_finishing_advice
from webapp.api.base import DocumentScopedViewSet
from webapp.permissions import IsProjectMember
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.conflicts import StaleSlotSerializer
from webapp.serializers.documents import ContentSerializer, serialize_document_content
from webapp.serializers.fields import NonNegativeIntegerField, UsernameField
from webapp.serializers.targets import TargetsField
from webapp.serializers.writes import (
    CheckedSerializer,
    FinishSerializer,
    JudgeSerializer,
    UnfitSerializer,
    WriteSerializer,
)


class JudgementSerializer(ModelSerializer):
    annotator = UsernameField("annotator")
    targets = TargetsField(allow_null=True)
    proposed = TargetsField(allow_null=True, help_text="The proposal that was shown.")
    is_reverted = serializers.BooleanField()

    class Meta:
        model = Judgement
        fields = [
            *("id", "phrase", "relation", "annotator", "line", "revision"),
            *("targets", "proposed", "is_reverted", "created_at"),
        ]


class JudgedSerializer(Serializer):
    judgements = JudgementSerializer(many=True)


class ConflictSerializer(Serializer):
    detail = serializers.CharField()
    code = serializers.CharField(required=False, help_text="`locked` or `key_reused`, if no revision is stale.")
    conflicts = StaleSlotSerializer(many=True, required=False)


class HistoryFilter(Serializer):
    phrase = NonNegativeIntegerField(required=False)
    relation = serializers.CharField(required=False)


class AdviceQuery(Serializer):
    finishing = serializers.BooleanField(default=False, help_text="List only the breaches that finishing would add.")


class AdviceSerializer(Serializer):
    phrase = serializers.IntegerField(source="phrase.index")
    relation = serializers.CharField()
    rule = serializers.CharField(source="breach.rule")
    text = serializers.CharField()
    fix = TargetsField(source="breach.fix", allow_null=True)


@extend_schema(tags=["judging"])
class JudgingViewSet(DocumentScopedViewSet):
    @extend_schema(responses={201: JudgedSerializer, 409: ConflictSerializer})
    @action(
        detail=True,
        methods=["post"],
        url_path="judge",
        url_name="judge",
        permission_classes=[IsProjectMember],
        body_serializer_class=JudgeSerializer,
    )
    def judge_slots(self, request: Request, **kwargs: int) -> Response:
        """Judge or adjudicate slots, all or none."""
        document = self.get_object()
        body = self.validate_body()
        judgements = judge(
            document, self.user, body["changes"], body["key"], body["line"], body["syntax"], body["unlock"]
        )
        return self.build_response(JudgedSerializer, {"judgements": judgements}, 201)

    @extend_schema(responses=JudgementSerializer(many=True))
    @action(
        detail=True,
        url_path="history",
        url_name="history",
        permission_classes=[IsProjectMember],
        query_serializer_class=HistoryFilter,
        is_paginated=True,
    )
    def list_judgements(self, request: Request, **kwargs: int) -> Response:
        """List a document's judgements, the oldest first."""
        judgements = load_document_state(self.get_object()).seen_by(self.user).judgements
        query = self.validate_query()
        if "phrase" in query:
            judgements = [judgement for judgement in judgements if judgement.phrase == query["phrase"]]
        if "relation" in query:
            judgements = [judgement for judgement in judgements if judgement.relation == query["relation"]]
        return self.build_paginated_response(JudgementSerializer, judgements)

    @extend_schema(responses=ContentSerializer)
    @action(
        detail=True,
        methods=["post"],
        url_path="finish",
        url_name="finish",
        permission_classes=[IsProjectMember],
        body_serializer_class=FinishSerializer,
    )
    def finish_document(self, request: Request, **kwargs: int) -> Response:
        """Finish a document. Every slot that nobody has judged is then empty: proposals are not taken over."""
        document = self.get_object()
        body = self.validate_body()
        layers = body.get("layers", self.project.layers)
        finish_document(
            document,
            self.user,
            layers,
            body["key"],
            body["line"],
            unlock=body["unlock"],
            discard_proposals=body["discard_proposals"],
        )
        return Response(serialize_document_content(load_document_state(document), self.user))

    @extend_schema(responses={204: None})
    @action(
        detail=True,
        methods=["post"],
        url_path="reopen",
        url_name="reopen",
        permission_classes=[IsProjectMember],
        body_serializer_class=WriteSerializer,
    )
    def reopen_document(self, request: Request, **kwargs: int) -> Response:
        """Open a finished document again."""
        document = self.get_object()
        body = self.validate_body()
        reopen_document(document, self.user, body["key"], body["line"], body["unlock"])
        return Response(status=204)

    @extend_schema(responses={204: None})
    @action(
        detail=True,
        methods=["post"],
        url_path="unfit",
        url_name="unfit",
        permission_classes=[IsProjectMember],
        body_serializer_class=UnfitSerializer,
    )
    def flag_unfit(self, request: Request, **kwargs: int) -> Response:
        """Flag a document as unfit. An empty reason takes the flag off."""
        document = self.get_object()
        body = self.validate_body()
        flag_unfit(document, self.user, body["reason"], body["unlock"])
        return Response(status=204)

    @extend_schema(responses={204: None})
    @action(
        detail=True,
        methods=["post"],
        url_path="checked",
        url_name="checked",
        permission_classes=[IsProjectMember],
        body_serializer_class=CheckedSerializer,
    )
    def mark_checked(self, request: Request, **kwargs: int) -> Response:
        """Say that a phrase's likely mistakes have been looked at."""
        document = self.get_object()
        body = self.validate_body()
        mark_checked(document, self.user, body["phrase"], body["syntax"])
        return Response(status=204)

    @extend_schema(responses={204: None})
    @action(detail=True, methods=["post"], url_path="leave", url_name="leave", permission_classes=[IsProjectMember])
    def release_lease(self, request: Request, **kwargs: int) -> Response:
        """Hand a document back to the queue. What you left undone goes to someone else."""
        release(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(responses=AdviceSerializer(many=True))
    @action(
        detail=True,
        url_path="advice",
        url_name="advice",
        permission_classes=[IsProjectMember],
        query_serializer_class=AdviceQuery,
        is_paginated=True,
    )
    def list_advice(self, request: Request, **kwargs: int) -> Response:
        """List the slots that break a rule of the guideline, whether they were judged or emptied by finishing."""
        state = load_document_state(self.get_object()).seen_by(self.user)
        advice = get_finishing_advice(state) if self.validate_query()["finishing"] else list(get_advice(state))
        return self.build_paginated_response(AdviceSerializer, advice)
