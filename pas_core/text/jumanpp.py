"""The output of Juman++ or JUMAN: sentences that have their morphemes, and keep them."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from pas_core import limits
from pas_core.knp.headers import Syntax, with_syntax
from pas_core.knp.ids import document_name
from pas_core.knp.morphemes import is_homograph, parse_morpheme
from pas_core.knp.reader import HEADER, KnpError, header_stems, numbered_lines, sentence_id
from pas_core.text.drafts import Draft, Unparsed
from pas_core.text.names import DocumentNames

_Sentence = tuple[int, str, Unparsed]  # its first line, and the id that it came with, if any


def read_jumanpp(lines: Iterable[str], name: str, names: DocumentNames) -> Iterator[Draft]:
    """Ids that name a document are kept. Other sentences go in a document `name`. It goes through `lines` twice."""
    stems, finished = header_stems(lines), set()
    for own, sentences in groupby(_sentences(lines), lambda s: document_name(s[1], s[2].header, stems, "")):
        if not own:
            yield from _numbered(sentences, name, names)
            continue
        kept: dict[str, Unparsed] = {}
        size = 0
        for line, sid, sentence in sentences:
            if own in finished or sid in kept:
                raise KnpError(line, f"the sentence {sid} comes twice, or apart from the rest of its document")
            if (size := size + 3 * sum(map(len, sentence.lines or ())) + 2) > limits.DOCUMENT_LINES:
                raise KnpError(line, f"document {own} would be longer than {limits.DOCUMENT_LINES:,} lines")
            kept[sid] = sentence._replace(header=with_syntax(sentence.header, Syntax.AUTOMATIC))
        finished.add(own)
        yield Draft(own, list(kept.values()))


def _numbered(sentences: Iterable[_Sentence], name: str, names: DocumentNames) -> Iterator[Draft]:
    draft, size = Draft(names.claim(name), []), 0
    for _, sid, sentence in sentences:
        characters = sum(map(len, sentence.pieces))
        if size + characters > limits.DOCUMENT_CHARACTERS:
            yield draft
            draft, size = Draft(names.claim(name), []), 0
        rest = f" ORIGINAL-ID:{sid}{HEADER.sub('', sentence.header, count=1)}" if sid else ""
        header = f"# S-ID:{draft.name}-{len(draft.sentences) + 1}{rest}"
        draft.sentences.append(sentence._replace(header=with_syntax(header, Syntax.AUTOMATIC)))
        size += characters
    yield draft


def _sentences(lines: Iterable[str]) -> Iterator[_Sentence]:
    first, size, count, characters, sid, header = 0, 0, 0, 0, "", ""
    pieces: list[str] = []
    kept: list[list[str]] = []
    for number, line in numbered_lines(lines):
        line = line if pieces else line.removeprefix("\ufeff")
        first, count, characters = first or number, count + 1, characters + len(line)
        # Homographs and notes add nothing to the text, but they go into the KNP. Each word may gain two lines there.
        if count + 2 * len(pieces) > limits.SENTENCE_LINES:
            raise KnpError(number, f"the sentence would be longer than {limits.SENTENCE_LINES:,} lines")
        if characters > (most := limits.SENTENCE_KNP_CHARACTERS):
            raise KnpError(number, f"the sentence would be longer than {most:,} characters of KNP")
        if line.rstrip() == "EOS":
            if pieces:  # Juman++ answers an empty line with a bare EOS
                yield first, sid, Unparsed(header, pieces, kept)
            first, size, count, characters, sid, header, pieces, kept = 0, 0, 0, 0, "", "", [], []
        elif not pieces and (given := sentence_id(line, number)):
            sid, header = given, line
        elif pieces and is_homograph(line):
            kept[-1].append(line)
        elif morpheme := parse_morpheme(line):
            pieces.append(morpheme.surface)
            kept.append([line])
            if (size := size + len(morpheme.surface)) > limits.JUMANPP_CHARACTERS:
                raise KnpError(number, f"the sentence is longer than {limits.JUMANPP_CHARACTERS:,} characters")
        elif pieces or not line.startswith(("#", ";;")):
            raise KnpError(number, f"the file starts as the output of Juman++, but this is no morpheme: {line[:40]!r}")
    if pieces:
        raise KnpError(number, "the file ends before EOS, so it may have been cut short")
