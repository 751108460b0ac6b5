"""A parsed document. It keeps its KNP lines, so that a writer can change tags and leave all else as it was."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from pas_core.slots import Slots

_FUNCTION_POS = {"助詞", "助動詞", "判定詞", "特殊"}
_VERBAL_POS = {"動詞", "形容詞", "判定詞"}
_AUXILIARIES = {"動詞性接尾辞", "形容詞性述語接尾辞"}
_VERBAL_SUFFIXES = {*_AUXILIARIES, "形容詞性名詞接尾辞"}


class Morpheme(NamedTuple):
    surface: str
    reading: str
    lemma: str
    pos: str
    subpos: str
    conjugation: str
    form: str


def morpheme_to_object(morpheme: Morpheme) -> dict[str, str]:
    """Return `morpheme` as the JSON object of releases and the API."""
    return {
        "surface": morpheme.surface,
        "reading": morpheme.reading,
        "lemma": morpheme.lemma,
        "pos": morpheme.pos,
        "subpos": morpheme.subpos,
        "conjugation": morpheme.conjugation,
        "form": morpheme.form,
    }


def morpheme_from_object(data: dict[str, str]) -> Morpheme:
    return Morpheme(
        surface=data["surface"],
        reading=data["reading"],
        lemma=data["lemma"],
        pos=data["pos"],
        subpos=data["subpos"],
        conjugation=data["conjugation"],
        form=data["form"],
    )


@dataclass(slots=True)
class Phrase:
    """A base phrase."""

    index: int  # in the document
    sentence: int  # index of its sentence
    bunsetsu: int  # index of its bunsetsu in the sentence
    head: int  # index in the document of the phrase that it depends on, or -1
    dependency: str  # D, P, I or A
    line: int  # index of its `+` line in Document.lines, or of the `*` line when it has none
    morphemes: list[Morpheme] = field(default_factory=list)

    @property
    def surface(self) -> str:
        return "".join([morpheme.surface for morpheme in self.morphemes])

    @property
    def content(self) -> list[Morpheme]:
        """The morphemes from the first word to the last one before any particle, copula or light verb."""
        words: list[Morpheme] = []
        for morpheme in self.morphemes:
            if morpheme.pos in _FUNCTION_POS:
                if words:
                    break
            elif words and words[-1].pos != "接頭辞" and (morpheme.pos == "動詞" or morpheme.subpos in _AUXILIARIES):
                break
            else:
                words.append(morpheme)
        return words or self.morphemes[:1]

    @property
    def content_end(self) -> int:
        """How many morphemes come before the function words."""
        last = self.content[-1]
        return next(at for at, morpheme in enumerate(self.morphemes, 1) if morpheme is last)

    @property
    def target_string(self) -> str:
        """What a link to this phrase writes as its `target`, unless someone edits it."""
        return "".join([morpheme.surface for morpheme in self.content]).strip() or "␣"

    @property
    def lemma(self) -> str:
        *stem, last = self.content
        return "".join([morpheme.surface for morpheme in stem]) + last.lemma

    @property
    def is_verbal(self) -> bool:
        return any(m.pos in _VERBAL_POS or m.subpos in _VERBAL_SUFFIXES for m in self.morphemes)


class Sentence(NamedTuple):
    sid: str
    line: int  # index of its header in Document.lines
    phrases: range  # indexes in the document


@dataclass(slots=True)
class Document:
    name: str
    lines: list[str]
    sentences: list[Sentence]
    phrases: list[Phrase]
    slots: Slots  # what the `<rel>` tags say, whoever wrote them; a scorer must not read this
    memos: dict[int, str]  # the text of each phrase's `<memo>` tag

    @property
    def knp(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def surface(self) -> str:
        return "".join([morpheme.surface for phrase in self.phrases for morpheme in phrase.morphemes])

    @property
    def syntax_key(self) -> str:
        """A digest of all that a scorer may read. It does not change with the document's name or tags."""
        syntax = [(p.sentence, p.bunsetsu, p.head, p.dependency, *map(" ".join, p.morphemes)) for p in self.phrases]
        return hashlib.sha256(repr(syntax).encode()).hexdigest()

    def address(self, phrase: int) -> tuple[str, int]:
        """The sentence id and the number in that sentence by which KNP names a phrase."""
        sentence = self.sentences[self.phrases[phrase].sentence]
        return sentence.sid, phrase - sentence.phrases.start
