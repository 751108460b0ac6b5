"""The checks. Each is narrower than the guideline's wording where people's own corpora show that it has exceptions."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from pas_core.document import Document, Phrase
from pas_core.entities import Entities, Referent, referent
from pas_core.guideline import syntax
from pas_core.guideline.wording import RULES
from pas_core.relations import (
    AMBIGUOUS,
    AND,
    AUTHOR,
    CORE_CASES,
    EXOPHORS,
    OPTIONAL,
    READER,
    SOMEONE,
    Layer,
    layer_of,
    split_exophor,
)
from pas_core.slots import Slots, Target, Targets

_PERSONS = {AUTHOR, READER, SOMEONE}


class Breach(NamedTuple):
    rule: str  # a key of RULES
    section: str
    target: int | None  # position in the slot of the target at fault, or None when one is missing
    fix: Targets | None  # the whole slot as it should be, where that is obvious


class Guideline:
    """Checks of one state of a document's slots. It keeps indexes, so make a new one after a change."""

    def __init__(self, document: Document, slots: Slots) -> None:
        self._document = document
        self._phrases = document.phrases
        self._slots = slots

    def check(self, phrase: int, relation: str) -> list[Breach]:
        """What is wrong with one slot. An unjudged slot breaks no rule, and is no evidence against another."""
        slot = self._slots.get((phrase, relation))
        if slot is None:
            return []
        source = self._phrases[phrase]
        return [
            *_exophors(slot),
            *_repeats(slot),
            *self._modes(source, relation, slot),
            *self._links(source, relation, slot),
            *self._particles(source, relation, slot),
            *(self._core_case(source, relation, slot) if relation in CORE_CASES else ()),
        ]

    def _modes(self, source: Phrase, relation: str, slot: Targets) -> Iterator[Breach]:
        coreference = _is_coreference(relation)
        referents = {referent(target) for target in slot}
        for at, target in enumerate(slot):
            if target.is_optional_mark:
                if at == 0 and not any(other.mode == AMBIGUOUS for other in slot[1:2]):
                    others = _tidy(other for other in slot if not other.is_optional_mark)
                    yield _breach("misplaced-optional", at, others and (*others, Target(None, OPTIONAL, AMBIGUOUS)))
                elif at > 0 and target.mode != AMBIGUOUS:
                    yield _breach("misplaced-optional", at, _with_mode(slot, at, AMBIGUOUS))
            elif at == 0:
                # In Kyoto's corpora, a mode also joins one kind of coreference to another on the same phrase.
                if target.mode and not (coreference and len(self._coreferences(source)) > 1):
                    yield _breach("leading-mode", at, _with_mode(slot, at, ""))
            elif not target.mode:
                # A file spells ガ and ガ≒ as two types, and each may start without a mode.
                if any(other.approximate == target.approximate for other in slot[:at]):
                    yield _breach("missing-mode", at, _with_mode(slot, at, AMBIGUOUS if referents <= _PERSONS else AND))
            elif not coreference and referents <= _PERSONS and target.mode != AMBIGUOUS:
                together = target.mode == AND and SOMEONE not in referents
                if not together:
                    yield _breach("person-mode", at, _with_mode(slot, at, AMBIGUOUS))

    def _links(self, source: Phrase, relation: str, slot: Targets) -> Iterator[Breach]:
        coreference = _is_coreference(relation)
        for at, target in enumerate(slot):
            if target.dangling:
                yield _breach("dangling-link", at, _without(slot, at) or None)
            if target.phrase is None:
                continue
            phrase = self._phrases[target.phrase]
            if not set(target.text) & set(phrase.surface + phrase.target_string):
                yield _breach("foreign-string", at, _with(slot, at, target._replace(text=phrase.target_string)))
            if phrase is source:
                # A noun whose verb is left out stands in for the verb, and so is its own argument.
                if coreference or (syntax.is_predicate(source) and target.text == source.target_string):
                    yield _breach("self-link", at, _without(slot, at) or (() if coreference else None))
            elif phrase.sentence > source.sentence:
                nearest = None if coreference else self._nearest(phrase, source, relation)
                yield _breach("later-sentence", at, _relinked(slot, at, nearest) if nearest else None)
            elif coreference:
                same = relation == "=" and not target.approximate
                if same and phrase.index > source.index and not syntax.is_reflexive(source):
                    yield _breach("forward-coreference", at, None)
            elif phrase.sentence < source.sentence and not target.approximate:
                nearest = self._nearest(phrase, source, relation)
                if nearest and nearest.sentence > phrase.sentence:
                    yield _breach("not-nearest", at, _relinked(slot, at, nearest))

    def _particles(self, source: Phrase, relation: str, slot: Targets) -> Iterator[Breach]:
        """Targets that depend on the source, with a particle that names another case."""
        for at, phrase in self._linked(slot):
            case = syntax.overt_case(phrase) if phrase.head == source.index else None
            if relation == "時間" and case in ("カラ", "マデ", "ヨリ"):
                yield _breach("time-limit", at, _without(slot, at))
            clash = relation in CORE_CASES and case in CORE_CASES and case != relation.removesuffix("２")
            if clash and syntax.is_predicate(source):
                yield _breach("wrong-case", at, _without(slot, at))

    def _core_case(self, source: Phrase, case: str, slot: Targets) -> Iterator[Breach]:
        if syntax.is_function_word(self._document, source) and not self._is_read_as_verb(source):
            if slot:
                yield _breach("function-word", 0, ())
            return
        if case == "ガ２" and slot and self._slots.get((source.index, "ガ")) == ():
            yield _breach("ga2-without-ga", 0, None)
        if case == "ガ" and slot and syntax.is_request(source) and all(t.text in (AUTHOR, SOMEONE) for t in slot):
            yield _breach("request-subject", 0, (Target(None, READER),))
        if syntax.is_predicate(source):
            yield from self._shared(source, case, slot)
            yield from self._left_out(source, case, slot)

    def _is_read_as_verb(self, source: Phrase) -> bool:
        """Whoever gives おいて a subject or an object means 置いて. A slip on the particle fills only ニ."""
        return syntax.may_be_literal(source) and bool({"ガ", "ヲ"} & self._filled[source.index].keys())

    def _shared(self, source: Phrase, case: str, slot: Targets) -> Iterator[Breach]:
        others = [self._slots.get((source.index, other), ()) for other in CORE_CASES if other != case]
        taken = {target.phrase for other in others for target in _certain(other)}
        for at, phrase in self._linked(slot):
            if phrase.index in taken and slot[at] in _certain(slot):
                yield _breach("two-cases", at, None)

    def _left_out(self, source: Phrase, case: str, slot: Targets) -> Iterator[Breach]:
        used = {target.phrase for other in self._filled[source.index].values() for target in other}
        for at, phrase in self._linked(slot):
            for other in self._dependents[phrase.index] if phrase.head == source.index else ():
                if other.index not in used and (mode := syntax.conjunction(other)):
                    yield _breach("missing-conjunct", at, (*slot, Target(other.index, other.target_string, mode)))
        # に also marks times and adverbs, and a second が may be waiting for ガ２.
        if case == "ヲ" or (case == "ガ" and (not slot or (source.index, "ガ２") in self._slots)):
            for phrase in self._dependents[source.index]:
                if phrase.dependency == "D" and syntax.overt_case(phrase) == case and phrase.index not in used:
                    # One guess at an omitted argument gives way to the overt one. Any more is the annotator's call.
                    obvious = len(slot) < 2 and all(p.head != source.index for _, p in self._linked(slot))
                    fix = (Target(phrase.index, phrase.target_string),) if obvious else None
                    yield _breach("missing-argument", None, fix)

    def _linked(self, slot: Targets) -> list[tuple[int, Phrase]]:
        return [(at, self._phrases[target.phrase]) for at, target in enumerate(slot) if target.phrase is not None]

    def _coreferences(self, source: Phrase) -> list[str]:
        return [relation for relation in self._filled[source.index] if _is_coreference(relation)]

    def _nearest(self, phrase: Phrase, source: Phrase, relation: str) -> Phrase | None:
        """The last mention of the phrase's entity before the source, unless that one fills another of its slots."""
        mentions = self._mentions.get(phrase.index, [])
        before = bisect_left(mentions, source.index)
        taken = {t.phrase for other, slot in self._filled[source.index].items() if other != relation for t in slot}
        return self._phrases[mentions[before - 1]] if before and mentions[before - 1] not in taken else None

    @cached_property
    def _mentions(self) -> dict[int, list[int]]:
        """For each phrase, the mentions of its entity that an omitted argument would be read as.

        People pass over a gloss, a part of a compound and the Y of "X is Y", however near they are.
        """
        identities = {key: slot for key, slot in self._slots.items() if key[1] == "="}
        found: dict[int, list[int]] = {}
        for entity in Entities(identities).all():
            salient = sorted(index for index in entity.mentions if syntax.is_salient(self._phrases[index]))
            found.update(dict.fromkeys(entity.mentions, salient))
        return found

    @cached_property
    def _dependents(self) -> defaultdict[int, list[Phrase]]:
        found = defaultdict(list)
        for phrase in self._phrases:
            found[phrase.head].append(phrase)
        return found

    @cached_property
    def _filled(self) -> defaultdict[int, dict[str, Targets]]:
        found: defaultdict[int, dict[str, Targets]] = defaultdict(dict)
        for (phrase, relation), slot in self._slots.items():
            if slot:
                found[phrase][relation] = slot
        return found


def _repeats(slot: Targets) -> Iterator[Breach]:
    seen: set[tuple[Referent, str]] = set()
    for at, target in enumerate(slot):
        # Edited strings can pick two different parts of one phrase.
        key = referent(target), "" if target.phrase is None else target.text
        if key in seen:
            yield _breach("repeated-target", at, _without(slot, at))
        seen.add(key)


def _exophors(slot: Targets) -> Iterator[Breach]:
    for at, target in enumerate(slot):
        if target.is_exophor and split_exophor(target.text)[0] not in EXOPHORS:
            text = "".join(unicodedata.normalize("NFKC", target.text).split())
            if split_exophor(text)[0] in EXOPHORS:
                yield _breach("misspelt-exophor", at, _with(slot, at, target._replace(text=text)))


def _is_coreference(relation: str) -> bool:
    return layer_of(relation) is Layer.COREFERENCE


def _certain(slot: Targets) -> list[Target]:
    """The targets that are neither one of several readings nor only like the real argument."""
    return [] if any(t.mode == AMBIGUOUS for t in slot) else [t for t in slot if not t.approximate]


def _breach(rule: str, at: int | None, fix: Targets | None) -> Breach:
    return Breach(rule, RULES[rule].section, at, fix)


def _tidy(targets: Iterable[Target]) -> Targets:
    """What is left of a slot, without a なし or a mode that has lost the target before it."""
    kept: list[Target] = []
    for target in targets:
        if kept or not target.is_optional_mark:
            kept.append(target if kept else target._replace(mode=""))
    return tuple(kept)


def _with(slot: Targets, at: int, target: Target) -> Targets:
    return (*slot[:at], target, *slot[at + 1 :])


def _with_mode(slot: Targets, at: int, mode: str) -> Targets:
    return _with(slot, at, slot[at]._replace(mode=mode))


def _without(slot: Targets, at: int) -> Targets:
    return _tidy(slot[:at] + slot[at + 1 :])


def _relinked(slot: Targets, at: int, phrase: Phrase) -> Targets:
    if any(target.phrase == phrase.index for target in _without(slot, at)):
        return _without(slot, at)
    return _with(slot, at, slot[at]._replace(phrase=phrase.index, text=phrase.target_string))
