"""A project's members and invitations."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.invitations import invite, open_invitations, revoke_invitation
from annotation.accounts.members import change_member
from annotation.models import Invitation, Membership, Role
from webapp.api.accounts import LinkSerializer
from webapp.api.base import ProjectScopedViewSet
from webapp.links import build_invitation_link, create_reset_link
from webapp.permissions import IsProjectAdmin
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import UsernameField


class MemberSerializer(ModelSerializer):
    username = UsernameField("user")

    class Meta:
        model = Membership
        fields = ["id", "username", "role", "is_active"]


class MemberFilter(Serializer):
    username = serializers.CharField(source="user__username", required=False)
    role = serializers.ChoiceField(Role.choices, required=False)
    is_active = serializers.BooleanField(required=False)


@extend_schema(tags=["people"])
class MemberViewSet(mixins.ListModelMixin, ProjectScopedViewSet):
    queryset = Membership.objects.select_related("user").order_by("user__username")
    serializer_class = MemberSerializer
    filter_serializer_class = MemberFilter

    @extend_schema(summary="List members")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @permission_classes([IsProjectAdmin])
    def partial_update(self, request: Request, **kwargs: int) -> Response:
        """Change a member's role, or switch them off or on. Their work stays."""
        membership = self.get_object()
        body = self.validate_body()
        change_member(membership, self.user, role=body.get("role"), is_active=body.get("is_active"))
        return self.build_response(MemberSerializer, membership)

    @extend_schema(responses=LinkSerializer)
    @action(detail=True, methods=["post"], url_path="reset-link", url_name="reset", permission_classes=[IsProjectAdmin])
    def reset_password(self, request: Request, **kwargs: int) -> Response:
        """Make a link that sets a new password. You have to be an admin of every project that they are in."""
        link = create_reset_link(request, self.get_object().user, self.user)
        return self.build_response(LinkSerializer, {"link": link})


class InvitationSerializer(ModelSerializer):
    created_by = UsernameField("created_by")

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "created_by", "expires_at"]
        read_only_fields = ["expires_at"]


@extend_schema(tags=["people"])
class InvitationViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ProjectScopedViewSet):
    queryset = Invitation.objects.none()  # gives the schema the type of the id
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return open_invitations(self.project)

    @extend_schema(summary="List the invitations that have not been used")
    @permission_classes([IsProjectAdmin])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)

    @extend_schema(responses={201: LinkSerializer})
    @permission_classes([IsProjectAdmin])
    def create(self, request: Request, **kwargs: int) -> Response:
        """Make an invitation link."""
        body = self.validate_body()
        token = invite(self.project, body["role"], self.user, body.get("note", ""))
        return self.build_response(LinkSerializer, {"link": build_invitation_link(request, token)}, 201)

    @extend_schema(summary="Revoke an invitation")
    @permission_classes([IsProjectAdmin])
    def destroy(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().destroy(request, *args, **kwargs)

    def perform_destroy(self, instance: Invitation) -> None:
        revoke_invitation(instance)
