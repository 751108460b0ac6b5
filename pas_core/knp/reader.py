"""KNP text to documents. Every refusal names its line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pas_core import limits
from pas_core.document import Document, Phrase, Sentence
from pas_core.errors import InputError
from pas_core.knp.ids import document_name, stem
from pas_core.knp.morphemes import is_homograph, parse_morpheme
from pas_core.knp.tags import MEMO, REL, read_rel

HEADER = re.compile(r"# S-ID: ?(\S*)")
UNIT = re.compile(r"([*+]) (?:\d+ )?(-?\d{1,9})([DPIA])(?=\s|$)")  # a bunsetsu's or a base phrase's line


class KnpError(InputError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line


@dataclass(slots=True)
class _Block:
    """The lines of one sentence, with their numbers in the file."""

    sid: str = ""
    header: int = 0  # index in `lines`; comments may come before it
    characters: int = 0
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


def read_knp(text: str, default_name: str = "document") -> list[Document]:
    """The documents of a KNP text. Sentences whose ids name no document (`1`, `2`, ...) go in `default_name`."""
    return list(stream_knp(text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n"), default_name))


def read_document(text: str, name: str) -> Document:
    """One document from its own `Document.knp`."""
    return _document(name, list(_blocks(text.split("\n"))))


def stream_knp(lines: Iterable[str], default_name: str) -> Iterator[Document]:
    """Like `read_knp`, holding one document at a time. It goes through `lines` twice."""
    stems = header_stems(lines)
    finished: set[str] = set()
    name, size, characters = "", 0, 0
    blocks: list[_Block] = []
    for block in _blocks(lines):
        own = document_name(block.sid, block.lines[block.header], stems, default_name)
        if own != name:
            if blocks:
                yield _document(name, blocks)
                finished.add(name)
            if own in finished:
                raise KnpError(
                    block.numbers[block.header],
                    f"document {own} starts again after another one; its sentences must stand together, once",
                )
            name, size, characters, blocks = own, 0, 0, []
        blocks.append(block)
        size, characters = size + len(block.lines), characters + block.characters
        if size > limits.DOCUMENT_LINES:
            raise KnpError(block.numbers[0], f"document {name} is longer than {limits.DOCUMENT_LINES:,} lines")
        if characters > (most := limits.DOCUMENT_KNP_CHARACTERS):
            raise KnpError(block.numbers[0], f"document {name} is longer than {most:,} characters of KNP")
    if blocks:
        yield _document(name, blocks)


def header_stems(lines: Iterable[str]) -> set[str]:
    """What `document_name` needs to know of a whole file."""
    return {stem(header[1]) for line in lines if line.startswith("# S") and (header := HEADER.match(line))}


def numbered_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    for number, line in enumerate(lines, 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise KnpError(number, f"the line is longer than {limits.LINE_CHARACTERS:,} characters")
        if "\0" in line:
            raise KnpError(number, "the line holds a NUL character; if the file is UTF-16, use --encoding utf-16")
        if line and not line.isspace():
            yield number, line


def sentence_id(line: str, number: int) -> str | None:
    """None if the line is not a header."""
    header = HEADER.match(line)
    if header and (not header[1] or '"' in header[1] or len(header[1]) > limits.ID_CHARACTERS):
        raise KnpError(number, f"a sentence id needs 1 to {limits.ID_CHARACTERS} characters, and no quote")
    return header[1] if header else None


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    block = _Block()
    for number, line in numbered_lines(lines):
        if not block.sid:
            line = line.removeprefix("\ufeff")  # files that were joined with `cat` keep their marks
            if sid := sentence_id(line, number):
                block.sid, block.header = sid, len(block.lines)
            elif not line.startswith(("#", ";;")) or parse_morpheme(line):
                raise KnpError(number, _no_header(line))
        elif line.startswith("# S-ID:"):
            raise KnpError(number, f"a new header comes before the EOS of sentence {block.sid}")
        block.lines.append(line)
        block.numbers.append(number)
        block.characters += len(line)
        if line.startswith("EOS") and line.rstrip() == "EOS":
            yield block
            block = _Block()
        elif len(block.lines) > limits.SENTENCE_LINES:
            raise KnpError(number, f"the sentence is longer than {limits.SENTENCE_LINES:,} lines")
        elif block.characters > limits.SENTENCE_KNP_CHARACTERS:
            raise KnpError(number, f"the sentence is longer than {limits.SENTENCE_KNP_CHARACTERS:,} characters of KNP")
    if block.lines:
        raise KnpError(block.numbers[-1], "the file ends before EOS, so it may have been cut short")


_NOT_PARSED = "this is morphological analysis only (as from Juman++); parse it with 'tenioha analyze' first"


def _no_header(line: str) -> str:
    if parse_morpheme(line):
        return _NOT_PARSED
    return f"a sentence must start with a '# S-ID:' header, but this line is {line[:40]!r}"


def _document(name: str, blocks: list[_Block]) -> Document:
    document = Document(name, [], [], [], {}, {})
    sentences: dict[str, Sentence] = {}
    numbers: list[int] = []
    for block in blocks:
        if block.sid in sentences:
            raise KnpError(block.numbers[block.header], f"the sentence id {block.sid} is used twice")
        sentences[block.sid] = _add_sentence(document, block)
        numbers += block.numbers
    for phrase in document.phrases:
        line = document.lines[phrase.line]
        if "<" not in line or line[0] != "+":
            continue
        if "<memo " in line and (memo := MEMO.search(line)):
            document.memos[phrase.index] = memo[1]
        tags = list(REL.finditer(line))
        if len(tags) != line.count("<rel "):
            raise KnpError(numbers[phrase.line], 'a rel tag is not closed, or is not <rel type="…" target="…"/>')
        for tag in tags:
            relation, target = read_rel(tag, document.sentences[phrase.sentence], sentences)
            key = phrase.index, relation
            document.slots[key] = (*document.slots.get(key, ()), target)
    return document


def _add_sentence(document: Document, block: _Block) -> Sentence:
    offset, first, sentence_index = len(document.lines), len(document.phrases), len(document.sentences)
    phrases: list[Phrase] = []  # heads count within the sentence until they are resolved
    bunsetsu = -1
    bare: re.Match[str] | None = None  # a `*` line that no `+` line has followed yet
    for at in range(block.header + 1, len(block.lines) - 1):
        line = block.lines[at]
        if line[0] in "*+" and (unit := UNIT.match(line)):
            if unit[1] == "*":
                if bare:
                    raise KnpError(block.numbers[at - 1], "the bunsetsu has no morphemes")
                if "<rel " in line:
                    raise KnpError(block.numbers[at], "rel tags belong on a '+' line, not on a '*' line")
                bunsetsu, bare = bunsetsu + 1, unit
            else:
                index, bare = first + len(phrases), None
                phrases.append(Phrase(index, sentence_index, max(bunsetsu, 0), int(unit[2]), unit[3], offset + at))
        elif morpheme := parse_morpheme(line):
            if bare:
                index = first + len(phrases)
                phrases.append(Phrase(index, sentence_index, bunsetsu, int(bare[2]), bare[3], offset + at - 1))
                bare = None
            if not phrases:
                raise KnpError(block.numbers[at], _NOT_PARSED)
            if not is_homograph(line):
                phrases[-1].morphemes.append(morpheme)
        elif phrases or bare or not line.startswith(("#", ";;")):
            raise KnpError(
                block.numbers[at], f"too few fields for a morpheme (11, or 7), and no '*' or '+' line: {line[:40]!r}"
            )
    if bare:
        raise KnpError(block.numbers[-2], "the bunsetsu has no morphemes")
    _resolve_heads(phrases, block, offset)
    sentence = Sentence(block.sid, offset + block.header, range(first, first + len(phrases)))
    document.lines += block.lines
    document.phrases += phrases
    document.sentences.append(sentence)
    return sentence


def _resolve_heads(phrases: list[Phrase], block: _Block, offset: int) -> None:
    last_of_bunsetsu = {phrase.bunsetsu: phrase.index for phrase in phrases}
    for phrase in phrases:
        at = phrase.line - offset
        if not phrase.morphemes:
            raise KnpError(block.numbers[at], "the base phrase has no morphemes")
        if block.lines[at][0] == "*":
            phrase.head = last_of_bunsetsu.get(phrase.head, -1)
        elif not -1 <= phrase.head < len(phrases):
            raise KnpError(
                block.numbers[at],
                f"the dependency head {phrase.head} does not exist: the sentence has {len(phrases)} base phrases",
            )
        elif phrase.head >= 0:
            phrase.head += phrases[0].index
