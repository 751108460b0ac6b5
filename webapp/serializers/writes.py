"""The request bodies of the writes to a document."""

from typing import Any

from rest_framework import serializers

from annotation.models import Line
from annotation.review.judging import Change, Shown
from pas_core import limits
from pas_core.editing.carrying import Keep
from pas_core.editing.edits import Edit, Kind
from webapp.serializers.base import Serializer
from webapp.serializers.fields import IdempotencyKeyField, LayersField, NonNegativeIntegerField, SyntaxRevisionField
from webapp.serializers.targets import TargetsField

MAX_CHANGES = 2000


class UnlockSerializer(Serializer):
    unlock = serializers.BooleanField(default=False, help_text="Needed to change a document that is `locked`.")


class WriteSerializer(UnlockSerializer):
    key = IdempotencyKeyField(
        help_text="Your own name for this write. Sent again, it is not done twice. With other content, it is a 409."
    )
    line = serializers.ChoiceField(Line.choices, default=Line.OWN.value, help_text="The document's `line`.")

    def validate_line(self, line: str) -> Line:
        return Line(line)


class ShownSerializer(Serializer):
    targets = TargetsField()
    confidence = serializers.FloatField(min_value=0, max_value=1)
    model = serializers.CharField(max_length=40)
    candidates = serializers.ListField(required=False, help_text="Ignored, so that a `proposal` can be sent as read.")

    def validate_model(self, model: str) -> str:
        if not model.isprintable():
            raise serializers.ValidationError("a model's name has at most 40 printable characters")
        return model

    def validate(self, attrs: dict[str, Any]) -> Shown:
        return Shown(tuple(attrs["targets"]), attrs["confidence"], attrs["model"])


class ChangeSerializer(Serializer):
    phrase = NonNegativeIntegerField()
    relation = serializers.CharField(max_length=40)
    targets = TargetsField(allow_null=True, help_text="Empty judges the slot empty. Null takes your judgement back.")
    revision = NonNegativeIntegerField(default=0, help_text="The slot's `revision` as you last read it.")
    shown = ShownSerializer(default=None, allow_null=True, help_text="The proposal that the annotator saw, if any.")

    def validate(self, attrs: dict[str, Any]) -> Change:
        targets = None if attrs["targets"] is None else tuple(attrs["targets"])
        return Change(attrs["phrase"], attrs["relation"], targets, attrs["revision"], attrs["shown"])


class JudgeSerializer(WriteSerializer):
    changes = serializers.ListField(child=ChangeSerializer(), min_length=1, max_length=MAX_CHANGES)
    syntax = SyntaxRevisionField()


class FinishSerializer(WriteSerializer):
    layers = LayersField(required=False, min_length=1, help_text="By default, all of the project's.")
    discard_proposals = serializers.BooleanField(
        default=False, help_text="Confirms that unjudged confident proposals are to be discarded."
    )


class UnfitSerializer(UnlockSerializer):
    reason = serializers.CharField(allow_blank=True, max_length=limits.TYPED_CHARACTERS)


class CheckedSerializer(Serializer):
    phrase = NonNegativeIntegerField()
    syntax = SyntaxRevisionField()


class NewCommentSerializer(Serializer):
    syntax = SyntaxRevisionField()
    document = NonNegativeIntegerField()
    phrase = NonNegativeIntegerField()
    relation = serializers.CharField(max_length=40)
    text = serializers.CharField(max_length=limits.TYPED_CHARACTERS)
    is_question = serializers.BooleanField(default=False, help_text="Whether it asks the reviewers for an answer.")
    key = IdempotencyKeyField(help_text="Your own name for it. Sent again, it is not added twice.")


class EditSerializer(Serializer):
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    at = NonNegativeIntegerField(default=0)
    to = NonNegativeIntegerField(default=0)
    value = serializers.CharField(default="", allow_blank=True, max_length=limits.TYPED_CHARACTERS)

    def validate(self, attrs: dict[str, Any]) -> Edit:
        return Edit(Kind(attrs["kind"]), attrs["at"], attrs["to"], attrs["value"])


class EditingSerializer(UnlockSerializer):
    key = IdempotencyKeyField()
    revision = NonNegativeIntegerField(help_text="Of the syntax, as you last read it.")
    edit = EditSerializer(allow_null=True, help_text="Null undoes the last edit that stands.")
    choices = serializers.DictField(
        child=serializers.ChoiceField([keep.value for keep in Keep]),
        required=False,
        help_text="By relation, for a join that makes them collide. One that is left out keeps both values.",
    )

    def validate_choices(self, choices: dict[str, str]) -> dict[str, Keep]:
        # DictField does not validate keys, and no database stores a NUL or an unpaired surrogate.
        relation_field = serializers.CharField(allow_blank=True, trim_whitespace=False)
        return {relation_field.run_validation(relation): Keep(keep) for relation, keep in choices.items()}
