"""The base viewsets. An action is denied unless it declares a permission, and it rejects undeclared input."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.cache import add_never_cache_headers
from rest_framework import negotiation, parsers, renderers, serializers, viewsets
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Document, Project, Role
from pas_core.errors import InputError
from webapp.api.protocol import PAGINATION_PARAMETERS
from webapp.permissions import DenyAll, get_document_or_404, get_project_and_role_or_404
from webapp.serializers.base import Serializer, reject_unknown_keys


class JsonOnlyNegotiation(negotiation.DefaultContentNegotiation):
    """Render errors as JSON whatever the `Accept` header is. A download is not rendered at all."""

    def select_renderer(self, request: Request, available: Any, format_suffix: Any = None) -> tuple[Any, str]:
        return renderers.JSONRenderer(), "application/json"


class BaseViewSet(viewsets.GenericViewSet[Any]):
    """Each action declares its own permission, so that a new or renamed one inherits none.

    An extra action passes `permission_classes` to `@action`. A standard action, such as `list`, has the decorator
    `@permission_classes`. No subclass sets the class attribute.
    """

    permission_classes = [DenyAll]
    lookup_value_converter = "int"
    content_negotiation_class = JsonOnlyNegotiation
    # The query parameters of `list`. The `source` of each field is its queryset lookup.
    filter_serializer_class: type[Serializer] | None = None
    # The body of `create`, if it is not `serializer_class`.
    create_serializer_class: type[Serializer] | None = None
    # An extra action passes these to `@action`.
    body_serializer_class: type[Serializer] | None = None
    query_serializer_class: type[Serializer] | None = None
    is_paginated = False

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def has_handler(self) -> bool:
        """False for an HTTP method that the URL does not support, to which DRF responds with 405."""
        return self.action not in (None, "metadata")

    def get_permissions(self) -> Sequence[Any]:
        if not self.has_handler:
            return [IsAuthenticated()]
        handler = getattr(self, self.action)
        return [permission() for permission in getattr(handler, "permission_classes", self.permission_classes)]

    def get_body_serializer_class(self) -> Any:
        if self.action == "create":
            return self.create_serializer_class or self.serializer_class
        return self.serializer_class if self.action == "partial_update" else self.body_serializer_class

    def get_query_serializer_class(self) -> type[Serializer] | None:
        return self.filter_serializer_class if self.action == "list" else self.query_serializer_class

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Reject undeclared input before the action runs. A declared body is checked by its serializer."""
        expects_body = self.get_body_serializer_class() is not None
        if not expects_body:  # clients send an empty body with any of these content types
            request.parsers = [parsers.JSONParser(), parsers.FormParser(), parsers.MultiPartParser()]
        super().initial(request, *args, **kwargs)
        if not self.has_handler:
            return
        self._reject_undeclared_parameters()
        if not expects_body and request.data:
            Serializer(data=request.data).is_valid(raise_exception=True)

    def _reject_undeclared_parameters(self) -> None:
        serializer_class = self.get_query_serializer_class() or Serializer
        allowed_names = set(serializer_class().fields)
        if self.action == "list" or self.is_paginated:
            allowed_names.update(PAGINATION_PARAMETERS)
        parameters = self.request.query_params
        reject_unknown_keys(parameters, allowed_names)
        repeated_names = [name for name, values in parameters.lists() if len(values) > 1]
        if repeated_names:
            raise serializers.ValidationError({name: ["Give this parameter only once."] for name in repeated_names})

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        add_never_cache_headers(response)  # a response may contain a token or a link, and it depends on the user
        return super().finalize_response(request, response, *args, **kwargs)

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**self.validate_query()) if self.action == "list" else queryset

    def validate_body(self, instance: Any = None) -> dict[str, Any]:
        """Return the validated request body. `instance` is the object that a partial update changes."""
        if self.request.data is None:
            raise InputError("the body has to be a JSON object, not null")
        serializer_class = self.get_body_serializer_class()
        serializer = serializer_class(instance, data=self.request.data, partial=self.action == "partial_update")
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def validate_query(self) -> dict[str, Any]:
        """Return the validated query parameters, without those of the pagination."""
        # A plain dict, because DRF reads a boolean that is missing from a QueryDict as False.
        data = {name: value for name, value in self.request.query_params.items() if name not in PAGINATION_PARAMETERS}
        serializer_class = self.get_query_serializer_class() or Serializer
        serializer = serializer_class(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def build_response(self, serializer_class: type[Serializer], instance: Any, status: int = 200) -> Response:
        return Response(serializer_class(instance, context=self.get_serializer_context()).data, status)

    def build_paginated_response(self, serializer_class: type[Serializer], instances: Any) -> Response:
        page = self.paginate_queryset(instances)
        serializer = serializer_class(page, many=True, context=self.get_serializer_context())
        return self.get_paginated_response(serializer.data)


class ProjectScopedViewSet(BaseViewSet):
    """The base of the URLs under /projects/{project}/."""

    @cached_property
    def _project_and_role(self) -> tuple[Project, Role]:
        return get_project_and_role_or_404(self.user, self.kwargs["project"])

    @property
    def project(self) -> Project:
        return self._project_and_role[0]

    @property
    def role(self) -> Role:
        return self._project_and_role[1]

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().filter(project=self.project)


class DocumentScopedViewSet(ProjectScopedViewSet):
    """The base of the URLs under /projects/{project}/documents/{id}/."""

    queryset = Document.objects.all()

    def get_object(self) -> Document:
        document = get_document_or_404(self.user, self.kwargs["pk"], self.project)
        self.check_object_permissions(self.request, document)
        return document
