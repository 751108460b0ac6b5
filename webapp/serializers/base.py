"""Base serializers that reject undeclared input. DRF would drop it, which widens a filter or skips a setting."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rest_framework import serializers


def reject_unknown_keys(keys: Iterable[str], allowed: Collection[str], read_only: Collection[str] = ()) -> None:
    """Raise a ValidationError that names each of `keys` that is not in `allowed`."""
    if unknown_keys := [key for key in keys if key not in allowed]:
        message = f"Unknown key. Allowed: {', '.join(sorted(allowed)) or 'none'}."
        raise serializers.ValidationError(
            {key: ["This field is read-only." if key in read_only else message] for key in unknown_keys}
        )


class Serializer(serializers.Serializer[Any]):
    # No docstring: drf-spectacular would publish it as the description of every subclass.
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and not self.context.get("ignore_unknown_keys"):
            writable = {name for name, field in self.fields.items() if not field.read_only}
            reject_unknown_keys(data, writable, read_only=self.fields.keys() - writable)
        return super().to_internal_value(data)


class ModelSerializer(Serializer, serializers.ModelSerializer[Any]):
    pass


def format_validation_error(error: serializers.ValidationError) -> str:
    """Join the messages of `error`, each prefixed with its field's path, such as `changes[0].phrase`."""
    return " ".join(_flatten_messages(error.detail, ""))


def _flatten_messages(detail: Any, path: str) -> list[str]:
    if isinstance(detail, dict):
        return [message for key, child in detail.items() for message in _flatten_messages(child, _join_path(path, key))]
    if isinstance(detail, list):
        return [message for child in detail for message in _flatten_messages(child, path)]
    return [f"{path}: {detail}" if path else str(detail)]


def _join_path(path: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{path}[{key}]"
    return path if key == "non_field_errors" else f"{path}.{key}".lstrip(".")
