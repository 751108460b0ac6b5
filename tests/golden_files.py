"""Compare output with the files in tests/golden/, which pin the public formats. See tests/golden/README.md."""

import difflib
import json
import os
from pathlib import Path

GOLDEN_DIRECTORY = Path(__file__).with_name("golden")


def assert_matches_golden(name, actual):
    """Assert that `actual` equals the file `name`. With UPDATE_GOLDEN=1, rewrite the file first.

    `actual` is text, or a value that is written as JSON with its keys in their given order.
    """
    actual_text = actual if isinstance(actual, str) else json.dumps(actual, ensure_ascii=False, indent=2) + "\n"
    path = GOLDEN_DIRECTORY / name
    if os.environ.get("UPDATE_GOLDEN") == "1":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(actual_text, encoding="utf-8")
    expected_text = path.read_text(encoding="utf-8")
    assert actual_text.splitlines() == expected_text.splitlines(), _describe_difference(
        name, expected_text, actual_text
    )


def describe_types(value):
    """Return the JSON `value` with each scalar replaced by its type's name, and each list by its distinct items."""
    if isinstance(value, dict):
        return {key: describe_types(item) for key, item in value.items()}
    if isinstance(value, list):
        item_types = {json.dumps(item_type): item_type for item_type in map(describe_types, value)}
        return [item_types[text] for text in sorted(item_types)]
    return "<null>" if value is None else f"<{type(value).__name__}>"


def _describe_difference(name, expected_text, actual_text):
    lines = difflib.unified_diff(
        expected_text.splitlines(), actual_text.splitlines(), "expected", "actual", lineterm=""
    )
    return "\n".join([f"tests/golden/{name} differs. If that is intended, rerun with UPDATE_GOLDEN=1.", *lines])
