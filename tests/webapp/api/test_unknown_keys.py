"""Every operation in the OpenAPI schema rejects the keys and query parameters that it does not declare."""

import pytest
from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Document
from tests.support import demo, import_text
from tests.webapp.api_queries import get_api_schema, get_path_parameters
from tests.webapp.furnished import furnish

pytestmark = pytest.mark.slow

UNKNOWN_KEY = "misspelled"


def list_operations():
    return [
        (method, path, operation)
        for path, operations in get_api_schema()["paths"].items()
        for method, operation in operations.items()
    ]


def generate_invalid_values(schema):
    """Yield one value for each object that `schema` nests, with UNKNOWN_KEY in that object."""
    for alternative in schema.get("allOf", []):
        yield from generate_invalid_values(alternative)
    if "$ref" in schema:
        yield from generate_invalid_values(get_api_schema()["components"]["schemas"][schema["$ref"].split("/")[-1]])
    if "items" in schema:
        yield from ([value] for value in generate_invalid_values(schema["items"]))
    if "properties" in schema:
        assert schema["additionalProperties"] is False
        yield {UNKNOWN_KEY: 1}
        for name, child in schema["properties"].items():
            yield from ({name: value} for value in generate_invalid_values(child))


@pytest.fixture
def is_rejected(project, admin, signed_in):
    ids = furnish(project, admin)
    client = signed_in(User.objects.get(username="site-admin"))

    def send_request(method, path, **options):
        with transaction.atomic():
            response = getattr(client, method)(path.format(**get_path_parameters(path, ids)), **options)
            transaction.set_rollback(True)
        return response.status_code == 400 and UNKNOWN_KEY in response.json()["detail"]

    return send_request


def test_every_operation_rejects_an_unknown_query_parameter_and_an_unknown_key_at_any_depth(is_rejected):
    accepted, nested_count = [], 0
    for method, path, operation in list_operations():
        requests = [{"query_params": {UNKNOWN_KEY: 1}}]
        content = operation.get("requestBody", {}).get("content", {})
        if "multipart/form-data" in content:
            requests.append({"data": {UNKNOWN_KEY: 1, "text": "猫が鳴いた。"}})
        elif method != "get":
            bodies = (
                [*generate_invalid_values(content["application/json"]["schema"])] if content else [{UNKNOWN_KEY: 1}]
            )
            requests += [{"data": body, "content_type": "application/json"} for body in bodies]
            nested_count += len(bodies) - 1
        accepted += [(method, path, options) for options in requests if not is_rejected(method, path, **options)]
    assert accepted == []
    assert nested_count >= 6


@pytest.fixture
def send_json(project, admin, signed_in):
    import_text(project, demo(3))
    client = signed_in(admin)
    return lambda method, path, body=None: getattr(client, method)(
        f"/api/v1/projects/{project.pk}/{path}", body, content_type="application/json"
    )


@pytest.mark.parametrize(
    ("selection", "expected_message"),
    [
        ({"matching": {"id": 1}}, "matching.id: Unknown key. Allowed: assignee, batch, name, show."),
        ({"matching": {}}, "`everything`"),
        ({"matching": {"name": " "}}, "matching.name"),
        ({"everything": False}, "exactly one"),
        ({"everything": True, "matching": {"name": "01"}}, "exactly one"),
    ],
)
def test_a_purge_without_a_valid_selection_deletes_nothing(send_json, selection, expected_message):
    response = send_json("post", "documents/purge/", {**selection, "confirm": True})
    assert (response.status_code, Document.objects.count()) == (400, 3)
    assert expected_message in response.json()["detail"]


def test_a_purge_of_everything_is_requested_explicitly(send_json):
    assert send_json("post", "documents/purge/", {"everything": True, "confirm": True}).status_code == 200
    assert not Document.objects.exists()


def test_a_read_only_field_is_rejected_instead_of_dropped(send_json):
    assert send_json("patch", "", {"is_pinned": True}).json()["detail"] == "is_pinned: This field is read-only."


def test_pagination_parameters_are_accepted_only_by_paginated_operations(send_json):
    next_url = send_json("get", "documents/?page_size=2").json()["next"]
    [last_document] = send_json("get", f"documents/?{next_url.partition('?')[2]}").json()["results"]
    assert last_document["name"] == "demo-03"
    assert send_json("get", f"documents/{last_document['id']}/history/?page=1&page_size=5").status_code == 200
    assert send_json("get", "progress/?page=1").status_code == 400


def test_a_repeated_query_parameter_is_rejected(send_json):
    assert send_json("get", "documents/?name=01&name=02").json()["detail"] == "name: Give this parameter only once."
