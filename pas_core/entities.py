"""Which phrases and exophors name the same thing, by a document's coreference slots."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TypeAlias

from pas_core.relations import AMBIGUOUS, AUTHOR, OR, READER, split_exophor
from pas_core.slots import Slots, Target, Targets

Referent: TypeAlias = int | str  # a phrase's index, or an exophor's name


@dataclass(slots=True, eq=False)
class Entity:
    exophor: str | None = None
    mentions: set[int] = field(default_factory=set)
    near: set[int] = field(default_factory=set)  # phrases that ≒ links to it


def referent(target: Target) -> Referent:
    """What a target points at, whatever its string, mode or width of digits."""
    if target.phrase is not None:
        return target.phrase
    name, number = split_exophor(target.text)
    return target.dangling or (name if number is None else f"{name}{number}")


def unnumbered(named: Referent) -> Referent:
    """As a model's candidates name it: `不特定:人1` is `不特定:人` among them."""
    return split_exophor(named)[0] if isinstance(named, str) else named


def _is_unique(exophor: str) -> bool:
    """A document has one author and one `不特定:人1`, but each plain `不特定:人` is somebody else."""
    return exophor in (AUTHOR, READER) or split_exophor(exophor)[1] is not None


class Entities:
    """Entities as the field's scorers count them: `=` joins two, and `≒` lets each stand in for the other."""

    def __init__(self, slots: Slots) -> None:
        self._own: dict[int, list[Entity]] = defaultdict(list)
        self._near: dict[int, list[Entity]] = defaultdict(list)
        self._unique: dict[str, Entity] = {}
        for (phrase, relation), targets in sorted(slots.items(), key=lambda slot: slot[0][0]):
            if relation.startswith("="):
                for target in targets:
                    if target.mode not in (OR, AMBIGUOUS) and not target.dangling and target.phrase != phrase:
                        self._link(phrase, target)

    def all(self) -> list[Entity]:
        """Every entity that a coreference link names."""
        owned = [entity for entities in self._own.values() for entity in entities]
        return list(dict.fromkeys([*owned, *self._unique.values()]))

    def equivalents(self, target: Target) -> set[Referent]:
        """The target's referent, and all others that are as right an answer as it is."""
        own = referent(target)
        if isinstance(own, int):
            entities = self._own.get(own, []) + self._near.get(own, [])
        else:
            entities = [self._unique[own]] if own in self._unique else []
        found: set[Referent] = {own}
        for entity in entities:
            found.update(entity.mentions)
            if entity.exophor:
                found.add(entity.exophor)
        return found

    def right_answers(self, targets: Targets) -> set[Referent | None]:
        """The candidates that agree with a judged slot. None is "no argument"."""
        answers: set[Referent | None] = {unnumbered(other) for each in targets for other in self.equivalents(each)}
        if not targets or any(target.is_optional_mark for target in targets):
            answers.add(None)
        return answers

    def _of(self, phrase: int) -> list[Entity]:
        if not self._own[phrase]:
            self._add(Entity(), phrase, near=False)
        return self._own[phrase] + self._near[phrase]

    def _link(self, phrase: int, target: Target) -> None:
        sources = self._of(phrase)
        if target.phrase is not None:
            others = self._of(target.phrase)
        else:
            name = str(referent(target))
            others = [self._unique.setdefault(name, Entity(name)) if _is_unique(name) else Entity(name)]
        mine = [entity for entity in sources if phrase in entity.mentions]
        theirs = [entity for entity in others if target.phrase is None or target.phrase in entity.mentions]
        for entity in others:
            self._add(entity, phrase, near=target.approximate or entity not in theirs)
        if target.phrase is not None:
            for entity in sources:
                self._add(entity, target.phrase, near=target.approximate or entity not in mine)
        if not target.approximate:
            kept = theirs[0]
            for entity in dict.fromkeys(mine + theirs[1:]):
                kept = self._merge(kept, entity)

    def _add(self, entity: Entity, phrase: int, near: bool) -> None:
        if phrase in entity.mentions or (near and phrase in entity.near):
            return
        if phrase in entity.near:
            entity.near.remove(phrase)
            self._near[phrase].remove(entity)
        (entity.near if near else entity.mentions).add(phrase)
        (self._near if near else self._own)[phrase].append(entity)

    def _merge(self, kept: Entity, other: Entity) -> Entity:
        """Two different exophors stay two entities, even when one phrase names both."""
        if kept is other or (kept.exophor and other.exophor and kept.exophor != other.exophor):
            return kept
        if len(other.mentions) > len(kept.mentions):
            kept, other = other, kept
        kept.exophor = kept.exophor or other.exophor
        if kept.exophor in self._unique:
            self._unique[kept.exophor] = kept
        for phrases, index, near in ((other.mentions, self._own, False), (other.near, self._near, True)):
            for phrase in phrases:
                index[phrase].remove(other)
                self._add(kept, phrase, near)
        return kept
