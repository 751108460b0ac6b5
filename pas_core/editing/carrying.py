"""Carries what is said of phrases from one syntax of a text to another. A phrase is where its head word is."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from pas_core.document import Document, Morpheme
from pas_core.editing.boundaries import head_word
from pas_core.entities import referent
from pas_core.errors import InputError
from pas_core.relations import AND
from pas_core.slots import SlotKey, Slots, Target, Targets


class Keep(StrEnum):
    """What becomes of a relation that two joined phrases both have."""

    FIRST = "first"
    SECOND = "second"
    BOTH = "both"


class Collision(NamedTuple):
    """A join would change what a slot says. With no `second`, it is a link from one of the phrases to the other."""

    relation: str
    first: Targets
    second: Targets = ()


def places_of(old: Sequence[Sequence[Morpheme]], new: Sequence[Sequence[Morpheme]]) -> list[int]:
    """The new index of each old phrase, where a phrase is given as its words."""

    def length(words: Sequence[Morpheme]) -> int:
        return sum(len(word.surface) for word in words)

    ends, starts = list(accumulate(map(length, new))), accumulate(map(length, old), initial=0)
    return [
        bisect_left(ends, at + length(words[: head_word(words) + 1])) for at, words in zip(starts, old, strict=False)
    ]


class Renumbering:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = old, new
        self.phrases = places_of(*[[phrase.morphemes for phrase in each.phrases] for each in (old, new)])
        self.recut = {p.index for p in old.phrases if p.surface != new.phrases[self.phrases[p.index]].surface}
        # The old phrases that now share theirs with another.
        pairs = [(at - 1, at) for at in range(1, len(self.phrases)) if self.phrases[at - 1] == self.phrases[at]]
        self.joined = {at for pair in pairs for at in pair}

    def phrase(self, old: int) -> int:
        if not 0 <= old < len(self.phrases):
            raise InputError(f"{self._old.name} had no phrase {old}")
        return self.phrases[old]

    def memos(self, memos: Mapping[int, str]) -> dict[int, str]:
        joined: dict[int, str] = {}
        for phrase, memo in sorted(memos.items()):
            joined[self.phrases[phrase]] = f"{joined.get(self.phrases[phrase], '')} {memo}".strip()
        return joined

    def targets(self, targets: Targets) -> Targets:
        return tuple(map(self._target, targets))

    def slots(self, slots: Slots, choices: Mapping[str, Keep] = {}) -> Slots:
        """Where there is no choice for a relation, both values are kept."""
        return {
            key: self._merged(values, choices.get(key[1], Keep.BOTH)) for key, values in self._grouped(slots).items()
        }

    def collisions(self, slots: Slots) -> list[Collision]:
        found = [Collision(key[1], (t,)) for key, targets in slots.items() for t in targets if self._is_loop(key[0], t)]
        for (_, relation), values in self._grouped(slots).items():
            if len({frozenset(map(referent, self.targets(value))) for value in values}) > 1:
                found.append(Collision(relation, values[0], values[-1]))
        return found

    def _target(self, target: Target) -> Target:
        """A target string follows its phrase, unless somebody had written another."""
        if target.phrase is None:
            return target
        new, old = self._new.phrases[self.phrase(target.phrase)], self._old.phrases[target.phrase]
        is_recut = old.index in self.recut and target.text == old.target_string
        return target._replace(phrase=new.index, text=new.target_string if is_recut else target.text)

    def _is_loop(self, phrase: int, target: Target) -> bool:
        return target.phrase not in (None, phrase) and self.phrase(target.phrase or 0) == self.phrases[phrase]

    def _grouped(self, slots: Slots) -> dict[SlotKey, list[Targets]]:
        """For each new slot, the old values that have something left to say."""
        grouped: dict[SlotKey, list[Targets]] = {}
        for (phrase, relation), targets in sorted(slots.items(), key=lambda slot: slot[0][0]):
            values = grouped.setdefault((self.phrases[phrase], relation), [])
            kept = tuple(target for target in targets if not self._is_loop(phrase, target))
            if targets and kept == targets:
                values.append(targets)
            elif any(not target.is_optional_mark for target in kept):
                values.append((kept[0]._replace(mode=""), *kept[1:]))
        return grouped

    def _merged(self, values: list[Targets], keep: Keep) -> Targets:
        chosen = {Keep.FIRST: values[:1], Keep.SECOND: values[-1:], Keep.BOTH: values}[keep]
        listed = tuple(target for value in chosen for target in value)
        if len(chosen) < 2 and len(self.joined.intersection(target.phrase for target in listed)) < 2:
            return self.targets(listed)
        unique: dict[object, Target] = {}
        for target in self.targets(listed):
            mode = (target.mode or AND) if unique else ""
            unique.setdefault((referent(target), target.approximate), target._replace(mode=mode))
        return tuple(unique.values())
