"""F1 of predicted arguments against gold, counted as cohesion-tools counts it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from pas_core.document import Document, Phrase
from pas_core.entities import Entities, Referent
from pas_core.relations import AUTHOR, CORE_CASES, EXOPHORS, READER, RELATIONS, SOMEONE, Layer, split_exophor
from pas_core.slots import Slots, Target, Targets


class Protocol(NamedTuple):
    cases: tuple[str, ...]
    exophors: tuple[str, ...]
    verbal_only: bool = False
    same_sentence: bool = False


PROTOCOLS = {
    "all": Protocol(CORE_CASES, (AUTHOR, READER, SOMEONE)),
    "verbal": Protocol(CORE_CASES, (AUTHOR, READER, SOMEONE), verbal_only=True),
    "2016": Protocol(CORE_CASES[:3], (AUTHOR, READER), verbal_only=True, same_sentence=True),
}
COLUMNS = {
    "total": ("overt", "dep", "zero_endophora", "exophora"),
    "case": ("dep",),
    "zero": ("zero_endophora", "exophora"),
    "zero_endophora": ("zero_endophora",),
    "exophora": ("exophora",),
}
_MARKERS = {"ガ": ("が", "ガ"), "ヲ": ("を", "ヲ"), "ニ": ("に", "ニ")}


class Outcome(NamedTuple):
    """How one slot counts. A kind is one of `COLUMNS["total"]`, or "" when there is no argument to count."""

    phrase: int
    case: str
    guessed: str  # the kind of the predicted argument
    wanted: str  # the kind of the gold one
    is_right: bool

    @property
    def is_spurious(self) -> bool:
        return bool(self.guessed) and not self.is_right

    @property
    def is_missed(self) -> bool:
        return bool(self.wanted) and not self.is_right


def protocol_for(layers: Layer) -> Protocol:
    """The field's measure in the core cases, and its like with every exophor in other layers."""
    if layers == Layer.CORE:
        return PROTOCOLS["all"]
    return Protocol(tuple(relation for layer in layers for relation in RELATIONS[layer]), EXOPHORS)


def outcomes(document: Document, gold: Slots, predicted: Slots, protocol: Protocol) -> Iterator[Outcome]:
    entities = Entities(gold)
    for index, case in gold.keys() | predicted.keys():
        phrase = document.phrases[index]
        if case not in protocol.cases or (protocol.verbal_only and not phrase.is_verbal):
            continue
        slot = _Slot(document, phrase, case, protocol)
        guess = slot.guess(predicted.get((index, case), ()))
        if guess is not None and (kind := slot.answers(gold, entities).get(guess)):
            yield Outcome(index, case, kind, kind, True)
            continue
        wanted = (slot.admit(_pointee(t)) for t in required(gold.get((index, case), ())) if not t.approximate)
        missed = next((slot.kind(argument) for argument in wanted if argument is not None), "")
        yield Outcome(index, case, "" if guess is None else slot.kind(guess), missed, False)


@dataclass
class Score:
    """Counts by case and kind of argument, which add up over documents."""

    protocol: Protocol = PROTOCOLS["all"]
    right: Counter[tuple[str, str]] = field(default_factory=Counter)
    predicted: Counter[tuple[str, str]] = field(default_factory=Counter)
    gold: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(cls, parts: Iterable["Score"]) -> "Score":
        total = cls()
        for part in parts:
            total.protocol = part.protocol
            total.right.update(part.right)
            total.predicted.update(part.predicted)
            total.gold.update(part.gold)
        return total

    def add(self, document: Document, gold: Slots, predicted: Slots) -> Self:
        for _, case, guessed, wanted, is_right in outcomes(document, gold, predicted, self.protocol):
            if is_right:
                self.right[case, guessed] += 1
            if guessed:
                self.predicted[case, guessed] += 1
            if wanted:
                self.gold[case, wanted] += 1
        return self

    def counts(self, column: str = "total", cases: Iterable[str] | None = None) -> list[int]:
        """Right, predicted and gold."""
        cells = [(case, kind) for case in cases or self.protocol.cases for kind in COLUMNS[column]]
        return [sum(counts[cell] for cell in cells) for counts in (self.right, self.predicted, self.gold)]

    def f1(self, column: str = "total", cases: Iterable[str] | None = None) -> float:
        right, predicted, gold = self.counts(column, cases)
        return 200 * right / max(1, predicted + gold)

    def row(self, cases: Iterable[str] | None = None) -> dict[str, float]:
        return {column: round(self.f1(column, cases), 1) for column in COLUMNS}


def required(targets: Targets) -> Iterator[Target]:
    """The targets that `なし` does not make optional, less any that point nowhere."""
    marks = {target.approximate: at for at, target in enumerate(targets) if target.is_optional_mark}
    return (t for at, t in enumerate(targets) if at > marks.get(t.approximate, -1) and not t.dangling)


def _pointee(target: Target) -> Referent:
    return target.text if target.phrase is None else target.phrase


class _Slot(NamedTuple):
    document: Document
    phrase: Phrase
    case: str
    protocol: Protocol

    def admit(self, argument: Referent) -> Referent | None:
        """The argument as it is compared (an exophor loses its number), or None if the protocol leaves it out."""
        if isinstance(argument, str):
            name = split_exophor(argument)[0]
            return name if name in self.protocol.exophors else None
        distance = self.phrase.sentence - self.document.phrases[argument].sentence
        if argument == self.phrase.index or distance < 0 or (distance and self.protocol.same_sentence):
            return None
        return argument

    def guess(self, targets: Targets) -> Referent | None:
        """Only the first target that the protocol has a place for is scored."""
        for target in targets:
            if target.approximate:
                continue
            if target.dangling:
                return None
            admitted = self.admit(_pointee(target))
            if admitted is not None:
                return admitted
            if target.phrase is not None and (target.phrase == self.phrase.index or not self.protocol.same_sentence):
                return None
        return None

    def answers(self, gold: Slots, entities: Entities) -> Mapping[Referent, str]:
        """Every right answer, with its kind. The ガ of a copula (判ガ) will do for ガ."""
        answers: dict[Referent, str] = {}
        for case in (self.case, "判ガ") if self.case == "ガ" else (self.case,):
            targets = sorted(required(gold.get((self.phrase.index, case), ())), key=lambda t: t.approximate)
            listed = [(_pointee(target), not target.approximate) for target in targets]
            for argument, exact in listed + [(other, True) for t in targets for other in entities.equivalents(t)]:
                if (admitted := self.admit(argument)) is not None:
                    answers.setdefault(admitted, self.kind(admitted, may_be_overt=exact and case == self.case))
        return answers

    def kind(self, argument: Referent, may_be_overt: bool = True) -> str:
        if isinstance(argument, str):
            return "exophora"
        other = self.document.phrases[argument]
        if other.head == self.phrase.index:
            last = other.morphemes[-1]
            overt = may_be_overt and last.subpos == "格助詞" and last.surface in _MARKERS.get(self.case, ())
            return "overt" if overt else "dep"
        return "dep" if self.phrase.head == argument else "zero_endophora"
