"""Tokens and accounts, which belong to no project."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.members import switch_account
from annotation.accounts.tokens import create_token, revoke_token
from annotation.models import ApiToken
from webapp.api.base import BaseViewSet
from webapp.links import create_reset_link
from webapp.permissions import IsSiteAdmin
from webapp.serializers.base import ModelSerializer, Serializer


class LinkSerializer(Serializer):
    link = serializers.CharField(help_text="It works once, and is not shown again.")


class TokenSerializer(ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "used_at"]
        read_only_fields = ["used_at"]


class NewTokenSerializer(Serializer):
    id = serializers.IntegerField()
    token = serializers.CharField(help_text="It is not shown again.")


@extend_schema(tags=["accounts"])
class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, BaseViewSet):
    queryset = ApiToken.objects.order_by("-pk")
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return super().get_queryset().filter(user=self.user)

    @extend_schema(summary="List your tokens")
    @permission_classes([IsAuthenticated])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={201: NewTokenSerializer})
    @permission_classes([IsAuthenticated])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Make a token."""
        token, secret = create_token(self.user, self.validate_body()["name"])
        return self.build_response(NewTokenSerializer, {"id": token.pk, "token": secret}, 201)

    @extend_schema(summary="Revoke a token")
    @permission_classes([IsAuthenticated])
    def destroy(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().destroy(request, *args, **kwargs)

    def perform_destroy(self, instance: ApiToken) -> None:
        revoke_token(instance)


class AccountSerializer(ModelSerializer):
    is_site_admin = serializers.BooleanField(source="is_superuser", read_only=True)

    class Meta:
        model = User
        fields = ["id", "username", "is_active", "is_site_admin", "last_login"]
        read_only_fields = ["username", "last_login"]


class AccountFilter(Serializer):
    username = serializers.CharField(required=False)
    is_active = serializers.BooleanField(required=False)


@extend_schema(tags=["accounts"])
class AccountViewSet(mixins.ListModelMixin, BaseViewSet):
    queryset = User.objects.order_by("username")
    serializer_class = AccountSerializer
    filter_serializer_class = AccountFilter

    @extend_schema(summary="List accounts")
    @permission_classes([IsSiteAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses=AccountSerializer)
    @action(detail=False, url_path="me", url_name="me", permission_classes=[IsAuthenticated])
    def get_current_account(self, request: Request, **kwargs: int) -> Response:
        """Say whose token this is."""
        return self.build_response(AccountSerializer, self.user)

    @permission_classes([IsSiteAdmin])
    def partial_update(self, request: Request, **kwargs: int) -> Response:
        """Switch an account off or on. Its work stays."""
        account = self.get_object()
        switch_account(account, self.user, self.validate_body().get("is_active", account.is_active))
        return self.build_response(AccountSerializer, account)

    @extend_schema(responses=LinkSerializer)
    @action(detail=True, methods=["post"], url_path="reset-link", url_name="reset", permission_classes=[IsSiteAdmin])
    def reset_password(self, request: Request, **kwargs: int) -> Response:
        """Make a link that sets a new password."""
        return self.build_response(LinkSerializer, {"link": create_reset_link(request, self.get_object(), self.user)})
