"""The work queues, likely mistakes, and search."""

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.document_loader import load_document_state
from annotation.learning.schedule import request_check
from annotation.models import Queue, Suspect
from annotation.review.leases import serve_skipped_again
from annotation.review.mistakes import count_open_suspects, open_suspects
from annotation.review.queue import Why
from annotation.review.serving import serve
from annotation.search.phrases import Query, precedents, search
from webapp.api.base import ProjectScopedViewSet
from webapp.api.jobs import JobSerializer
from webapp.api.protocol import CountedQuerySet
from webapp.permissions import IsProjectAdmin, IsProjectMember, get_document_or_404
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.documents import ContentSerializer, serialize_document_content
from webapp.serializers.fields import NonNegativeIntegerField
from webapp.serializers.targets import TargetsField


class NextSerializer(Serializer):
    queue = serializers.ChoiceField(Queue.choices, default=Queue.REVIEW.value)
    holding = serializers.ListField(
        child=NonNegativeIntegerField(), default=list, max_length=500, help_text="Documents that you have."
    )


class ItemSerializer(Serializer):
    why = serializers.ChoiceField([why.value for why in Why])
    phrases = serializers.ListField(
        child=serializers.IntegerField(), help_text="To review. Empty for the whole document."
    )
    document = ContentSerializer()


@extend_schema(tags=["judging"])
class QueueViewSet(ProjectScopedViewSet):
    @extend_schema(responses={200: ItemSerializer, 204: None})
    @action(
        detail=False,
        methods=["post"],
        url_path="next",
        url_name="next",
        permission_classes=[IsProjectMember],
        body_serializer_class=NextSerializer,
    )
    def lease_next_document(self, request: Request, **kwargs: int) -> Response:
        """Lease your next document for 30 minutes. 204 means that there is none. Adjudication is for reviewers."""
        body = self.validate_body()
        item = serve(self.project, self.user, Queue(body["queue"]), body["holding"])
        if item is None:
            return Response(status=204)
        content = serialize_document_content(item.state, self.user)
        return Response({"why": item.why, "phrases": list(item.doubts), "document": content})

    @extend_schema(responses={204: None})
    @action(detail=False, methods=["post"], url_path="unskip", url_name="unskip", permission_classes=[IsProjectMember])
    def requeue_skipped_documents(self, request: Request, **kwargs: int) -> Response:
        """Be served again the documents that you left undone."""
        serve_skipped_again(self.project, self.user)
        return Response(status=204)


class SuspectSerializer(ModelSerializer):
    targets = TargetsField()
    suggested = TargetsField(
        allow_null=True, help_text="What a model that never saw the document says, if it disagrees."
    )

    class Meta:
        model = Suspect
        fields = ["document", "phrase", "relation", "targets", "suggested", "suspicion", "rule"]


class SuspectFilter(Serializer):
    document = NonNegativeIntegerField(required=False)


@extend_schema(tags=["judging"])
class MistakeViewSet(ProjectScopedViewSet):
    queryset = Suspect.objects.none()  # gives the schema the model
    serializer_class = SuspectSerializer
    filter_serializer_class = SuspectFilter

    def get_queryset(self) -> QuerySet[Suspect]:
        return open_suspects(self.project)

    @permission_classes([IsProjectMember])
    def list(self, request: Request, **kwargs: int) -> Response:
        """List likely mistakes, the likeliest first."""
        suspects = self.get_queryset()
        query = self.validate_query()
        if "document" in query:
            return self.build_paginated_response(SuspectSerializer, suspects.filter(document=query["document"]))
        return self.build_paginated_response(
            SuspectSerializer, CountedQuerySet(suspects, count_open_suspects(self.project))
        )

    @extend_schema(responses={202: JobSerializer})
    @action(detail=False, methods=["post"], url_path="look", url_name="look", permission_classes=[IsProjectAdmin])
    def detect_mistakes(self, request: Request, **kwargs: int) -> Response:
        """Look for mistakes in judged work."""
        return self.build_response(JobSerializer, request_check(self.project, self.user), 202)


class SearchQuery(Serializer):
    text = serializers.CharField(required=False, max_length=200)
    lemma = serializers.CharField(required=False, max_length=200)
    relation = serializers.CharField(required=False, max_length=40)
    exophor = serializers.CharField(required=False, max_length=200)
    after = NonNegativeIntegerField(required=False, help_text="From the answer before, for the next page.")


class PrecedentQuery(Serializer):
    document = NonNegativeIntegerField()
    phrase = NonNegativeIntegerField()


class HitSerializer(Serializer):
    document = serializers.IntegerField(source="state.document.pk")
    name = serializers.CharField(source="state.document.name")
    phrase = serializers.IntegerField(source="phrase.index")
    sentence = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        source="context",
        help_text="Before the phrase, it, and after it.",
    )
    slots = serializers.DictField(child=TargetsField(), help_text="By relation type.")


class HitsSerializer(Serializer):
    results = HitSerializer(many=True)
    after = serializers.IntegerField(allow_null=True, help_text="Null on the last page.")


@extend_schema(tags=["documents"])
class SearchViewSet(ProjectScopedViewSet):
    @extend_schema(responses=HitsSerializer)
    @action(
        detail=False,
        url_path="phrases",
        url_name="phrases",
        permission_classes=[IsProjectMember],
        query_serializer_class=SearchQuery,
    )
    def search_phrases(self, request: Request, **kwargs: int) -> Response:
        """Find the phrases for which all that you give is true. A page holds the hits of 25 documents."""
        parameters = self.validate_query()
        query = Query(
            text=parameters.get("text", ""),
            lemma=parameters.get("lemma", ""),
            relation=parameters.get("relation", ""),
            exophor=parameters.get("exophor", ""),
        )
        hits, next_cursor = search(self.project, query, parameters.get("after", 0))
        return self.build_response(HitsSerializer, {"results": hits, "after": next_cursor})

    @extend_schema(responses=HitsSerializer)
    @action(
        detail=False,
        url_path="precedents",
        url_name="precedents",
        permission_classes=[IsProjectMember],
        query_serializer_class=PrecedentQuery,
    )
    def search_precedents(self, request: Request, **kwargs: int) -> Response:
        """Find how a phrase's predicate was judged in other documents."""
        query = self.validate_query()
        document = get_document_or_404(self.user, query["document"], self.project)
        if query["phrase"] >= document.phrases:
            raise Http404
        hits = precedents(load_document_state(document), query["phrase"])
        return self.build_response(HitsSerializer, {"results": hits, "after": None})
