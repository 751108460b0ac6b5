"""Compares an analysis of plain text with gold, by the characters that each unit spans."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate, groupby, pairwise

from pas_core.document import Document
from pas_core.metrics import Score
from pas_core.slots import Slots, Target

Span = tuple[int, int]  # the offsets of the first and the last character in the plain text
_LIFTED = re.compile(r" 括弧始:(\S+) 括弧終:(\S+) 括弧位置:(\d+)")


def plain_text(gold: Document) -> tuple[str, list[int]]:
    """The text with its parentheses back and no line breaks, and where each character of `gold.surface` is in it."""
    sentences: list[list[tuple[str, int | None]]] = []
    count = 0
    for sentence in gold.sentences:
        surface = "".join(gold.phrases[at].surface for at in sentence.phrases)
        characters: list[tuple[str, int | None]] = [(character, at) for at, character in enumerate(surface, count)]
        count += len(surface)
        if sentences and (lifted := _LIFTED.search(gold.lines[sentence.line])):
            at = int(lifted[3])
            sentences[-1][at:at] = [(lifted[1], None), *characters, (lifted[2], None)]
        else:
            sentences.append(characters)
    whole = [character for sentence in sentences for character in sentence]
    offsets = {at: offset for offset, (_, at) in enumerate(whole)}
    return "".join(character for character, _ in whole), [offsets[at] for at in range(count)]


class Spanned:
    """A document whose units are named by their spans."""

    def __init__(self, document: Document, offsets: Sequence[int]) -> None:
        self.document = document
        phrases = document.phrases

        def spans(lengths: list[int]) -> list[Span]:
            return [(offsets[start], offsets[stop - 1]) for start, stop in pairwise(accumulate(lengths, initial=0))]

        def groups(keys: list[Hashable]) -> list[Span]:
            runs = groupby(phrases, lambda phrase: keys[phrase.index])
            return spans([sum(len(phrase.surface) for phrase in run) for _, run in runs])

        morphemes = [morpheme for phrase in phrases for morpheme in phrase.morphemes]
        words = spans([len(morpheme.surface) for morpheme in morphemes])
        self.phrases = spans([len(phrase.surface) for phrase in phrases])
        arcs = [(self.phrases[p.index], self.phrases[p.head], p.dependency) for p in phrases if p.head >= 0]
        self.units: dict[str, set[Hashable]] = {
            "Sentences": {*groups([phrase.sentence for phrase in phrases])},
            "Morphemes": {*words},
            "Morphemes with part of speech": {(at, m.pos, m.subpos) for at, m in zip(words, morphemes, strict=True)},
            "Morphemes with lemma": {(at, m.lemma) for at, m in zip(words, morphemes, strict=True)},
            "Bunsetsu": {*groups([(phrase.sentence, phrase.bunsetsu) for phrase in phrases])},
            "Base phrases": {*self.phrases},
            "Dependencies between base phrases": {arc[:2] for arc in arcs},
            "Dependencies with type": {*arcs},
        }


def unit_f1(pairs: Sequence[tuple[Spanned, Spanned]]) -> dict[str, float]:
    """A dependency is right if both of its phrases are. The roots, which would be easy, are not counted."""
    both, seen = Counter[str](), Counter[str]()
    for gold, guess in pairs:
        for name, units in gold.units.items():
            both[name] += len(units & guess.units[name])
            seen[name] += len(units) + len(guess.units[name])
    return {name: 200 * both[name] / max(1, seen[name]) for name in seen}


def argument_score(gold: Spanned, guess: Spanned) -> Score:
    """An argument is right only if the predicate and the target have exactly the spans of gold phrases."""
    places = {span: at for at, span in enumerate(gold.phrases)}
    twins = [places.get(span) for span in guess.phrases]

    def moved(target: Target) -> Target:
        if target.phrase is None:
            return target
        twin = twins[target.phrase]
        return target._replace(phrase=twin, dangling="no such phrase" if twin is None else "")

    slots: Slots = {
        (twin, relation): tuple(map(moved, targets))
        for (phrase, relation), targets in guess.document.slots.items()
        if (twin := twins[phrase]) is not None
    }
    score = Score().add(gold.document, gold.document.slots, slots)
    # Counted in the analysis itself, so that a guess on a phrase that gold lacks is an error too.
    score.predicted = Score().add(guess.document, {}, guess.document.slots).predicted
    return score
