"""Imports, exports and releases."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.exporting import counts_of, request_export
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.corpus.uploads import upload_corpus
from annotation.models import Import, Release
from annotation.releases.publishing import NAME, request_release
from pas_core import limits
from pas_core.knp.marks import Rels
from pas_core.text.cutting import Unit
from webapp.api.base import ProjectScopedViewSet
from webapp.api.jobs import JobSerializer
from webapp.downloads import build_release_download
from webapp.permissions import IsProjectAdmin
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import UsernameField
from webapp.validators import ENCODINGS, TEXT_NAME_PATTERN


class ImportSerializer(ModelSerializer):
    created_by = UsernameField("created_by")

    class Meta:
        model = Import
        fields = ["id", "source", "report", "created_by", "created_at", "undone_at"]


class UploadSerializer(Serializer):
    files = serializers.ListField(
        child=serializers.FileField(), source="uploads", default=list, help_text="KNP, text, CSV, JSONL or archives."
    )
    text = serializers.CharField(
        required=False, trim_whitespace=False, max_length=limits.PASTED_CHARACTERS, help_text="Instead of files."
    )
    text_name = serializers.RegexField(
        TEXT_NAME_PATTERN, required=False, max_length=60, help_text="The id to give `text`."
    )
    text_column = serializers.CharField(
        required=False, max_length=200, help_text="Of CSV and JSONL. By default, `text`."
    )
    document_per = serializers.ChoiceField([unit.value for unit in Unit], required=False, help_text="Of a text file.")
    rels = serializers.ChoiceField(
        [rels.value for rels in Rels], required=False, help_text="What their tags are. By default, each file tells."
    )
    encoding = serializers.ChoiceField(ENCODINGS, required=False)
    skip_conflicts = serializers.BooleanField(required=False)
    ignore_splits = serializers.BooleanField(
        required=False, help_text="Do not apply `train.id`, `dev.id` and `test.id`."
    )


class UndoneImportSerializer(Serializer):
    removed = serializers.IntegerField()
    kept = serializers.IntegerField(help_text="People have worked on these.")


@extend_schema(tags=["corpus"])
class ImportViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Import.objects.filter(published=True).select_related("created_by").order_by("-pk")
    serializer_class = ImportSerializer
    create_serializer_class = UploadSerializer
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(summary="List imports, with their reports")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={202: JobSerializer})
    @permission_classes([IsProjectAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Import files, or a text."""
        body = self.validate_body()
        job = upload_corpus(
            self.project,
            self.user,
            body["uploads"],
            rels=Rels(body["rels"]) if "rels" in body else None,
            encoding=body.get("encoding", "utf-8"),
            skip_conflicts=body.get("skip_conflicts", False),
            text=body.get("text", ""),
            text_column=body.get("text_column", ""),
            document_per=body.get("document_per", ""),
            text_name=body.get("text_name", ""),
            ignore_splits=body.get("ignore_splits", False),
        )
        return self.build_response(JobSerializer, job, 202)

    @extend_schema(responses=UndoneImportSerializer)
    @action(detail=True, methods=["post"], url_path="undo", url_name="undo", permission_classes=[IsProjectAdmin])
    def undo_import(self, request: Request, **kwargs: int) -> Response:
        """Remove an import's documents. Those that people have worked on stay."""
        removed_count, kept_count = undo_import(self.get_object())
        return self.build_response(UndoneImportSerializer, {"removed": removed_count, "kept": kept_count})


class ExportSerializer(Serializer):
    form = serializers.ChoiceField([form.value for form in Form], default=Form.COMPLETE.value)


class ExportCountsSerializer(Serializer):
    complete = serializers.IntegerField()
    all = serializers.IntegerField(help_text="In the forms `with-proposals` and `partial`.")
    awaiting_proposals = serializers.IntegerField(help_text="`with-proposals` needs this to be 0.")


@extend_schema(tags=["corpus"])
class ExportViewSet(ProjectScopedViewSet):
    create_serializer_class = ExportSerializer

    @extend_schema(responses={202: JobSerializer})
    @permission_classes([IsProjectAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Prepare an export. The job's `download` then has it."""
        job = request_export(self.project, Form(self.validate_body()["form"]), self.user)
        return self.build_response(JobSerializer, job, 202)

    @extend_schema(responses=ExportCountsSerializer)
    @action(detail=False, url_path="counts", url_name="counts", permission_classes=[IsProjectAdmin])
    def count_documents(self, request: Request, **kwargs: int) -> Response:
        """Count the documents that each form of export would hold."""
        return self.build_response(ExportCountsSerializer, counts_of(self.project))


class ReleaseSerializer(ModelSerializer):
    is_withdrawn = serializers.BooleanField(help_text="It held a document that was purged.")
    created_by = UsernameField("created_by")

    class Meta:
        model = Release
        fields = [
            *("id", "name", "notes", "sha256", "size", "statistics", "changes"),
            *("is_withdrawn", "created_by", "created_at"),
        ]


class NewReleaseSerializer(Serializer):
    name = serializers.RegexField(NAME)
    notes = serializers.CharField(required=False, allow_blank=True, max_length=limits.NOTES_CHARACTERS)
    extend_splits = serializers.BooleanField(
        required=False, help_text="Add to dev and test the evaluation documents finished since they were fixed."
    )


class ReleaseFilter(Serializer):
    name = serializers.CharField(required=False)


@extend_schema(tags=["corpus"])
class ReleaseViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectScopedViewSet):
    queryset = Release.objects.select_related("created_by").order_by("-pk")
    serializer_class = ReleaseSerializer
    create_serializer_class = NewReleaseSerializer
    filter_serializer_class = ReleaseFilter

    @extend_schema(summary="List releases, the newest first")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(summary="Read a release's figures")
    @permission_classes([IsProjectAdmin])
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().retrieve(request, *args, **kwargs)

    @extend_schema(responses={202: JobSerializer})
    @permission_classes([IsProjectAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Make a release."""
        body = self.validate_body()
        job = request_release(
            self.project, self.user, body["name"], body.get("notes", ""), body.get("extend_splits", False)
        )
        return self.build_response(JobSerializer, job, 202)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="download", url_name="download", permission_classes=[IsProjectAdmin])
    def download_release(self, request: Request, **kwargs: int) -> FileResponse:
        """Download a release. It is the same every time."""
        return build_release_download(self.get_object())
