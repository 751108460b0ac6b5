"""A document that has its sentences and their headers, and still lacks its syntax."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pas_core import limits
from pas_core.errors import InputError
from pas_core.knp.headers import Piece, Syntax, with_layout, with_metadata, with_syntax
from pas_core.text.parentheses import lifted_pairs
from pas_core.text.sentences import split_sentences


class Unparsed(NamedTuple):
    """A sentence."""

    header: str
    pieces: list[str]  # its text; no morpheme runs from one piece into the next
    lines: list[list[str]] | None = None  # if each piece is a morpheme that was given: the lines of each


class Draft(NamedTuple):
    name: str
    sentences: list[Unparsed]

    @property
    def characters(self) -> int:
        return sum(len(piece) for sentence in self.sentences for piece in sentence.pieces)


class Text(NamedTuple):
    """A document as it was read. Finding its sentences waits until it is wanted."""

    name: str
    text: str
    metadata: Mapping[str, Any] = {}

    def draft(self) -> Draft:
        """Sentences are simply counted: of `name-1-02`, rhoknp would make a document `name-1`."""
        # Escaping is slow, and can only make them longer.
        self._check_header(json.dumps(self.metadata, ensure_ascii=False, separators=(",", ":")))
        found = [part for offsets in split_sentences(self.text) for part in self._lift(offsets)]
        runs = [_runs(offsets) for offsets, _ in found]
        gaps = self._gaps(runs)
        sentences = []
        for at, (_, note) in enumerate(found):
            header = with_syntax(f"# S-ID:{self.name}-{at + 1}{note}", Syntax.AUTOMATIC)
            layout: list[Piece] = [*[(run.start, len(run)) for run in runs[at]], *gaps[at]]
            header = with_layout(header, sorted(layout, key=lambda piece: piece[0]))
            header = with_metadata(header, self.metadata) if at == 0 else header
            self._check_header(header)
            sentences.append(Unparsed(header, self._pieces(runs[at])))
        return Draft(self.name, sentences)

    def _check_header(self, header: str) -> None:
        if len(header) > limits.HEADER_CHARACTERS:
            raise InputError(
                f"{self.name}: the other columns and the blank space around a sentence come to more than "
                f"{limits.HEADER_CHARACTERS:,} characters once escaped"
            )

    def _lift(self, offsets: list[int]) -> Iterator[tuple[list[int], str]]:
        """The sentence without its parentheses, and then each of them, with what Kyoto's headers say of it."""
        sentence = "".join([self.text[at] for at in offsets])
        pairs = lifted_pairs(sentence)
        lifted = {at for opening, closing in pairs for at in range(opening, closing + 1)}
        yield (
            self._stripped([offset for at, offset in enumerate(offsets) if at not in lifted]),
            " 括弧削除" * bool(pairs),
        )
        for opening, closing in pairs:
            note = f" 括弧始:{sentence[opening]} 括弧終:{sentence[closing]} 括弧位置:{opening}"
            yield self._stripped(offsets[opening + 1 : closing]), note

    def _stripped(self, offsets: list[int]) -> list[int]:
        visible = [at for at, offset in enumerate(offsets) if not self.text[offset].isspace()]
        return offsets[visible[0] : visible[-1] + 1]

    def _gaps(self, runs: Sequence[list[range]]) -> list[list[Piece]]:
        """For each sentence, what follows its runs and is in no sentence. The first also has what precedes all."""
        ordered = sorted((run.start, run.stop, at) for at, own in enumerate(runs) for run in own)
        gaps: list[list[Piece]] = [[] for _ in runs]
        for (_, stop, at), (start, _, _) in pairwise([(0, 0, 0), *ordered, (len(self.text), 0, 0)]):
            if stop < start:
                gaps[at].append((stop, self.text[stop:start]))
        return gaps

    def _pieces(self, runs: list[range]) -> list[str]:
        """A line may be wrapped inside a Japanese word. Any other gap is between words."""
        pieces = [self.text[runs[0].start : runs[0].stop]]
        for before, run in pairwise(runs):
            if not self.text[before.stop : run.start].isspace() or (pieces[-1][-1] + self.text[run.start]).isascii():
                pieces.append("")
            pieces[-1] += self.text[run.start : run.stop]
        return pieces


def _runs(offsets: list[int]) -> list[range]:
    groups = [list(group) for _, group in groupby(enumerate(offsets), lambda item: item[1] - item[0])]
    return [range(group[0][1], group[-1][1] + 1) for group in groups]
