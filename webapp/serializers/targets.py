"""The JSON representation of a slot's targets."""

from typing import Any

from rest_framework import serializers

from pas_core import limits
from pas_core.relations import MODES
from pas_core.slots import Target, Targets, target_to_object
from webapp.serializers.base import Serializer
from webapp.serializers.fields import NonNegativeIntegerField


class TargetSerializer(Serializer):
    phrase = NonNegativeIntegerField(
        allow_null=True, default=None, help_text="Its index in the document, or null for an exophor."
    )
    text = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        help_text="The exophor, or the target string. A phrase's own string is the default.",
    )
    mode = serializers.ChoiceField(MODES, default="", allow_blank=True, help_text="How it joins the target before it.")
    approximate = serializers.BooleanField(default=False, help_text="The ≒ flag.")
    dangling = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="Of an imported link that names no phrase."
    )

    def validate(self, attrs: dict[str, Any]) -> Target:
        return Target(attrs["phrase"], attrs["text"], attrs["mode"], attrs["approximate"], attrs["dangling"])


class TargetsField(serializers.ListField):
    child = TargetSerializer()

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.SLOT_TARGETS, **options)


def serialize_targets(targets: Targets | None) -> list[dict[str, Any]] | None:
    """Return what `TargetsField` would, without instantiating a serializer for each slot of a document."""
    return None if targets is None else [target_to_object(target) for target in targets]
