"""The workbench's request bodies: the API's serializers, with the fields in which the page differs.

A write can wait in a browser's outbox across an upgrade, so every format that a released page has sent stays valid.
"""

from typing import Any

from rest_framework import serializers

from annotation.review.judging import Change
from pas_core.errors import InputError
from webapp.serializers import writes
from webapp.serializers.base import Serializer, format_validation_error
from webapp.serializers.fields import NonNegativeIntegerField
from webapp.serializers.targets import TargetSerializer, TargetsField


def validate_workbench_data(serializer_class: type[Serializer], data: Any) -> dict[str, Any]:
    """Return the validated `data`, or raise InputError.

    Unknown keys are ignored, because the page stores its own in each write (`name`, `label`, `finished`).
    """
    serializer = serializer_class(data=data, context={"ignore_unknown_keys": True})
    try:
        serializer.is_valid(raise_exception=True)
    except serializers.ValidationError as error:
        raise InputError(format_validation_error(error)) from error
    return serializer.validated_data


class OutboxBatchSerializer(Serializer):
    owner = serializers.CharField()
    # Each write is validated separately, so that the writes before an invalid one are saved.
    writes = serializers.ListField()


class OutboxEnvelopeSerializer(Serializer):
    document = NonNegativeIntegerField()
    kind = serializers.CharField()


class OutboxUnlockSerializer(Serializer):
    # A page of release 0.2 sends no `unlock`. It applied its own lock before it put a write in the outbox.
    unlock = serializers.BooleanField(default=True)


class OutboxTargetSerializer(TargetSerializer):
    # The page sends imported targets back unchanged, whatever their mode. `judge` validates the mode of the others.
    mode = serializers.CharField(default="", allow_blank=True, trim_whitespace=False)  # type: ignore[assignment]


class OutboxTargetsField(TargetsField):
    child = OutboxTargetSerializer()


class OutboxShownSerializer(writes.ShownSerializer):
    targets = OutboxTargetsField()


class OutboxChangeSerializer(writes.ChangeSerializer):
    targets = OutboxTargetsField(default=None, allow_null=True)
    shown = OutboxShownSerializer(default=None, allow_null=True)
    undoes = OutboxTargetsField(default=None, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> Change:
        undoes = None if attrs["undoes"] is None else tuple(attrs["undoes"])
        return super().validate(attrs)._replace(undoes=undoes)


class OutboxJudgeSerializer(OutboxUnlockSerializer, writes.JudgeSerializer):
    # No maximum length: one action of the page can judge every slot of a document.
    changes = serializers.ListField(child=OutboxChangeSerializer())


class OutboxWriteSerializer(OutboxUnlockSerializer, writes.WriteSerializer):
    pass


class OutboxFinishSerializer(OutboxWriteSerializer):
    layers = NonNegativeIntegerField()  # a bit mask of Layer
    discardProposals = serializers.BooleanField(source="discard_proposals", default=False)
    model = serializers.CharField(default=None, allow_null=True)  # whose proposals the page displayed


class OutboxUnfitSerializer(OutboxUnlockSerializer, writes.UnfitSerializer):
    pass


class OutboxCommentSerializer(writes.NewCommentSerializer):
    is_question = None  # type: ignore[assignment]
    isQuestion = serializers.BooleanField(source="is_question", default=False)


class WorkbenchEditingSerializer(writes.EditingSerializer):
    revision = None  # type: ignore[assignment]  # it is a query parameter
    edit = writes.EditSerializer(default=None, allow_null=True)


class NextDocumentSerializer(Serializer):
    holding = serializers.ListField(child=NonNegativeIntegerField())
    after = NonNegativeIntegerField(default=None, allow_null=True)
    prefetched = NonNegativeIntegerField(default=None, allow_null=True)
