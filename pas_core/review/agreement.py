"""How far two people's annotations of the same documents agree. docs/team.md defines the figures for users."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from pas_core.entities import Entities, referent
from pas_core.relations import EXOPHORS, Layer, layer_of, rank_of, split_exophor
from pas_core.slots import Labels, SlotKey, Target, Targets

NONE = "none"
FARTHEST = 30  # phrases; beyond this, all distances are one category


class Pair:
    """Two annotations of one document, both complete in `layers`."""

    def __init__(self, first: Labels, second: Labels, layers: Layer) -> None:
        self._slots = first.slots, second.slots
        self._entities = Entities(first.slots), Entities(second.slots)
        filled = {key for slots in self._slots for key, targets in slots.items() if targets}
        self.filled = sorted(
            (key for key in filled if layer_of(key[1]) in layers), key=lambda key: (key[0], rank_of(key[1]))
        )

    def values(self, key: SlotKey) -> tuple[Targets, Targets]:
        return self._slots[0].get(key, ()), self._slots[1].get(key, ())

    def matched(self, key: SlotKey, numbers: bool = False) -> int:
        """How many arguments the two share. Each numbers exophors in their own way, so that counts only if asked."""
        ours, theirs = map(_arguments, self.values(key))
        for target in ours:
            if same := [other for other in theirs if self._same(target, other, numbers)]:
                theirs.remove(same[0])
        return len(_arguments(self.values(key)[1])) - len(theirs)

    def differences(self) -> list[SlotKey]:
        """The slots that someone has to decide. Here a mode, a なし or a number is a difference too."""
        return [key for key in self.filled if not self._is_alike(key)]

    def _is_alike(self, key: SlotKey) -> bool:
        ours, theirs = self.values(key)
        return (
            len(ours) == len(theirs)
            and len(_arguments(ours)) == len(_arguments(theirs)) == self.matched(key, numbers=True)
            and {target.mode for target in ours} == {target.mode for target in theirs}
        )

    def _same(self, one: Target, other: Target, numbers: bool) -> bool:
        """Two mentions are of one entity when both people's coreference says so."""
        if one.approximate != other.approximate:
            return False
        if not numbers and one.is_exophor and other.is_exophor:
            return split_exophor(one.text)[0] == split_exophor(other.text)[0]
        return all(
            referent(one) in entities.equivalents(other) or referent(other) in entities.equivalents(one)
            for entities in self._entities
        )


class Figures(NamedTuple):
    documents: int
    arguments: int  # of both people together
    f1: float | None  # None where there is nothing to count
    alpha: float | None


@dataclass
class Tally:
    """Counts by relation type, which add up over documents."""

    documents: int = 0
    phrases: int = 0  # to which either person gave a target
    matched: Counter[str] = field(default_factory=Counter)
    arguments: Counter[str] = field(default_factory=Counter)
    given: Counter[str] = field(default_factory=Counter)  # slots of those phrases that are nobody's answer
    answers: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # relation, and the two categories

    @classmethod
    def of(cls, pair: Pair, given: Set[SlotKey] = frozenset()) -> Self:
        """`given` are the slots that both had before they began. They are left out."""
        keys = [key for key in pair.filled if key not in given]
        phrases = {phrase for phrase, _ in keys}
        tally = cls(1, len(phrases), given=Counter(relation for phrase, relation in given if phrase in phrases))
        for key in keys:
            phrase, relation = key
            ours, theirs = map(_arguments, pair.values(key))
            tally.matched[relation] += (matched := pair.matched(key))
            tally.arguments[relation] += len(ours) + len(theirs)
            one, other = sorted([_category(phrase, ours), _category(phrase, theirs)])
            if len(ours) == len(theirs) == matched:
                other = one
            elif one == other:
                other += "′"
            tally.answers[relation, one, other] += 1
        return tally

    def add(self, other: "Tally") -> Self:
        self.documents += other.documents
        self.phrases += other.phrases
        for name in ("matched", "arguments", "given", "answers"):
            getattr(self, name).update(getattr(other, name))
        return self

    def figures(self, relation: str | None = None) -> Figures:
        """For one relation type, or over all that either person used."""
        relations = list(self.arguments) if relation is None else [relation]
        answers: Counter[tuple[str, str]] = Counter()
        for (name, one, other), count in self.answers.items():
            answers[one, other] += count if name in relations else 0
        slots = sum(self.phrases - self.given[name] for name in relations)
        answers[NONE, NONE] += slots - answers.total()
        arguments = sum(self.arguments[name] for name in relations)
        matched = sum(self.matched[name] for name in relations)
        return Figures(self.documents, arguments, f1(matched, arguments), _alpha(list(answers.elements())))


def f1(matched: int, arguments: int) -> float | None:
    """The same whichever person is taken for gold."""
    return round(200 * matched / arguments, 1) if arguments else None


def _alpha(items: list[tuple[str, str]]) -> float | None:
    """Krippendorff's, for nominal categories. With one category, chance agrees always and there is none."""
    from nltk.metrics.agreement import AnnotationTask  # slow to import, and only workers need it

    if len({category for item in items for category in item}) < 2:
        return None
    task = AnnotationTask((coder, at, category) for at, item in enumerate(items) for coder, category in enumerate(item))
    return round(float(task.alpha()), 3)


def _arguments(targets: Iterable[Target]) -> list[Target]:
    return [target for target in targets if not target.is_optional_mark]


def _category(phrase: int, arguments: list[Target]) -> str:
    """What chance could agree on. Phrases differ between documents, so a phrase counts as its distance."""

    def place(target: Target) -> str:
        if target.phrase is not None:
            return f"{max(-FARTHEST, min(FARTHEST, target.phrase - phrase)):+}"
        name = split_exophor(target.text)[0]
        return name if name in EXOPHORS else "other"

    return min(map(place, arguments), default=NONE) + " and more" * (len(arguments) > 1)
