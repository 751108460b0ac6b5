"""Splitting and joining. Both set the level of the boundary between two characters."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate

from pas_core.document import Document, Morpheme
from pas_core.editing.tree import Tree, Unit
from pas_core.editing.words import new_word
from pas_core.errors import InputError
from pas_core.knp.headers import joined_header, split_header
from pas_core.knp.ids import stem
from pas_core.text.letters import letters

_CONTENT = {"名詞", "動詞", "形容詞", "副詞", "連体詞", "指示詞", "接続詞", "感動詞", "未定義語"}
_LIGHT = {"形式名詞", "副詞的名詞", "する", "できる", "出来る"}


class Level(IntEnum):
    """Each is also a boundary of every level below it."""

    NONE = 0
    MORPHEME = 1
    PHRASE = 2
    BUNSETSU = 3
    SENTENCE = 4


def head_word(morphemes: Sequence[Morpheme]) -> int:
    """The place of the word that a phrase is about. When the phrase is split, its relations go with this word."""

    def weight(at: int) -> tuple[bool, bool, int]:
        word = morphemes[at]
        is_content = word.pos in _CONTENT
        return is_content, is_content and not _LIGHT & {word.subpos, word.lemma}, at if is_content else -at

    return max(range(len(morphemes)), key=weight)


def level_at(tree: Tree, at: int) -> Level:
    """Of the boundary before this offset."""
    start, _, unit, word = tree.find(at)
    if at == tree.start:
        return Level.SENTENCE
    if at > start or word is not unit.words[0]:
        return Level.NONE if at > start else Level.MORPHEME
    return Level.PHRASE if unit.bunsetsu is None else Level.BUNSETSU


def anchor(tree: Tree, unit: Unit) -> int:
    """The offset of the last character of the unit's head word."""
    word = unit.words[head_word([each.morpheme for each in unit.words])]
    return next(end - 1 for _, end, _, own in tree.spans() if own is word)


def set_level(document: Document, trees: list[Tree], at: int, level: Level) -> list[Tree]:
    """`trees` are the sentence that holds the offset and, if the offset starts it, the sentence before it."""
    if level == level_at(trees[-1], at):
        return trees
    tree = _joined(*trees) if len(trees) > 1 else trees[0]
    old, origin = level_at(tree, at), anchor(tree, tree.find(at)[2])
    if old < Level.MORPHEME <= level:
        _split_word(tree, at)
    if old < Level.PHRASE <= level:
        _split_unit(tree, at, origin)
    if level >= Level.PHRASE:
        unit = tree.find(at)[2]
        unit.bunsetsu = None if level == Level.PHRASE else unit.bunsetsu or ""
    if level < Level.PHRASE <= old:
        _join_units(tree, at)
    if level < Level.MORPHEME <= old:
        _join_words(tree, at)
    return _split_tree(tree, at, _unused_id(document)) if level == Level.SENTENCE else [tree]


def _split_word(tree: Tree, at: int) -> None:
    start, _, unit, word = tree.find(at)
    surface, place = word.morpheme.surface, unit.words.index(word)
    if at - start not in accumulate(map(len, letters(surface))):
        raise InputError("a word cannot end inside a letter")
    unit.words[place : place + 1] = [new_word(part, word) for part in (surface[: at - start], surface[at - start :])]


def _join_words(tree: Tree, at: int) -> None:
    (start, _, unit, first), (_, end, _, second) = tree.find(at - 1), tree.find(at)
    surfaces = first.morpheme.surface, second.morpheme.surface
    if surfaces[0].isspace() != surfaces[1].isspace():
        raise InputError("a space cannot be part of a word")
    place = unit.words.index(first)
    like = (first, second)[head_word([first.morpheme, second.morpheme])]
    unit.words[place : place + 2] = [new_word("".join(surfaces), like)]
    touching = [entity for entity in tree.entities if at in entity[:2]]
    if touching:  # an entity is made of whole words, so it takes in the new one
        tree.entities = [entity for entity in tree.entities if entity not in touching]
        starts, ends, *_ = zip(*touching, strict=True)
        tree.entities.append(touching[0]._replace(start=min(start, *starts), end=max(end, *ends)))


def _split_unit(tree: Tree, at: int, origin: int) -> None:
    """The first part depends on the second. The part that holds `origin` keeps the features and the dependents."""
    _, _, unit, word = tree.find(at)
    place = unit.words.index(word)
    first = Unit(unit.words[:place], unit, bunsetsu=unit.bunsetsu)
    unit.words, unit.bunsetsu = unit.words[place:], None
    if origin < at:
        first.features, unit.features = unit.features, ""
        for dependent in tree.units[: tree.units.index(unit)]:
            dependent.head = first if dependent.head is unit else dependent.head
    tree.units.insert(tree.units.index(unit), first)


def _join_units(tree: Tree, at: int) -> None:
    """The joined phrase depends as the second did. Its features are those of the part with its head word."""
    first, second = tree.find(at - 1)[2], tree.find(at)[2]
    second.words, second.bunsetsu = first.words + second.words, first.bunsetsu
    tree.units.remove(first)
    if anchor(tree, second) < at:
        second.features = first.features
    for unit in tree.units:
        unit.head = second if unit.head is first else unit.head
    _mend(tree)


def _joined(first: Tree, second: Tree) -> Tree:
    second.units[0].bunsetsu = second.units[0].bunsetsu or ""
    for unit in first.units:
        unit.head = unit.head or second.units[-1]
    return Tree(
        first.start,
        joined_header(first.header, second.header),
        first.units + second.units,
        first.comments + second.comments,
        first.remarks + second.remarks,
        first.entities + second.entities,
        first.marks_words or second.marks_words,
    )


def _split_tree(tree: Tree, at: int, sid: str) -> list[Tree]:
    if any(entity.start < at < entity.end for entity in tree.entities):
        raise InputError("a sentence cannot end inside a named entity; remove the entity first")
    place = tree.units.index(tree.find(at)[2])
    tree.header, header = split_header(tree.header, at - tree.start, sid)
    second = Tree(at, header, tree.units[place:], marks_words=tree.marks_words)
    second.entities = [entity for entity in tree.entities if entity.start >= at]
    tree.units, tree.entities = tree.units[:place], [entity for entity in tree.entities if entity.start < at]
    return [_mend(tree), _mend(second)]


def _mend(tree: Tree) -> Tree:
    """The last phrase becomes the root, and takes each phrase whose head is not a later one of this sentence."""
    *others, root = tree.units
    later = {root}
    for unit in reversed(others):
        if unit.head not in later:
            unit.head, unit.dependency = root, "D"
        later.add(unit)
    root.head, root.dependency = None, "D"
    return tree


def _unused_id(document: Document) -> str:
    """One of the same shape as the others, so that every reader puts the sentence in the same document."""
    ids = [sentence.sid for sentence in document.sentences]
    prefix = f"{document.name}-" if stem(ids[0]) else ""
    numbers = [found[0] for sid in ids if (found := re.match(r"[0-9]+", sid.removeprefix(prefix)))] or ["0"]
    return f"{prefix}{max(map(int, numbers)) + 1:0{min(map(len, numbers))}}"
