"""What a light system knows of a document: its words and phrases, with every string as a number."""

from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors.numpy import load, save

from pas_core.document import Document, Morpheme, Phrase
from pas_core.relations import AUTHOR, READER
from pas_core.scorers.light.lexicon import meaning_of

Array: TypeAlias = NDArray[Any]

ENCODING_KEY = "outline-1"  # raise the number with any change to what is computed here
CASES = ("ガ", "ヲ", "ニ")
MARKERS = ("が", "を", "に", "で", "と", "から", "より", "へ", "まで")  # the first three mark CASES
# The nouns that stand for the two exophors: the paper's examples, and their like.
PERSONS = {
    AUTHOR: ("私", "我々", "僕", "弊社", "わたし", "俺", "自分", "当社", "当店", "当院"),
    READER: ("あなた", "客", "君", "皆様", "貴方", "お客様", "皆さん", "みなさん", "みなさま"),
}

_PERSON_OF = {noun: person for person, nouns in PERSONS.items() for noun in nouns}
_VOICES = {"れる", "られる", "せる", "させる", "す", "できる", "出来る", "もらう", "いただく", "頂く", "くれる", "ある"}
_VOICES |= {"やすい", "にくい", "ほしい", "欲しい", "なる"}
_STYLES = {"お", "ご", "御", "ます", "くださる", "下さる", "なさる", "いたす", "致す", "申し上げる", "おる", "たい"}


class Atom(IntEnum):
    """The columns of `Outline.atoms`."""

    WORD = 0  # the last content word
    STEM = 1  # the last one that is no suffix
    FRAME = 2  # the word as a predicate, with its voice
    CHARACTER = 3  # the word's last one
    POS = 4
    KIND = 5  # verb, adjective, copula or noun
    PARTICLES = 6
    AUXILIARIES = 7
    VOICE = 8
    STYLE = 9  # honorifics and politeness
    ENDING = 10
    FORM = 11  # of the last word that inflects
    PUNCTUATION = 12
    PERSON = 13  # the exophor that it is a word for
    CATEGORY = 14
    VALENCY = 15


class Outline(NamedTuple):
    """One row for each phrase, except in `words`."""

    atoms: Array
    is_predicate: Array
    marker: Array  # the place in MARKERS of the case particle that it ends in, or -1
    sentence: Array
    word: Array  # the row in `words` of its last content word
    words: Array  # [morphemes, 3]: surface, part of speech and sentence
    head: Array  # this and the next two are all that comes from the dependencies
    is_coordinate: Array
    bunsetsu: Array
    strings: list[str]  # what a link to it writes as its target

    def to_bytes(self) -> bytes:
        arrays = {
            "atoms": self.atoms,
            "is_predicate": self.is_predicate,
            "marker": self.marker,
            "sentence": self.sentence,
            "word": self.word,
            "words": self.words,
            "head": self.head,
            "is_coordinate": self.is_coordinate,
            "bunsetsu": self.bunsetsu,
            "strings": np.frombuffer(orjson.dumps(self.strings), np.uint8),
        }
        return save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Outline":
        arrays = load(bytes(data))
        return cls(
            atoms=arrays["atoms"],
            is_predicate=arrays["is_predicate"],
            marker=arrays["marker"],
            sentence=arrays["sentence"],
            word=arrays["word"],
            words=arrays["words"],
            head=arrays["head"],
            is_coordinate=arrays["is_coordinate"],
            bunsetsu=arrays["bunsetsu"],
            strings=orjson.loads(arrays["strings"].tobytes()),
        )


def number_of(text: str) -> int:
    return crc32(text.encode())


def outline(document: Document) -> Outline:
    phrases = document.phrases
    atoms, places = [], []
    words: list[tuple[int, int, int]] = []
    for phrase in phrases:
        content, end = phrase.content, phrase.content_end
        atoms.append([number_of(atom) for atom in _atoms(phrase, content, phrase.morphemes[end:])])
        places.append(len(words) + end - 1)
        words += [(number_of(m.surface), number_of(_tag(m)), phrase.sentence) for m in phrase.morphemes]
    return Outline(
        np.array(atoms, np.uint32).reshape(-1, len(Atom)),
        np.array([p.is_verbal or any(m.subpos == "サ変名詞" for m in p.morphemes) for p in phrases], bool),
        np.array([_marker(phrase) for phrase in phrases], np.int8),
        np.array([phrase.sentence for phrase in phrases], np.int32),
        np.array(places, np.int32),
        np.array(words, np.uint32).reshape(-1, 3),
        np.array([phrase.head for phrase in phrases], np.int32),
        np.array([phrase.dependency != "D" for phrase in phrases], bool),
        np.array([phrase.bunsetsu for phrase in phrases], np.int32),
        [phrase.target_string for phrase in phrases],
    )


def _tag(morpheme: Morpheme) -> str:
    return f"{morpheme.pos} {morpheme.subpos} {morpheme.form}"


def _ending(phrase: Phrase) -> Morpheme:
    return next((m for m in reversed(phrase.morphemes) if m.pos != "特殊"), phrase.morphemes[-1])


def _marker(phrase: Phrase) -> int:
    ending = _ending(phrase)
    return MARKERS.index(ending.surface) if ending.subpos == "格助詞" and ending.surface in MARKERS else -1


def _atoms(phrase: Phrase, content: list[Morpheme], tail: list[Morpheme]) -> tuple[str, ...]:
    last, ending = content[-1], _ending(phrase)
    stem = next((m for m in reversed(content) if m.pos != "接尾辞"), last)
    word = last.subpos if last.subpos == "数詞" else last.lemma
    auxiliaries = [m.lemma for m in tail if m.pos not in ("助詞", "特殊")]
    voice = " ".join([lemma for lemma in auxiliaries if lemma in _VOICES])
    kind = next((m.pos for m in phrase.morphemes if m.pos in ("動詞", "形容詞", "判定詞")), str(phrase.is_verbal))
    return (
        word,
        stem.subpos if stem.subpos == "数詞" else stem.lemma,
        f"{word} {voice} {kind == '判定詞'}",
        word[-1:],
        f"{last.pos} {last.subpos}",
        kind,
        " ".join([m.lemma for m in tail if m.pos == "助詞"]),
        " ".join(auxiliaries),
        voice,
        " ".join([m.lemma for m in phrase.morphemes if m.lemma in _STYLES]),
        f"{ending.lemma if tail else ending.pos} {ending.form}",
        next((m.form for m in reversed(phrase.morphemes) if m.form != "*"), ""),
        phrase.morphemes[-1].subpos if phrase.morphemes[-1].pos == "特殊" else "",
        _PERSON_OF.get(stem.lemma, ""),
        *meaning_of(last.lemma),
    )
