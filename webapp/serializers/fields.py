"""Fields that several serializers use."""

from typing import Any

from rest_framework import serializers

from annotation.idempotency import KEY_PATTERN
from pas_core.relations import Layer

MAX_INTEGER = 2**31 - 1  # of a PostgreSQL integer column


class NonNegativeIntegerField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_INTEGER, **options)


class SyntaxRevisionField(NonNegativeIntegerField):
    def __init__(self) -> None:
        help_text = "The document's `syntax` as you read it, to be safe from edits."
        super().__init__(default=None, allow_null=True, help_text=help_text)


class IdempotencyKeyField(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(f"^{KEY_PATTERN}$", **options)


class UsernameField(serializers.CharField):
    def __init__(self, user_attribute: str) -> None:
        super().__init__(source=f"{user_attribute}.username", read_only=True, allow_null=True)


class LayersField(serializers.ListField):
    child = serializers.ChoiceField([name for layer in Layer for name in layer.names])

    def to_representation(self, data: Any) -> list[str]:
        return Layer(data).names

    def to_internal_value(self, data: Any) -> Any:
        return Layer.from_names(super().to_internal_value(data))
