"""Projects and their settings."""

from typing import Any

from django.core.validators import MaxLengthValidator
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Census, Project
from annotation.operations.deleting import delete_project, undelete_project
from annotation.projects import create_demo, save_project
from pas_core.scorers.registry import SYSTEMS
from webapp.api.base import ProjectScopedViewSet
from webapp.permissions import CanRestoreProject, IsProjectAdmin, IsSiteAdmin
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import MAX_INTEGER, LayersField
from webapp.validators import (
    MAX_OWN_RELATIONS_LENGTH,
    clean_own_relations,
    clean_project_name,
    validate_relation_layers,
)


class ProjectSerializer(ModelSerializer):
    layers = LayersField(required=False, min_length=1)
    own_relations = serializers.ListField(child=serializers.CharField(max_length=40), required=False, max_length=200)
    system = serializers.ChoiceField(
        SYSTEMS, required=False, allow_blank=True, help_text="Empty for the site's starter. It cannot be changed later."
    )
    reopen = serializers.BooleanField(
        required=False, write_only=True, help_text="Confirms a new layer that makes complete documents incomplete."
    )
    live_version = serializers.IntegerField(source="live_version.number", read_only=True, allow_null=True)

    class Meta:
        model = Project
        fields = [
            *("id", "name", "description", "layers", "own_relations", "system", "target", "retrain_every"),
            *("double_share", "unaided_share", "live_version", "is_pinned", "created_at", "reopen"),
        ]
        read_only_fields = ["is_pinned"]
        extra_kwargs: dict[str, dict[str, Any]] = {
            "target": {"min_value": 50, "max_value": 100},
            "retrain_every": {"max_value": MAX_INTEGER},
            "double_share": {"max_value": 100},
            "unaided_share": {"max_value": 100},
        }

    def validate_name(self, name: str) -> str:
        return clean_project_name(name)

    def validate_own_relations(self, names: list[str]) -> list[str]:
        text = " ".join(names)
        MaxLengthValidator(MAX_OWN_RELATIONS_LENGTH)(text)
        return clean_own_relations(text.split())

    def validate_system(self, system: str) -> str:
        if self.instance and system != self.instance.system:
            raise serializers.ValidationError("A project keeps the system that it began with.")
        return system

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        current = self.instance or Project()
        layers = attrs.get("layers", current.layers)
        own_relations = attrs.get("own_relations", current.own_relations)
        validate_relation_layers(Project(layer_flags=layers.value, own_relations=own_relations), "own_relations")
        return attrs


class ProjectFilter(Serializer):
    name = serializers.CharField(required=False)


class DeletionSerializer(Serializer):
    name = serializers.CharField(help_text="The project's, to show that you mean this one.")


class DeletedProjectSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    erased_at = serializers.DateTimeField(help_text="Until then it can be brought back.")


class ProgressSerializer(Serializer):
    untouched = serializers.IntegerField()
    started = serializers.IntegerField()
    disputed = serializers.IntegerField()
    complete = serializers.IntegerField()
    unfit = serializers.IntegerField()


@extend_schema(tags=["projects"])
class ProjectViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectScopedViewSet):
    lookup_url_kwarg = "project"
    queryset = Project.objects.none()  # gives the schema the type of the id
    serializer_class = ProjectSerializer
    filter_serializer_class = ProjectFilter

    def get_queryset(self) -> QuerySet[Project]:
        projects = Project.objects.visible_to(self.user).order_by("name")
        return projects.select_related("live_version").defer("live_version__trained_on")

    @extend_schema(summary="List your projects")
    @permission_classes([IsAuthenticated])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(summary="Read a project's settings")
    @permission_classes([IsAuthenticated])
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().retrieve(request, *args, **kwargs)

    @permission_classes([IsSiteAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Create a project."""
        project = Project()
        self._save_settings(project, self.validate_body())
        return self.build_response(ProjectSerializer, project, 201)

    @permission_classes([IsProjectAdmin])
    def partial_update(self, request: Request, **kwargs: int) -> Response:
        """Change a project's settings."""
        self._save_settings(self.project, self.validate_body(self.project))
        return self.build_response(ProjectSerializer, self.project)

    @extend_schema(responses=ProjectSerializer)
    @action(detail=False, methods=["post"], url_path="demo", url_name="demo", permission_classes=[IsSiteAdmin])
    def create_demo(self, request: Request, **kwargs: int) -> Response:
        """Create the demo project, unless it is there."""
        return self.build_response(ProjectSerializer, create_demo(self.user))

    @extend_schema(responses={204: None})
    @action(
        detail=True,
        methods=["post"],
        url_path="delete",
        url_name="remove",
        permission_classes=[IsProjectAdmin],
        body_serializer_class=DeletionSerializer,
    )
    def delete_project(self, request: Request, **kwargs: int) -> Response:
        """Delete a project. It can be brought back for 30 days."""
        delete_project(self.project, self.validate_body()["name"])
        return Response(status=204)

    @extend_schema(responses=DeletedProjectSerializer(many=True))
    @action(
        detail=False, url_path="deleted", url_name="deleted", permission_classes=[IsAuthenticated], is_paginated=True
    )
    def list_deleted_projects(self, request: Request, **kwargs: int) -> Response:
        """List the deleted projects that you can bring back."""
        projects = Project.objects.undeletable_by(self.user).order_by("name")
        return self.build_paginated_response(DeletedProjectSerializer, projects)

    @extend_schema(responses={204: None})
    @action(
        detail=True, methods=["post"], url_path="undelete", url_name="undelete", permission_classes=[CanRestoreProject]
    )
    def restore_project(self, request: Request, **kwargs: int) -> Response:
        """Bring back a deleted project."""
        undelete_project(get_object_or_404(Project, pk=kwargs["project"]))
        return Response(status=204)

    @extend_schema(responses=ProgressSerializer)
    @action(detail=True, url_path="progress", url_name="progress", permission_classes=[IsAuthenticated])
    def get_progress(self, request: Request, **kwargs: int) -> Response:
        """Count the documents by how far they are."""
        return self.build_response(ProgressSerializer, Census.objects.of(self.get_object()).by_progress())

    def _save_settings(self, project: Project, settings: dict[str, Any]) -> None:
        is_reopen_confirmed = settings.pop("reopen", False)
        project.layer_flags = settings.pop("layers", project.layers).value
        for field_name, value in settings.items():
            setattr(project, field_name, value)
        save_project(project, self.user, is_reopen_confirmed)
