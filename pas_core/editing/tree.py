"""One sentence in a form that can be changed, read from its KNP lines and written back as lines.

What Tenioha does not understand on a line stays with that line's word, phrase or bunsetsu.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from pas_core.document import Document, Morpheme
from pas_core.knp.building import NewPhrase, sentence_lines
from pas_core.knp.morphemes import is_homograph
from pas_core.knp.reader import UNIT

_ENTITY = re.compile(r"<NE:([A-Z_]+):((?:\\>|[^>])+)>(<NE-OPTIONAL:[^>]*>)?")
_IN_ENTITY = re.compile(r"<NE:[A-Z_]+:(?:head|middle|tail|single)>")  # on a word's line, as WAC and KWJA write it


class NamedEntity(NamedTuple):
    start: int  # offsets in the document, like all others here
    end: int
    category: str
    note: str = ""  # the tag by which Kyoto's corpora say what else an OPTIONAL one may be


@dataclass(eq=False)
class Word:
    morpheme: Morpheme
    lines: list[str]  # its own, and those of its homographs


@dataclass(eq=False)
class Unit:
    """A base phrase."""

    words: list[Word]
    head: "Unit | None" = None
    dependency: str = "D"
    features: str = ""
    bunsetsu: str | None = None  # the features of the bunsetsu that it starts, if it starts one


@dataclass
class Tree:
    start: int
    header: str
    units: list[Unit] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)  # before the header
    remarks: list[str] = field(default_factory=list)  # after it
    entities: list[NamedEntity] = field(default_factory=list)
    marks_words: bool = False  # its words say which entity they are in
    # A few bunsetsu do not depend as their last phrase does. They stay so until that phrase's dependency changes.
    oddities: dict[tuple[Unit, str], str] = field(default_factory=dict)

    def spans(self) -> Iterator[tuple[int, int, Unit, Word]]:
        at = self.start
        for unit in self.units:
            for word in unit.words:
                yield at, (at := at + len(word.morpheme.surface)), unit, word

    def find(self, at: int) -> tuple[int, int, Unit, Word]:
        """The span of the word that holds this offset."""
        return next(span for span in self.spans() if span[0] <= at < span[1])

    @property
    def surface(self) -> str:
        return "".join(word.morpheme.surface for unit in self.units for word in unit.words)

    def lines(self) -> list[str]:
        tags = dict.fromkeys(self.units, "")
        for start, end, category, note in sorted(self.entities):
            name = self.surface[start - self.start : end - self.start].replace(">", r"\>")
            tags[self.find(end - 1)[2]] += f"<NE:{category}:{name}>{note}"
        places = {word: self._place_in_entity(start, end) for start, end, _, word in self.spans()}
        lines = [*self.comments, self.header, *self.remarks]
        for unit, (star, plus) in zip(self.units, self.dependencies(), strict=True):
            if star:
                lines.append(f"{self.oddities.get((unit, star), star)} {unit.bunsetsu or ''}".rstrip(" "))
            lines.append(f"{plus} {unit.features}{tags[unit]}".rstrip(" "))
            for word in unit.words:
                own, *homographs = word.lines
                lines += [own + " " * bool(places[word] and not own.endswith(">")) + places[word], *homographs]
        return [*lines, "EOS"]

    def dependencies(self) -> list[tuple[str, str]]:
        """How each unit's `*` line, if it has one, and its `+` line begin."""
        numbers = {None: -1} | {unit: at for at, unit in enumerate(self.units)}
        phrases = [NewPhrase(u.bunsetsu is not None, numbers[u.head], u.dependency, []) for u in self.units]
        lines = sentence_lines("#", phrases)
        return [(before * (before[0] == "*"), line) for before, line in pairwise(lines) if line[0] == "+"]

    def _place_in_entity(self, start: int, end: int) -> str:
        for entity in self.entities if self.marks_words else ():
            if entity.start <= start and end <= entity.end:
                place = (("middle", "tail"), ("head", "single"))[start == entity.start][end == entity.end]
                return f"<NE:{entity.category}:{place}>"
        return ""


def phrase_starts(document: Document) -> list[int]:
    """Each phrase's offset, and then the length of the document."""
    return list(accumulate((len(phrase.surface) for phrase in document.phrases), initial=0))


def sentence_at(document: Document, offset: int) -> int:
    """The index of the sentence that holds this character, or of the last that has any if the offset is beyond it."""
    return document.phrases[bisect_right(phrase_starts(document)[:-1], offset) - 1].sentence


def line_range(document: Document, index: int) -> range:
    """A sentence's lines, from any comment before its header to its EOS."""

    def end(sentence: int) -> int:
        lines = range(document.sentences[sentence].line, len(document.lines))
        return next(at + 1 for at in lines if document.lines[at].rstrip() == "EOS")

    return range(end(index - 1) if index else 0, end(index))


def read_trees(document: Document, indexes: Iterable[int] | None = None) -> list[Tree]:
    """Of these sentences, or of all."""
    starts, sentences = phrase_starts(document), document.sentences
    wanted = range(len(sentences)) if indexes is None else indexes
    return [_tree(document, index, starts[sentences[index].phrases.start]) for index in wanted]


def _tree(document: Document, index: int, start: int) -> Tree:
    sentence, extent = document.sentences[index], line_range(document, index)
    phrases, lines = [document.phrases[at] for at in sentence.phrases], document.lines
    tree = Tree(start, lines[sentence.line])
    tree.comments = lines[extent.start : sentence.line]
    starting = {phrase.line: phrase for phrase in phrases}
    stars: list[str] = []
    star = None
    for at in range(sentence.line + 1, extent.stop - 1):
        line, found = lines[at], UNIT.match(lines[at])
        if found and found[1] == "*":
            star = found
        if found and (phrase := starting.get(at)):
            tree.units.append(Unit([], None, phrase.dependency, line[found.end() :].lstrip() * (found[1] == "+")))
            tree.units[-1].bunsetsu = star and star.string[star.end() :].lstrip()
            stars.append(f"* {star[2]}{star[3]}" if star else "")
            star, morphemes = None, iter(phrase.morphemes)
        elif not found and not tree.units:
            tree.remarks.append(line)
        elif not found and is_homograph(line):
            tree.units[-1].words[-1].lines.append(line) if tree.units[-1].words else tree.remarks.append(line)
        elif not found:
            plain = _IN_ENTITY.sub("", line)
            tree.marks_words |= plain != line
            tree.units[-1].words.append(Word(next(morphemes), [line if plain == line else plain.rstrip(" ")]))
    for unit, phrase in zip(tree.units, phrases, strict=True):
        unit.head = tree.units[phrase.head - sentence.phrases.start] if phrase.head >= 0 else None
        unit.features = _without_entities(tree, unit)
    derived = zip(tree.units, tree.dependencies(), stars, strict=True)
    tree.oddities = {(unit, ours): theirs for unit, (ours, _), theirs in derived if theirs and theirs != ours}
    return tree


def _without_entities(tree: Tree, unit: Unit) -> str:
    """A tag names its entity by its text, which ends in the tag's phrase. One that does not is left as it is."""

    def take(tag: re.Match[str]) -> str:
        name, spans = tag[2].replace(r"\>", ">"), list(tree.spans())
        for end in reversed([end for _, end, own, _ in spans if own is unit]):
            entity = NamedEntity(end - len(name), end, tag[1], tag[3] or "")
            fits = tree.surface[: end - tree.start].endswith(name) and any(span[0] == entity.start for span in spans)
            if fits and entity not in tree.entities:
                tree.entities.append(entity)
                return ""
        return tag[0]

    return _ENTITY.sub(take, unit.features)
