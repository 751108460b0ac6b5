"""Slots, their targets, and the difference between a slot that is empty and one that nobody has judged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from pas_core.relations import NO_LAYERS, OPTIONAL, Layer, layer_of


class Target(NamedTuple):
    phrase: int | None  # index in the document, or None for an exophor
    text: str  # the target string, or the exophor's name
    mode: str = ""  # AND, OR or ？, on targets after the first
    approximate: bool = False  # the ≒ flag
    dangling: str = ""  # "SID ID" of an imported link that names no phrase of its document

    @property
    def is_exophor(self) -> bool:
        return self.phrase is None and not self.dangling and self.text != OPTIONAL

    @property
    def is_optional_mark(self) -> bool:
        return self.phrase is None and not self.dangling and self.text == OPTIONAL


SlotKey: TypeAlias = tuple[int, str]  # phrase index, and relation type without ≒
Targets: TypeAlias = tuple[Target, ...]
Slots: TypeAlias = dict[SlotKey, Targets]


@dataclass(slots=True)
class Labels:
    """What people have decided about one document."""

    slots: Slots = field(default_factory=dict)
    complete: Layer = NO_LAYERS  # in these layers, a slot that is not listed is empty

    def get(self, phrase: int, relation: str) -> Targets | None:
        """The slot's targets: `()` when it is judged empty, and None when it is unjudged."""
        targets = self.slots.get((phrase, relation))
        return () if targets is None and layer_of(relation) in self.complete else targets


def targets_to_json(targets: Targets) -> list[list[Any]]:
    """Each target as a list of its fields, without the trailing ones that hold their defaults."""
    return [list(t if t.dangling else t[:4] if t.approximate else t[:3] if t.mode else t[:2]) for t in targets]


def target_to_object(target: Target) -> dict[str, Any]:
    """Return `target` as the JSON object of releases and the API."""
    return {
        "phrase": target.phrase,
        "text": target.text,
        "mode": target.mode,
        "approximate": target.approximate,
        "dangling": target.dangling,
    }


def targets_from_json(rows: Iterable[Sequence[Any]]) -> Targets:
    return tuple(Target(*row) for row in rows)
