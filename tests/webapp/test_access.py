"""Every URL's answer to a stranger, to someone from outside the project, and to each role."""

from copy import deepcopy

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation.models import Membership, Project, Role
from tests.webapp.api_queries import filter_query
from tests.webapp.furnished import furnish
from webapp.workbench.writes import get_outbox_owner

pytestmark = pytest.mark.slow

LOGIN, OK = "login", "ok"  # asked to log in; let in, to a page or an action
# To a stranger, an outsider, an annotator, a reviewer, a project's admin, and the site's admin.
ANYONE = (OK, OK, OK, OK, OK, OK)
SIGNED_IN = (LOGIN, OK, OK, OK, OK, OK)
MEMBERS = (LOGIN, 404, OK, OK, OK, OK)
REVIEWERS = (LOGIN, 404, 403, OK, OK, OK)
ADMINS = (LOGIN, 404, 403, 403, OK, OK)
ITS_ADMINS = (LOGIN, 404, 404, 404, OK, OK)  # a deleted project is hidden from the others
SITE_ADMIN = (LOGIN, 403, 403, 403, 403, OK)
ITS_OWNER = (LOGIN, 404, OK, 404, 404, 404)  # it is the annotator's
NOT_OTHER_ANNOTATORS = (LOGIN, 404, 404, OK, OK, OK)  # it is another annotator's

# A URL's name and methods: what goes in its path, and the answers.
TABLE = {
    "login get": ("", ANYONE),
    "logout post": ("", SIGNED_IN),
    "join get": ("secret", ANYONE),
    "reset_password get": ("secret secret", ANYONE),
    "set_language post": ("", ANYONE),
    "password get": ("", SIGNED_IN),
    "tokens get": ("", SIGNED_IN),
    "revoke_token post": ("token", ITS_OWNER),
    "accounts get": ("", SITE_ADMIN),
    "switch_account post": ("other", SITE_ADMIN),
    "reset_account post": ("other", SITE_ADMIN),
    "health get": ("", ANYONE),
    "status get": ("", SITE_ADMIN),
    "javascript-catalog get": ("", SIGNED_IN),
    "projects get": ("", SIGNED_IN),
    "create_project get": ("", SITE_ADMIN),
    "create_demo post": ("", SITE_ADMIN),
    "overview get": ("project", MEMBERS),
    "documents get": ("project", MEMBERS),
    "search get": ("project", MEMBERS),
    "review get": ("project", MEMBERS),
    "mistakes get": ("project", MEMBERS),
    "practice get": ("project", MEMBERS),
    "next_sheet json": ("project", MEMBERS),
    "next_mistake json": ("project", MEMBERS),
    "next_practice json": ("project", MEMBERS),
    "serve_skipped post": ("project", MEMBERS),
    "document get": ("document", MEMBERS),
    "sheet get": ("", MEMBERS),
    "notes get": ("", MEMBERS),
    "history get": ("", MEMBERS),
    "precedents get": ("", MEMBERS),
    "finishing_advice get": ("", MEMBERS),
    "awaited_proposals get": ("", MEMBERS),
    "syntax get": ("", MEMBERS),
    "conjugations get": ("", SIGNED_IN),
    "writes json": ("", MEMBERS),
    "questions get": ("project", MEMBERS),
    "practice_results get": ("project", MEMBERS),
    "attempt get": ("practised other", NOT_OTHER_ANNOTATORS),
    "adjudication get": ("project", REVIEWERS),
    "next_dispute json": ("project", REVIEWERS),
    "answer post": ("project question", REVIEWERS),
    "dashboard get": ("project", REVIEWERS),
    "dashboard_csv get": ("project table", REVIEWERS),
    "settings get": ("project", ADMINS),
    "delete_project post": ("project", ADMINS),
    "undelete_project post": ("deleted", ITS_ADMINS),
    "change_documents post": ("project", ADMINS),
    "purge post": ("project", ADMINS),
    "imports get": ("project", ADMINS),
    "undo_import post": ("project batch", ADMINS),
    "versions get": ("project", ADMINS),
    "retrain post": ("project", ADMINS),
    "propose post": ("project", ADMINS),
    "pin_version post": ("project version", ADMINS),
    "download_model get": ("project version", ADMINS),
    "unpin post": ("project", ADMINS),
    "compare_versions post": ("project", ADMINS),
    "draw_evaluation post": ("project", ADMINS),
    "look_for_mistakes post": ("project", ADMINS),
    "exports get": ("project", ADMINS),
    "download get": ("project job", ADMINS),
    "releases get": ("project", ADMINS),
    "download_release get": ("project release", ADMINS),
    "reverts get": ("project", ADMINS),
    "undo_revert post": ("project revert", ADMINS),
    "cancel_job post": ("project job", ADMINS),
    "people get": ("project", ADMINS),
    "change_member post": ("project membership", ADMINS),
    "reset_member post": ("project membership", ADMINS),
    "revoke_invitation post": ("project invitation", ADMINS),
    "api-browser get": ("", SIGNED_IN),
    "api-unknown post": ("secret", (404,) * 6),
    "api-schema get": ("", SIGNED_IN),
    "api-tokens-list get post": ("", SIGNED_IN),
    "api-tokens-detail delete": ("token", ITS_OWNER),
    "api-accounts-me get": ("", SIGNED_IN),
    "api-accounts-list get": ("", SITE_ADMIN),
    "api-accounts-detail patch": ("other", SITE_ADMIN),
    "api-accounts-reset post": ("other", SITE_ADMIN),
    "api-projects-list get": ("", SIGNED_IN),
    "api-projects-list post": ("", SITE_ADMIN),
    "api-projects-demo post": ("", SITE_ADMIN),
    "api-projects-detail get": ("project", MEMBERS),
    "api-projects-detail patch": ("project", ADMINS),
    "api-projects-remove post": ("project", ADMINS),
    "api-projects-deleted get": ("", SIGNED_IN),
    "api-projects-undelete post": ("deleted", ITS_ADMINS),
    "api-site-status get": ("", SITE_ADMIN),
    "api-projects-progress get": ("project", MEMBERS),
    "api-members-list get": ("project", ADMINS),
    "api-members-detail patch": ("project membership", ADMINS),
    "api-members-reset post": ("project membership", ADMINS),
    "api-invitations-list get post": ("project", ADMINS),
    "api-invitations-detail delete": ("project invitation", ADMINS),
    "api-imports-list get post": ("project", ADMINS),
    "api-imports-undo post": ("project batch", ADMINS),
    "api-exports-list post": ("project", ADMINS),
    "api-exports-counts get": ("project", ADMINS),
    "api-releases-list get post": ("project", ADMINS),
    "api-releases-detail get": ("project release", ADMINS),
    "api-releases-download get": ("project release", ADMINS),
    "api-documents-list get": ("project", MEMBERS),
    "api-documents-detail get": ("project document", MEMBERS),
    "api-documents-change post": ("project", ADMINS),
    "api-documents-draw post": ("project", ADMINS),
    "api-documents-purge post": ("project", ADMINS),
    "api-judging-judge post": ("project document", MEMBERS),
    "api-judging-history get": ("project document", MEMBERS),
    "api-judging-finish post": ("project document", MEMBERS),
    "api-judging-reopen post": ("project document", MEMBERS),
    "api-judging-unfit post": ("project document", MEMBERS),
    "api-judging-checked post": ("project document", MEMBERS),
    "api-judging-leave post": ("project document", MEMBERS),
    "api-judging-advice get": ("project document", MEMBERS),
    "api-syntax-read get": ("project document", MEMBERS),
    "api-syntax-edit post": ("project document", MEMBERS),
    "api-queue-next post": ("project", MEMBERS),
    "api-queue-unskip post": ("project", MEMBERS),
    "api-mistakes-list get": ("project", MEMBERS),
    "api-mistakes-look post": ("project", ADMINS),
    "api-search-phrases get": ("project", MEMBERS),
    "api-search-precedents get": ("project", MEMBERS),
    "api-comments-list get post": ("project", MEMBERS),
    "api-comments-reply post": ("project question", REVIEWERS),
    "api-attempts-list get": ("project", MEMBERS),
    "api-attempts-differences get": ("project attempt", NOT_OTHER_ANNOTATORS),
    "api-reverts-list get post": ("project", ADMINS),
    "api-reverts-preview post": ("project", ADMINS),
    "api-reverts-undo post": ("project revert", ADMINS),
    "api-models-list get": ("project", ADMINS),
    "api-models-detail get": ("project version", ADMINS),
    "api-models-retrain post": ("project", ADMINS),
    "api-models-propose post": ("project", ADMINS),
    "api-models-compare post": ("project", ADMINS),
    "api-models-pin post": ("project version", ADMINS),
    "api-models-unpin post": ("project", ADMINS),
    "api-models-download get": ("project version", ADMINS),
    "api-dashboard-work get": ("project", REVIEWERS),
    "api-dashboard-agreement get": ("project", REVIEWERS),
    "api-dashboard-csv get": ("project", REVIEWERS),
    "api-measurements-list get": ("project", ADMINS),
    "api-jobs-list get": ("project", ADMINS),
    "api-jobs-detail get": ("project job", ADMINS),
    "api-jobs-cancel post": ("project job", ADMINS),
    "api-jobs-download get": ("project job", ADMINS),
}
ROWS = {(key.split()[0], method): row for key, row in TABLE.items() for method in key.split()[1:]}


def routes(patterns):
    for pattern in patterns:
        yield from routes(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern]


def test_the_table_has_every_url_and_every_method_of_the_api():
    found = list(routes(get_resolver().url_patterns))
    assert sorted({name for name, _ in ROWS}) == sorted(str(route.name) for route in found)
    methods = {(route.name, method) for route in found for method in getattr(route.callback, "actions", ())}
    assert {each for each in methods if each[1] != "head"} <= ROWS.keys()


@pytest.fixture
def ids(project, admin):
    return furnish(project, admin)


def answer(client, user, name, method, ids):
    url = reverse(name, args=[ids[part] for part in ROWS[name, method][0].split()])
    if method == "json":
        writes = [{"kind": "release", "document": ids["document"], "key": "key"}]
        body = {"holding": [], "owner": user and get_outbox_owner(user), "writes": writes}
        response = client.post(url, body, content_type="application/json")
    elif name.startswith("api-") and method != "get":
        response = getattr(client, method)(url)
        if response.status_code == 415:
            response = getattr(client, method)(url, {}, content_type="application/json")
        if response.status_code == 400:  # it was let in, and then found to be empty
            return OK
    else:
        query = {"document": ids["document"], "phrase": 0, "table": "days", "at": 0, "revision": 0}
        response = getattr(client, method)(url, filter_query(url, query))
    if response.status_code == 401 or response.headers.get("Location", "").startswith(f"{reverse('login')}?next="):
        return LOGIN
    return OK if 200 <= response.status_code <= 302 else response.status_code


def test_each_url_answers_as_the_table_says(ids, signed_in):
    names = ("outsider", "annotator-1", "reviewer-1", "admin", "site-admin")
    users = [None, *(User.objects.get(username=name) for name in names)]
    clients = [signed_in(user) if user else Client() for user in users]

    def undone(client, user, row):
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            found = answer(client, user, *row, ids)
            transaction.set_rollback(True)
        client.cookies = cookies
        return found

    answers = {row: tuple(undone(*each, row) for each in zip(clients, users, strict=True)) for row in ROWS}
    assert answers == {row: expected for row, (_, expected) in ROWS.items()}


def test_a_member_who_is_switched_off_is_an_outsider(ids, admin, signed_in):
    Membership.objects.update(is_active=False)
    client = signed_in(admin)
    assert {answer(client, admin, *row, ids) for row, (_, expected) in ROWS.items() if expected[1] == 404} == {404}


def test_the_ids_of_one_project_open_nothing_through_another(ids, signed_in):
    outsider, own = User.objects.get(username="outsider"), Project.objects.create(name="Their own")
    own.memberships.create(user=outsider, role=Role.ADMIN)
    client, mixed = signed_in(outsider), {**ids, "project": own.pk}
    rows = [row for row, (parts, _) in ROWS.items() if parts.startswith("project ") and "table" not in parts]
    assert {answer(client, outsider, *row, mixed) for row in rows} == {404}
