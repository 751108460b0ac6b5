"""The bodies of the 409 responses that return the stored values."""

from typing import Any

from rest_framework import serializers

from annotation.review.judging import Conflict
from annotation.syntax.settling import Collisions
from webapp.serializers.base import Serializer
from webapp.serializers.targets import TargetsField


class StaleSlotSerializer(Serializer):
    phrase = serializers.IntegerField()
    relation = serializers.CharField()
    revision = serializers.IntegerField()
    targets = TargetsField(allow_null=True)


class CollisionSerializer(Serializer):
    relation = serializers.CharField()
    values = serializers.ListField(
        child=TargetsField(), help_text="The two phrases' targets; or one link that would point at its own phrase."
    )


def serialize_stale_slots(conflict: Conflict) -> Any:
    stale_slots = [
        {"phrase": phrase, "relation": relation, "revision": latest.revision, "targets": latest.targets}
        for (phrase, relation), latest in conflict.latest.items()
    ]
    return StaleSlotSerializer(stale_slots, many=True).data


def serialize_collisions(error: Collisions) -> Any:
    collisions = [
        {"relation": relation, "values": [targets for targets in (first, second) if targets]}
        for relation, first, second in error.collisions
    ]
    return CollisionSerializer(collisions, many=True).data
