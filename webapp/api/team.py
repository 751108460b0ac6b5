"""Comments and questions, practice, and reverts."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Attempt, Comment, Revert
from annotation.team.comments import add_comment, answer_question, questions_for
from annotation.team.practice import attempts_seen_by, differences_of
from annotation.team.reverting import people_with_work, plan_revert, revert_work, undo_revert
from pas_core import limits
from pas_core.errors import InputError
from webapp.api.base import ProjectScopedViewSet
from webapp.api.jobs import JobSerializer
from webapp.permissions import IsProjectAdmin, IsProjectMember, IsProjectReviewer, get_document_or_404
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import NonNegativeIntegerField, UsernameField
from webapp.serializers.targets import TargetsField
from webapp.serializers.writes import NewCommentSerializer


class CommentSerializer(ModelSerializer):
    author = UsernameField("author")
    answered_by = UsernameField("answered_by")

    class Meta:
        model = Comment
        fields = [
            *("id", "document", "phrase", "relation", "author", "text", "created_at"),
            *("is_question", "answer", "answered_by", "answered_at"),
        ]


class AnswerSerializer(Serializer):
    answer = serializers.CharField(max_length=limits.TYPED_CHARACTERS)
    replaces = serializers.CharField(
        default="", allow_blank=True, help_text="The current `answer`. Needed to replace that of another reviewer."
    )


class CommentFilter(Serializer):
    document = NonNegativeIntegerField(required=False)
    author = serializers.CharField(source="author__username", required=False)
    is_question = serializers.BooleanField(required=False)
    unanswered = serializers.BooleanField(source="answered_at__isnull", required=False)


@extend_schema(tags=["team"])
class CommentViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Comment.objects.none()  # gives the schema the type of the id
    serializer_class = CommentSerializer
    create_serializer_class = NewCommentSerializer
    filter_serializer_class = CommentFilter

    def get_queryset(self) -> QuerySet[Comment]:
        return Comment.objects.seen_by(self.user, self.project).order_by("-pk")

    @extend_schema(summary="List comments and questions, the newest first")
    @permission_classes([IsProjectMember])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={201: CommentSerializer})
    @permission_classes([IsProjectMember])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Comment on a slot, or ask the reviewers about it."""
        body = self.validate_body()
        document = get_document_or_404(self.user, body["document"], self.project)
        slot_key = body["phrase"], body["relation"]
        comment = add_comment(
            document, self.user, slot_key, body["text"], body["key"], body["is_question"], body["syntax"]
        )
        return self.build_response(CommentSerializer, comment, 201)

    @extend_schema(responses=CommentSerializer)
    @action(
        detail=True,
        methods=["post"],
        url_path="answer",
        url_name="reply",
        permission_classes=[IsProjectReviewer],
        body_serializer_class=AnswerSerializer,
    )
    def answer_question(self, request: Request, **kwargs: int) -> Response:
        """Answer a question."""
        question = get_object_or_404(questions_for(self.user, self.project), pk=kwargs["pk"])
        body = self.validate_body()
        answer_question(question, self.user, body["answer"], body["replaces"])
        return self.build_response(CommentSerializer, question)


class AttemptSerializer(ModelSerializer):
    annotator = UsernameField("annotator")
    f1 = serializers.FloatField()

    class Meta:
        model = Attempt
        fields = ["id", "document", "annotator", "f1", "created_at"]


class DifferenceSerializer(Serializer):
    phrase = serializers.IntegerField(source="phrase.index")
    relation = serializers.CharField()
    given = TargetsField()
    known = TargetsField()


class AttemptFilter(Serializer):
    document = NonNegativeIntegerField(required=False)
    annotator = serializers.CharField(source="annotator__username", required=False)


@extend_schema(tags=["team"])
class AttemptViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Attempt.objects.none()  # gives the schema the type of the id
    serializer_class = AttemptSerializer
    filter_serializer_class = AttemptFilter

    def get_queryset(self) -> QuerySet[Attempt]:
        return attempts_seen_by(self.user, self.project).order_by("-pk")

    @extend_schema(summary="List finished practice: your own, or as a reviewer everyone's")
    @permission_classes([IsProjectMember])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses=DifferenceSerializer(many=True))
    @action(
        detail=True,
        url_path="differences",
        url_name="differences",
        permission_classes=[IsProjectMember],
        is_paginated=True,
    )
    def list_differences(self, request: Request, **kwargs: int) -> Response:
        """List where an attempt differs from the known answers."""
        return self.build_paginated_response(DifferenceSerializer, differences_of(self.get_object()))


class RevertSerializer(ModelSerializer):
    annotator = UsernameField("annotator")
    created_by = UsernameField("created_by")

    class Meta:
        model = Revert
        fields = [
            "id",
            "annotator",
            "since",
            "until",
            "judgements",
            "documents",
            "created_by",
            "created_at",
            "undone_at",
        ]


class SpanSerializer(Serializer):
    annotator = serializers.CharField(max_length=150)
    since = serializers.DateTimeField()
    until = serializers.DateTimeField(default=None, allow_null=True, help_text="By default, now.")


class CoveredSerializer(Serializer):
    judgements = serializers.IntegerField()
    documents = serializers.IntegerField()


class RevertFilter(Serializer):
    annotator = serializers.CharField(source="annotator__username", required=False)
    in_force = serializers.BooleanField(source="undone_at__isnull", required=False)


@extend_schema(tags=["team"])
class RevertViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Revert.objects.select_related("annotator", "created_by").order_by("-pk")
    serializer_class = RevertSerializer
    create_serializer_class = SpanSerializer
    filter_serializer_class = RevertFilter

    @extend_schema(summary="List reverts, the newest first")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={202: JobSerializer})
    @permission_classes([IsProjectAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Revert one person's work over a span of time."""
        return self.build_response(JobSerializer, revert_work(self._plan_revert()), 202)

    @extend_schema(responses=CoveredSerializer)
    @action(
        detail=False,
        methods=["post"],
        url_path="preview",
        url_name="preview",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=SpanSerializer,
    )
    def preview_revert(self, request: Request, **kwargs: int) -> Response:
        """Count what a revert would cover."""
        return self.build_response(CoveredSerializer, self._plan_revert())

    @extend_schema(responses={202: JobSerializer})
    @action(detail=True, methods=["post"], url_path="undo", url_name="undo", permission_classes=[IsProjectAdmin])
    def undo_revert(self, request: Request, **kwargs: int) -> Response:
        """Undo a revert."""
        return self.build_response(JobSerializer, undo_revert(self.get_object(), self.user), 202)

    def _plan_revert(self) -> Revert:
        body = self.validate_body()
        annotator = people_with_work(self.project).filter(username=body["annotator"]).first()
        if annotator is None:
            raise InputError(f"annotator: {body['annotator']} has never been in the project")
        return plan_revert(self.project, annotator, body["since"], body["until"], self.user)
