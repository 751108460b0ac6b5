"""The API's representation of a document and its slots."""

from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from annotation.lifecycle import Permissions, State, Transition
from annotation.models import Document, Line
from annotation.state import DocumentState
from pas_core.document import Phrase
from pas_core.slots import SlotKey
from webapp.serializers.base import ModelSerializer, Serializer
from webapp.serializers.fields import LayersField, UsernameField
from webapp.serializers.slots import serialize_slots
from webapp.serializers.targets import TargetsField


class CandidateSerializer(Serializer):
    phrase = serializers.IntegerField(allow_null=True)
    exophor = serializers.CharField(allow_null=True, help_text="With no phrase either, it is “no argument”.")
    probability = serializers.FloatField()


class ProposalSerializer(Serializer):
    targets = TargetsField()
    confidence = serializers.FloatField()
    candidates = CandidateSerializer(many=True)


class SideSerializer(Serializer):
    by = serializers.CharField()
    targets = TargetsField()


class SlotSerializer(Serializer):
    phrase = serializers.IntegerField()
    relation = serializers.CharField(help_text="`<memo>` is the phrase's memo, as one exophor.")
    targets = TargetsField(allow_null=True, help_text="Null if it is unjudged, and empty if it is judged empty.")
    status = serializers.ChoiceField(["unjudged", "disputed", "imported", "confirmed", "corrected", "agreed"])
    by = serializers.CharField(allow_null=True)
    revision = serializers.IntegerField(help_text="Of your own line. Your next change to the slot has to name it.")
    proposal = ProposalSerializer(allow_null=True)
    sides = SideSerializer(many=True, help_text="The two annotators' answers, where they differ.")


class PhraseSerializer(Serializer):
    index = serializers.IntegerField()
    sentence = serializers.IntegerField()
    surface = serializers.CharField()
    lemma = serializers.CharField()
    head = serializers.IntegerField(help_text="The index of the phrase that it depends on, or -1.")
    dependency = serializers.CharField()


class ReadingSerializer(Serializer):
    annotator = UsernameField("annotator")
    finished = LayersField(source="layer_flags")


class DocumentSerializer(ModelSerializer):
    progress = serializers.CharField(help_text="untouched, started, disputed, complete or unfit")
    assignee = UsernameField("assignee")
    syntax_status = serializers.CharField(help_text="automatic, checked or imported")
    readings = ReadingSerializer(many=True, help_text="Its annotators, if it is annotated twice.")

    class Meta:
        model = Document
        fields = [
            *("id", "name", "opening", "progress", "use", "stage", "assignee", "readings"),
            *("is_evaluation", "is_blind", "syntax_status", "unfit_reason", "judged_at"),
        ]


class ContentSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    line = serializers.ChoiceField(Line.choices, help_text="The one that your writes to it have to name.")
    closed = serializers.CharField(allow_blank=True, help_text="Why you cannot change it, if you cannot.")
    locked = serializers.CharField(allow_blank=True, help_text="Why a change needs `unlock`, if it does.")
    state = serializers.ChoiceField([state.value for state in State])
    complete = LayersField(help_text="In these layers, a slot that is not listed is empty. In others it is unjudged.")
    model = serializers.CharField(allow_null=True, help_text="The version that made the proposals.")
    sentences = serializers.ListField(child=serializers.CharField(), help_text="Their ids.")
    syntax = serializers.IntegerField(help_text="The revision of its syntax, which numbers its phrases.")
    phrases = PhraseSerializer(many=True)
    slots = SlotSerializer(many=True)


def serialize_document_content(state: DocumentState, user: User) -> dict[str, Any]:
    """Return the JSON that ContentSerializer describes. Running that serializer would double the response time."""
    state = state.seen_by(user)
    document = state.document
    permissions = Permissions(document, user)
    slots = serialize_slots(state, user)
    return {
        "id": document.pk,
        "name": document.name,
        "line": Line.of(document),
        "closed": permissions.get_denial_reason(Transition.JUDGE),
        "locked": permissions.lock_reason,
        "state": permissions.state,
        "complete": state.complete.names,
        "model": str(state.proposal_set) if state.proposal_set else None,
        "sentences": [sentence.sid for sentence in state.parsed.sentences],
        "syntax": document.syntax_revision,
        "phrases": [_serialize_phrase(phrase) for phrase in state.parsed.phrases],
        "slots": [_serialize_slot(state, user, slot_key, slots[slot_key]) for slot_key in sorted(slots)],
    }


def _serialize_phrase(phrase: Phrase) -> dict[str, Any]:
    return {
        "index": phrase.index,
        "sentence": phrase.sentence,
        "surface": phrase.surface,
        "lemma": phrase.lemma,
        "head": phrase.head,
        "dependency": phrase.dependency,
    }


def _serialize_slot(state: DocumentState, user: User, slot_key: SlotKey, slot: dict[str, Any]) -> dict[str, Any]:
    phrase, relation = slot_key
    value = _get_effective_value(state, user, slot_key, slot)
    return {
        "phrase": phrase,
        "relation": relation,
        "by": value.get("by"),
        "targets": value["targets"],
        "status": value["status"],
        "revision": slot.get("revision", 0),
        "proposal": _serialize_proposal(slot["proposal"]) if "proposal" in slot else None,
        "sides": slot.get("sides", []),
    }


def _get_effective_value(state: DocumentState, user: User, slot_key: SlotKey, slot: dict[str, Any]) -> dict[str, Any]:
    """Return the `targets` and `status` of `slot`, and its annotator as `by` if it has one."""
    if "own" in slot:
        return slot["own"] | {"by": user.username}
    if "base" in slot:
        return slot["base"]
    if state.labels.get(*slot_key) == ():
        is_imported = state.imported.labels.get(*slot_key) is not None
        return {"targets": [], "status": "imported" if is_imported else "confirmed"}
    return {"targets": None, "status": "disputed" if "sides" in slot else "unjudged"}


def _serialize_proposal(proposal: dict[str, Any]) -> dict[str, Any]:
    candidates = [
        {
            "phrase": argument if isinstance(argument, int) else None,
            "exophor": argument if isinstance(argument, str) else None,
            "probability": probability,
        }
        for argument, probability in proposal["candidates"]
    ]
    return {"targets": proposal["targets"], "confidence": proposal["confidence"], "candidates": candidates}
