"""An edit, and the document that it gives."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from pas_core.corpus.meaning import tagged_slots
from pas_core.document import Document
from pas_core.editing.boundaries import Level, set_level
from pas_core.editing.carrying import Keep, Renumbering
from pas_core.editing.tree import NamedEntity, Tree, line_range, phrase_starts, read_trees, sentence_at
from pas_core.editing.words import changed_word
from pas_core.errors import InputError
from pas_core.knp.headers import Syntax, with_syntax
from pas_core.knp.marks import read_mark
from pas_core.knp.reader import KnpError, read_document
from pas_core.knp.writer import write_knp

DEPENDENCIES = ("D", "P", "A", "I")
CATEGORIES = ("PERSON", "ORGANIZATION", "LOCATION", "ARTIFACT", "DATE", "TIME", "MONEY", "PERCENT", "OPTIONAL")
LEVELS = tuple(level.name.lower() for level in Level)

_DISCOURSE = re.compile(r"<談話関係:[^>]*>")  # KWJA's, which name phrases as SID/NUMBER/
_ADDRESS = re.compile(r"(?<=[:;])([^:;/]+)/(\d+)(?=/)")


class Kind(StrEnum):
    BOUNDARY = "boundary"  # before `at`; the value is one of LEVELS
    POS = "pos"  # of the word at `at`, like the next three
    CONJUGATION = "conjugation"
    LEMMA = "lemma"
    READING = "reading"
    ENTITY = "entity"  # over the words from `at` to `to`; the value is one of CATEGORIES, or empty for none
    HEAD = "head"  # the phrase at `at` depends on the one at `to`
    DEPENDENCY = "dependency"  # the value is one of DEPENDENCIES
    CHECKED = "checked"  # a person vouches for the whole document's syntax


class Edit(NamedTuple):
    kind: Kind
    at: int = 0
    to: int = 0
    value: str = ""


def edited(document: Document, edit: Edit, choices: Mapping[str, Keep] = {}) -> Document:
    """Sentences that the edit does not touch keep their lines, except for the numbers in their links."""
    lines = document.lines.copy()
    if edit.kind is Kind.CHECKED:
        for sentence in document.sentences:
            lines[sentence.line] = with_syntax(lines[sentence.line], Syntax.CHECKED)
        return replace(document, lines=lines)

    indexes = _sentences(document, edit)
    trees = _changed(document, read_trees(document, indexes), edit)
    start, end = line_range(document, indexes[0]).start, line_range(document, indexes[-1]).stop
    lines[start:end] = [line for tree in trees for line in tree.lines()]
    return _with_relations(document, _read(lines, document, trees, indexes[0]), choices)


def _sentences(document: Document, edit: Edit) -> range:
    starts = phrase_starts(document)
    if not 0 <= edit.at < starts[-1]:
        raise InputError(f"{document.name} has no character {edit.at}")
    index = sentence_at(document, edit.at)
    if edit.kind is not Kind.BOUNDARY or edit.at > starts[document.sentences[index].phrases.start]:
        return range(index, index + 1)
    if not index or not document.sentences[index - 1].phrases:
        raise InputError("there is nothing before this to join it to")
    return range(index - 1, index + 1)


def _changed(document: Document, trees: list[Tree], edit: Edit) -> list[Tree]:
    tree = trees[-1]
    start, end, unit, word = tree.find(edit.at)
    if edit.kind in (Kind.HEAD, Kind.ENTITY) and not 0 <= edit.to - tree.start < len(tree.surface):
        raise InputError(f"a {'dependency' if edit.kind is Kind.HEAD else 'named entity'} stays within its sentence")
    match edit.kind:
        case Kind.BOUNDARY:
            return set_level(document, trees, edit.at, Level(LEVELS.index(_one_of(LEVELS, edit.value))))
        case Kind.HEAD:
            head = tree.find(edit.to)[2]
            if head is unit or edit.to < edit.at:
                raise InputError("a phrase depends on a later one")
            unit.head = head
        case Kind.DEPENDENCY:
            if unit.head is None:
                raise InputError("the last phrase of a sentence depends on nothing")
            unit.dependency = _one_of(DEPENDENCIES, edit.value)
        case Kind.ENTITY:
            start, end = min(start, tree.find(edit.to)[0]), max(end, tree.find(edit.to)[1])
            tree.entities = [entity for entity in tree.entities if entity.end <= start or end <= entity.start]
            if edit.value:
                tree.entities.append(NamedEntity(start, end, _one_of(CATEGORIES, edit.value)))
        case _:
            unit.words[unit.words.index(word)] = changed_word(word, edit.kind.value, edit.value)
    return trees


def _one_of(allowed: tuple[str, ...], value: str) -> str:
    if value not in allowed:
        raise InputError(f"{value[:40]!r} is not one of {', '.join(allowed)}")
    return value


def _read(lines: list[str], old: Document, trees: list[Tree], first: int) -> Document:
    """KNP has no escapes, so a line could be read as something else than what was meant. That is refused."""
    try:
        new = read_document("\n".join(lines), old.name)
    except KnpError as error:
        raise InputError(f"KNP cannot hold this change: {str(error).partition(': ')[2]}") from error
    read = [
        [[m.surface for m in new.phrases[at].morphemes] for at in s.phrases]
        for s in new.sentences[first:][: len(trees)]
    ]
    meant = [[[word.morpheme.surface for word in unit.words] for unit in tree.units] for tree in trees]
    if read != meant or len(new.slots) > len(old.slots) or len(new.memos) > len(old.memos):
        raise InputError("KNP cannot hold this change: it would be read back as something else")
    return new


def _with_relations(old: Document, bare: Document, choices: Mapping[str, Keep]) -> Document:
    """The tags of `bare` still have the old numbers."""
    if [*map(old.address, range(len(old.phrases)))] == [*map(bare.address, range(len(bare.phrases)))]:
        return bare
    renumbering = Renumbering(old, bare)
    memos = dict.fromkeys(bare.memos, "") | renumbering.memos(old.memos)
    moved = {
        "{}/{}".format(*old.address(at)): "{}/{}".format(*bare.address(to)) for at, to in enumerate(renumbering.phrases)
    }
    for phrase in bare.phrases:
        bare.lines[phrase.line] = _DISCOURSE.sub(
            lambda tag: _ADDRESS.sub(lambda address: moved.get(address[0], address[0]), tag[0]), bare.lines[phrase.line]
        )
    # The arguments that `knp -tab` writes as features hold numbers too, so they become tags.
    overruled = {phrase.index for phrase in bare.phrases if "<" in bare.lines[phrase.line]}
    knp = write_knp(bare, renumbering.slots(tagged_slots(old), choices), read_mark(old), memos, overruled)
    return read_document(knp, old.name)
