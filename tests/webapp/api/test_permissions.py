"""The API denies every action that does not declare its own permission."""

import pytest
from django.contrib.auth.models import User
from django.urls import resolve
from rest_framework.decorators import action
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.test import APIRequestFactory, force_authenticate

from webapp.api.documents import DocumentViewSet
from webapp.api.urls import router
from webapp.permissions import DenyAll, IsProjectReviewer


class ExtendedViewSet(DocumentViewSet):
    @action(detail=False, methods=["post"])
    def run_undeclared(self, request, **kwargs):
        return Response(status=204)

    @action(detail=False, methods=["post"], permission_classes=[IsProjectReviewer])
    def run_declared(self, request, **kwargs):
        return Response(status=204)

    def create(self, request, **kwargs):
        return Response(status=204)


class RenamedViewSet(DocumentViewSet):
    purge_documents = None

    def erase_documents(self, request, **kwargs):
        return Response(status=204)


def get_post_status(viewset, path, user, project):
    test_router = SimpleRouter(use_regex_path=False)
    test_router.register("<int:project>", viewset, "test")
    match = resolve(f"/{project.pk}/{path}", urlconf=tuple(test_router.urls))
    request = APIRequestFactory().post("/")
    force_authenticate(request, user)
    return match.func(request, **match.kwargs).status_code


@pytest.mark.parametrize("path", ["run_undeclared/", ""])
def test_a_new_action_without_a_permission_is_denied_to_every_user(project, annotator, admin, path):
    users = [annotator, admin, User.objects.create_superuser("site-admin")]
    assert [get_post_status(ExtendedViewSet, path, user, project) for user in users] == [403, 403, 403]


def test_a_new_action_gets_the_permission_that_it_declares(project, annotator, admin):
    statuses = [get_post_status(ExtendedViewSet, "run_declared/", user, project) for user in (annotator, admin)]
    assert statuses == [403, 204]


def test_a_renamed_action_without_a_permission_is_denied(project, annotator, admin):
    view = RenamedViewSet.as_view({"post": "erase_documents"})
    for user in (annotator, admin):
        request = APIRequestFactory().post("/")
        force_authenticate(request, user)
        assert view(request, project=project.pk).status_code == 403


def test_no_viewset_grants_a_permission_to_all_of_its_actions():
    assert {tuple(viewset.permission_classes) for _, viewset, _ in router.registry} == {(DenyAll,)}


def test_an_unsupported_method_is_a_405(project, admin, signed_in):
    client = signed_in(admin)
    url = f"/api/v1/projects/{project.pk}/documents/"
    assert [client.put(url).status_code, client.options(url).status_code] == [405, 405]
