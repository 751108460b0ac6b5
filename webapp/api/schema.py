"""The parts of the OpenAPI schema that drf-spectacular cannot infer."""

import inspect
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated

from webapp import permissions

ERRORS = {
    "400": "The input cannot be used, or the action does not fit the present state.",
    "401": "There is no valid token.",
    "403": "Your role does not allow it.",
    "404": "It does not exist, or it is in a project that you are not in.",
    "409": "It conflicts with stored data, and `code` says how. Nothing was written.",
    "429": "The account has made too many requests. Wait for `Retry-After` seconds.",
}
REQUIREMENTS = {
    IsAuthenticated: "any account",
    permissions.IsSiteAdmin: "the site's admin",
    permissions.IsProjectMember: "the role of annotator",
    permissions.IsProjectReviewer: "the role of reviewer",
    permissions.IsProjectAdmin: "the role of admin",
    permissions.CanRestoreProject: "the role of admin",
    permissions.DenyAll: "a permission that nobody has",
}


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    code = serializers.CharField(required=False, help_text="Of a 409: locked, confirmation_required or key_reused.")


class AutoSchema(openapi.AutoSchema):
    view: Any  # a webapp.api.base.BaseViewSet, which cannot be imported while DRF loads this class

    def get_override_parameters(self) -> list[Any]:
        serializer_class = self.view.get_query_serializer_class()
        return [serializer_class] if serializer_class else []

    def get_request_serializer(self) -> Any:
        return self.view.get_body_serializer_class()

    def get_description(self) -> str:  # type: ignore[override]
        """Return the action's docstring. The default would fall back to the viewset's, which is for developers."""
        return inspect.getdoc(getattr(self.view, self.view.action)) or ""

    def get_summary(self) -> str:
        return self.get_description().partition(". ")[0].rstrip(".")

    def get_operation(self, *args: Any) -> dict[str, Any] | None:
        if operation := super().get_operation(*args):
            requirements = " and ".join(REQUIREMENTS[type(permission)] for permission in self.view.get_permissions())
            operation["description"] = f"{operation.get('description', '')}\n\nNeeds: {requirements}.".strip()
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            for status, text in ERRORS.items():
                response = {"description": text, "content": {"application/json": {"schema": error}}}
                operation["responses"].setdefault(status, response)
        return operation


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "webapp.api.protocol.BearerToken"
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def forbid_additional_properties(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Declare in the schema that request objects accept no unknown key. A drf-spectacular postprocessing hook."""
    for name, component in result["components"]["schemas"].items():
        if name.endswith("Request"):
            component["additionalProperties"] = False
    return result
