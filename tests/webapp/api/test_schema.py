"""schemathesis calls every operation with input that fits the schema, and with input that does not."""

import io
import json
from collections import Counter

import pytest
import schemathesis
from django.contrib.auth.models import User
from django.core import signals
from django.core.management import call_command
from django.db import close_old_connections, transaction
from hypothesis import Phase, given
from hypothesis import settings as hypothesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from annotation.accounts.tokens import create_token
from tests.webapp.api_queries import get_path_parameters
from tests.webapp.furnished import furnish
from webapp.wsgi import application

pytestmark = pytest.mark.slow

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def description():
    call_command("spectacular", "--validate", "--fail-on-warn", "--format=openapi-json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


@pytest.fixture
def one_connection():
    """So that each request can be rolled back."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.usefixtures("one_connection")
def test_no_request_causes_a_server_error_or_an_answer_that_breaks_the_schema(description, project, admin, request):
    ids = furnish(project, admin)
    token, secret = create_token(User.objects.get(username="site-admin"), "test")
    ids["token"] = token.pk
    schema = schemathesis.openapi.from_dict(description)
    schema.app = application
    statuses = Counter()

    for operation in (result.ok() for result in schema.get_all_operations()):
        path = get_path_parameters(operation.path, ids)
        has_input = bool(operation.query or operation.body)
        for mode in GenerationMode if has_input else [GenerationMode.POSITIVE]:

            @hypothesis(max_examples=request.config.getoption("--api-examples"), phases=[Phase.generate])
            @given(operation.as_strategy(generation_mode=mode, path_parameters=path))
            def call(case):
                with transaction.atomic():
                    response = case.call(headers={"Authorization": f"Bearer {secret}"})
                    transaction.set_rollback(True)
                case.validate_response(response, checks=CHECKS)
                statuses[case.operation.label, response.status_code // 100] += 1

            call()

    operations = {label for label, _ in statuses}
    assert len(operations) == sum(map(len, description["paths"].values()))
    assert sum((label, 2) in statuses for label in operations) > 0.8 * len(operations)
