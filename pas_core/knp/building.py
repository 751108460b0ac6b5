"""The lines of a sentence that has no KNP text yet."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class NewPhrase(NamedTuple):
    starts_bunsetsu: bool
    head: int  # in the sentence, or -1
    dependency: str
    lines: list[str]  # of its morphemes


def sentence_lines(header: str, phrases: Sequence[NewPhrase]) -> list[str]:
    """A bunsetsu depends as its last base phrase does."""
    bunsetsu = list(accumulate((phrase.starts_bunsetsu for phrase in phrases[1:]), initial=0))
    last = dict(zip(bunsetsu, phrases, strict=True))
    lines = [header]
    for number, phrase in zip(bunsetsu, phrases, strict=True):
        if end := last.pop(number, None):
            lines.append(f"* {bunsetsu[end.head] if end.head >= 0 else -1}{end.dependency}")
        lines += [f"+ {phrase.head}{phrase.dependency}", *phrase.lines]
    return [*lines, "EOS"]
