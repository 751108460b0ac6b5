"""Authentication and pagination, for every endpoint."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rest_framework import authentication, exceptions, pagination

from annotation.accounts.tokens import user_of


class BearerToken(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if not (user := user_of(key)):
            raise exceptions.AuthenticationFailed("This token is not known, or has been revoked.")
        return user, None


@dataclass
class CountedQuerySet:
    """A queryset whose row count is already known, so that the paginator runs no COUNT query."""

    queryset: QuerySet[Any]
    row_count: int

    def count(self) -> int:
        return self.row_count

    def __getitem__(self, page: slice) -> QuerySet[Any]:
        return self.queryset[page]


class Pages(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 500


PAGINATION_PARAMETERS = (Pages.page_query_param, Pages.page_size_query_param)
