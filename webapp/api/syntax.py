"""Reading and editing a document's syntax."""

import json
from collections.abc import Iterator
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.document_loader import parse_document
from annotation.lifecycle import Permissions, Transition
from annotation.models import Document
from annotation.syntax.editing import edit_syntax
from pas_core import document as core
from pas_core.document import morpheme_to_object
from pas_core.editing.tree import read_trees
from pas_core.knp.headers import metadata_json, original_text
from webapp.api.base import DocumentScopedViewSet
from webapp.permissions import IsProjectMember
from webapp.serializers.base import Serializer
from webapp.serializers.conflicts import CollisionSerializer
from webapp.serializers.writes import EditingSerializer


class WordSerializer(Serializer):
    start = serializers.IntegerField(help_text="Its offset, in code points, in the document's words run together.")
    phrase = serializers.IntegerField()
    bunsetsu = serializers.IntegerField(help_text="In its sentence.")
    surface = serializers.CharField()
    reading = serializers.CharField()
    lemma = serializers.CharField()
    pos = serializers.CharField()
    subpos = serializers.CharField()
    conjugation = serializers.CharField()
    form = serializers.CharField()


class EntitySerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    category = serializers.CharField()


class SyntaxSerializer(Serializer):
    status = serializers.ChoiceField(["automatic", "checked", "imported"])
    revision = serializers.IntegerField()
    fixed = serializers.CharField(allow_blank=True, help_text="Why you cannot edit it, if you cannot.")
    text = serializers.CharField(help_text="As it was given.")
    metadata = serializers.DictField(help_text="The other columns of the row that it came from.")
    words = WordSerializer(many=True)
    entities = EntitySerializer(many=True)


class NotEditedSerializer(Serializer):
    detail = serializers.CharField()
    code = serializers.CharField(required=False, help_text="`locked` or `key_reused`.")
    collisions = CollisionSerializer(many=True, required=False, help_text="None if the revision is stale.")


@extend_schema(tags=["syntax"])
class SyntaxViewSet(DocumentScopedViewSet):
    @extend_schema(responses=SyntaxSerializer)
    @action(detail=True, url_path="syntax", url_name="read", permission_classes=[IsProjectMember])
    def get_syntax(self, request: Request, **kwargs: int) -> Response:
        """Read a document's words, named entities, original text and metadata."""
        return self._build_syntax_response(self.get_object())

    @extend_schema(responses={200: SyntaxSerializer, 409: NotEditedSerializer})
    @action(
        detail=True,
        methods=["post"],
        url_path="syntax/edit",
        url_name="edit",
        permission_classes=[IsProjectMember],
        body_serializer_class=EditingSerializer,
    )
    def edit_syntax(self, request: Request, **kwargs: int) -> Response:
        """Edit the syntax, or undo an edit. Judgements follow their phrases, whose numbers may change."""
        document = self.get_object()
        body = self.validate_body()
        edit_syntax(
            document, self.user, body["edit"], body["revision"], body["key"], body.get("choices"), body["unlock"]
        )
        return self._build_syntax_response(document)

    def _build_syntax_response(self, document: Document) -> Response:
        parsed = parse_document(document)
        syntax = {
            "status": document.syntax_status,
            "revision": document.syntax_revision,
            "fixed": Permissions(document, self.user).get_denial_reason(Transition.EDIT_SYNTAX),
            "text": original_text(parsed),
            "metadata": json.loads(metadata_json(parsed)),
            "words": list(_iterate_words(parsed)),
            "entities": [entity for tree in read_trees(parsed) for entity in sorted(tree.entities)],
        }
        return self.build_response(SyntaxSerializer, syntax)


def _iterate_words(parsed: core.Document) -> Iterator[dict[str, Any]]:
    offset = 0
    for phrase in parsed.phrases:
        for morpheme in phrase.morphemes:
            yield {"start": offset, "phrase": phrase.index, "bunsetsu": phrase.bunsetsu} | morpheme_to_object(morpheme)
            offset += len(morpheme.surface)
