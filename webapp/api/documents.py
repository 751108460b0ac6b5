"""Listing and reading documents, and the admin's bulk actions."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param

from annotation.accounts.members import active_members
from annotation.corpus.listing import Listing, Show
from annotation.corpus.managing import Action, change_documents
from annotation.corpus.purging import plan_purge, purge_documents
from annotation.document_loader import load_document_state
from annotation.models import Document
from annotation.models.documents import DocumentQuerySet
from annotation.review.drawing import draw_more_evaluation
from pas_core.errors import InputError
from pas_core.review.sampling import EVALUATION_MOST
from webapp.api.base import DocumentScopedViewSet
from webapp.permissions import IsProjectAdmin, IsProjectMember
from webapp.serializers.base import Serializer
from webapp.serializers.documents import ContentSerializer, DocumentSerializer, serialize_document_content
from webapp.serializers.fields import NonNegativeIntegerField


class DocumentFilterSerializer(Serializer):
    name = serializers.CharField(required=False, max_length=200, help_text="Any part of it.")
    show = serializers.ChoiceField(Show.choices, required=False)
    assignee = serializers.CharField(required=False, max_length=150)
    batch = NonNegativeIntegerField(required=False, help_text="The id of an import.")


class DocumentListQuery(DocumentFilterSerializer):
    after = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="The cursor in `next`."
    )


class ChoiceSerializer(Serializer):
    documents = serializers.ListField(
        child=NonNegativeIntegerField(), required=False, max_length=500, help_text="Their ids."
    )
    matching = DocumentFilterSerializer(required=False, help_text="Or else all that match, as in the list.")
    everything = serializers.BooleanField(default=False, help_text="Or else all that the list has without a filter.")


class ChangeDocumentsSerializer(ChoiceSerializer):
    action = serializers.ChoiceField(Action.choices)
    people = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=500, help_text="To assign to."
    )


class ChangedSerializer(Serializer):
    changed = serializers.IntegerField()
    passed_over = serializers.IntegerField(help_text="The action does not fit these.")


class DrawSerializer(Serializer):
    count = serializers.IntegerField(min_value=1, max_value=EVALUATION_MOST)


class DrawnSerializer(Serializer):
    drawn = serializers.IntegerField(help_text="Fewer than `count` if the untouched documents ran out.")


class PurgeSerializer(ChoiceSerializer):
    confirm = serializers.BooleanField(default=False, help_text="Without it, the answer only says what would go.")

    def validate_matching(self, filters: dict[str, Any]) -> dict[str, Any]:
        if not filters:
            raise serializers.ValidationError("Give at least one filter. To purge all documents, send `everything`.")
        return filters


class PurgedSerializer(Serializer):
    is_done = serializers.BooleanField()
    documents = serializers.ListField(child=serializers.CharField())
    judgements = serializers.IntegerField()
    comments = serializers.IntegerField()
    versions = serializers.ListField(child=serializers.CharField(), help_text="The models that learned from them.")
    releases = serializers.ListField(child=serializers.CharField(), help_text="The releases that hold them.")
    duplicates = serializers.ListField(
        child=serializers.CharField(), help_text="Other documents with the same text. They are not deleted."
    )


@extend_schema(tags=["documents"])
class DocumentViewSet(DocumentScopedViewSet):
    serializer_class = DocumentSerializer
    filter_serializer_class = DocumentListQuery

    @permission_classes([IsProjectMember])
    def list(self, request: Request, **kwargs: int) -> Response:
        """List documents by name. Practice and excluded ones come only when `show` asks for them."""
        listing = self._build_listing(self.validate_query())
        response = self.build_paginated_response(DocumentSerializer, listing)
        page = response.data
        page["next"] = page["next"] and replace_query_param(page["next"], "after", listing.bookmark)
        page["previous"] = page["previous"] and remove_query_param(page["previous"], "after")
        return response

    @extend_schema(responses=ContentSerializer)
    @permission_classes([IsProjectMember])
    def retrieve(self, request: Request, **kwargs: int) -> Response:
        """Read a document's phrases and slots. While two people annotate it, each sees only their own work."""
        return Response(serialize_document_content(load_document_state(self.get_object()), self.user))

    @extend_schema(responses=ChangedSerializer)
    @action(
        detail=False,
        methods=["post"],
        url_path="change",
        url_name="change",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=ChangeDocumentsSerializer,
    )
    def change_documents(self, request: Request, **kwargs: int) -> Response:
        """Assign, double, exclude or otherwise change documents."""
        body = self.validate_body()
        members = {member.username: member for member in active_members(self.project)}
        unknown_names = [name for name in body["people"] if name not in members]
        if unknown_names:
            raise InputError(f"people: not in the project: {', '.join(unknown_names)}")
        assignees = [members[name] for name in body["people"]]
        documents = self._select_documents(body)
        selected_count = documents.count()
        changed_count = change_documents(self.project, documents, Action(body["action"]), assignees)
        counts = {"changed": changed_count, "passed_over": selected_count - changed_count}
        return self.build_response(ChangedSerializer, counts)

    @extend_schema(responses=DrawnSerializer)
    @action(
        detail=False,
        methods=["post"],
        url_path="draw",
        url_name="draw",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=DrawSerializer,
    )
    def sample_evaluation_documents(self, request: Request, **kwargs: int) -> Response:
        """Draw more evaluation documents, at random from those that nobody has touched."""
        sampled_count = draw_more_evaluation(self.project, self.validate_body()["count"])
        return self.build_response(DrawnSerializer, {"drawn": sampled_count})

    @extend_schema(responses=PurgedSerializer)
    @action(
        detail=False,
        methods=["post"],
        url_path="purge",
        url_name="purge",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=PurgeSerializer,
    )
    def purge_documents(self, request: Request, **kwargs: int) -> Response:
        """Delete documents for good. All that was derived from them goes too, models and releases included."""
        body = self.validate_body()
        documents = self._select_documents(body)
        purge = purge_documents(self.project, documents) if body["confirm"] else plan_purge(self.project, documents)
        result = {
            "is_done": body["confirm"],
            "documents": purge.documents,
            "judgements": purge.judgements,
            "comments": purge.comments,
            "versions": purge.versions,
            "releases": purge.releases,
            "duplicates": purge.duplicates,
        }
        return self.build_response(PurgedSerializer, result)

    def _build_listing(self, filters: dict[str, Any]) -> Listing:
        return Listing(
            self.project,
            self.user,
            name=filters.get("name", ""),
            show=filters.get("show", ""),
            assignee=filters.get("assignee", ""),
            batch=filters.get("batch"),
            after=filters.get("after", ""),
        )

    def _select_documents(self, body: dict[str, Any]) -> DocumentQuerySet:
        if ("documents" in body) + ("matching" in body) + body["everything"] != 1:
            raise InputError("give exactly one of `documents`, `matching` and `everything`")
        if "documents" not in body:
            return self._build_listing(body.get("matching", {})).documents
        documents = Document.objects.all_of(self.project).filter(pk__in=body["documents"])
        unknown_ids = set(body["documents"]) - set(documents.values_list("pk", flat=True))
        if unknown_ids:
            raise InputError(f"documents: the project has no document {min(unknown_ids)}")
        return documents
