"""JUMAN's parts of speech and conjugations. A morpheme's line gives each a number, which is its place in its list."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import orjson

_TABLES = orjson.loads(Path(__file__).with_suffix(".json").read_bytes())
PARTS_OF_SPEECH: dict[str, list[str]] = _TABLES["parts_of_speech"]  # each with its subdivisions
CONJUGATIONS: dict[str, dict[str, str]] = _TABLES["conjugations"]  # each with the ending of each of its forms


class Tag(NamedTuple):
    """The last four fields of a `Morpheme`."""

    pos: str
    subpos: str = "*"
    conjugation: str = "*"
    form: str = "*"

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        """0 stands for `*`, and for a name that JUMAN does not have."""
        return (
            _number(self.pos, PARTS_OF_SPEECH),
            _number(self.subpos, PARTS_OF_SPEECH.get(self.pos, ())),
            _number(self.conjugation, CONJUGATIONS),
            _number(self.form, CONJUGATIONS.get(self.conjugation, ())),
        )

    def lemma(self, surface: str) -> str | None:
        """The dictionary form of a word with this tag, or None if the word cannot have it."""
        if self.conjugation == "*":
            return surface
        endings = CONJUGATIONS.get(self.conjugation, {})
        if self.form not in endings or not surface.endswith(endings[self.form]):
            return None
        return surface.removesuffix(endings[self.form]) + endings["基本形"]


def _number(name: str, names: Iterable[str]) -> int:
    return next((number for number, each in enumerate(names, 1) if each == name), 0)
