"""The OpenAPI schema is a public contract: clients are generated from its paths, fields and component names."""

import io
import json

from django.core.management import call_command

from tests.golden_files import assert_matches_golden


def test_the_schema_equals_the_golden_file():
    """The integer ranges in the file are SQLite's. A run on PostgreSQL selects only tests that use the database."""
    output = io.StringIO()
    call_command("spectacular", "--fail-on-warn", "--format=openapi-json", stdout=output)
    assert_matches_golden("openapi.json", json.loads(output.getvalue()))
