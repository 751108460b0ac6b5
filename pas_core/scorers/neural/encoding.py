"""What the head knows of a document, and the bytes that it is cached as."""

from typing import NamedTuple
from zlib import crc32

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors.numpy import load, save

from pas_core.document import Document, Phrase

VERSION = 2  # part of the encoding key: raise it with any change to what is computed here

# Features are hashed, so that there is no vocabulary and a retrain can learn words that the starter never saw.
# Words have buckets of their own, where they cannot collide with the few grammatical features that matter most.
_GRAMMAR_BUCKETS, _WORD_BUCKETS = 8192, 12288
BUCKETS = _GRAMMAR_BUCKETS + _WORD_BUCKETS
WORD_FIELDS, GRAMMAR_FIELDS, FUNCTION_WORDS = 3, 7, 6

SENTENCE, BUNSETSU, HEAD, DEPENDENCY, CONJUNCT = range(5)  # the columns of `Encoding.syntax`
DEPENDENCIES = "DPIA"


class Encoding(NamedTuple):
    syntax: NDArray[np.int32]  # [phrases, 5]
    features: NDArray[np.int16]  # [phrases, word fields + grammar fields + function words]; 0 is none
    vectors: NDArray[np.float16]  # [phrases, width], from the encoder
    strings: list[str]  # what a link to each phrase writes as its target

    def to_bytes(self) -> bytes:
        strings = np.frombuffer(orjson.dumps(self.strings), np.uint8)
        return save({"syntax": self.syntax, "features": self.features, "vectors": self.vectors, "strings": strings})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Encoding":
        arrays = load(bytes(data))
        return cls(arrays["syntax"], arrays["features"], arrays["vectors"], orjson.loads(arrays["strings"].tobytes()))


def describe(document: Document) -> Encoding:
    """An encoding that has no vectors yet."""
    phrases = document.phrases
    # Sentences without phrases are not counted, so that they do not add to distances.
    sentences = {sentence: at for at, sentence in enumerate(dict.fromkeys(p.sentence for p in phrases))}
    conjuncts = list(range(len(phrases)))  # the last phrase of the coordination that each is part of
    for phrase in reversed(phrases):
        if phrase.dependency != "D" and phrase.head > phrase.index:
            conjuncts[phrase.index] = conjuncts[phrase.head]
    syntax = [
        (sentences[p.sentence], p.bunsetsu, p.head, DEPENDENCIES.index(p.dependency), conjuncts[p.index])
        for p in phrases
    ]
    features = [_features(phrase, phrases, sentences[phrase.sentence]) for phrase in phrases]
    return Encoding(
        np.array(syntax, np.int32).reshape(-1, 5),
        np.array(features, np.int16).reshape(-1, WORD_FIELDS + GRAMMAR_FIELDS + FUNCTION_WORDS),
        np.zeros((len(phrases), 0), np.float16),
        [phrase.target_string for phrase in phrases],
    )


def function_word(pos: str, lemma: str) -> int:
    """The feature that stands for it."""
    return _grammar_bucket(f"{pos} {lemma}")


def _grammar_bucket(value: str) -> int:
    return 1 + crc32(value.encode()) % (_GRAMMAR_BUCKETS - 1)


def _features(phrase: Phrase, phrases: list[Phrase], sentence: int) -> list[int]:
    content, tail = phrase.content, phrase.morphemes[phrase.content_end :]
    word = next((m for m in reversed(content) if m.pos != "接尾辞"), content[-1])
    ending = next((m for m in reversed(phrase.morphemes) if m.pos != "特殊"), content[-1])
    inflected = next((m for m in reversed(phrase.morphemes) if m.form != "*"), ending)
    head = phrases[phrase.head] if phrase.head >= 0 else None
    place = "root" if head is None else "inner" if head.bunsetsu == phrase.bunsetsu else "last"
    words = [word.lemma, content[-1].lemma, content[-1].lemma[-1:] + "$"]
    grammar = [
        f"{word.pos} {word.subpos} {word.conjugation}",
        f"{content[-1].subpos} {content[-1].form} {content[0].pos == '接頭辞' and content[0].lemma}",
        f"{ending.subpos} {ending.lemma if tail else ending.pos}",
        " ".join([m.lemma for m in tail if m.pos in ("助詞", "判定詞")]),
        f"{inflected.form} {inflected is ending}",
        f"{phrase.dependency} {place} {phrase.morphemes[-1].subpos == '読点'} {phrase.morphemes[0].subpos == '括弧始'}",
        str(min(sentence, 2)),
    ]
    return [
        *[_GRAMMAR_BUCKETS + crc32(value.encode()) % _WORD_BUCKETS for value in words],
        *[_grammar_bucket(f"{field} {value}") for field, value in enumerate(grammar)],
        *[function_word(m.pos, m.lemma) for m in tail[:FUNCTION_WORDS]],
        *[0] * (FUNCTION_WORDS - len(tail)),
    ]
