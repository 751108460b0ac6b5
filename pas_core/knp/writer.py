"""Documents to KNP text, by splicing changed tags into the lines that were read."""

from collections import defaultdict
from collections.abc import Mapping, Set

from pas_core.document import Document, Phrase, Sentence
from pas_core.knp.case_features import without_arguments
from pas_core.knp.marks import Mark, marked
from pas_core.knp.reader import UNIT
from pas_core.knp.tags import MEMO, REL, read_rel, write_memo, write_rel
from pas_core.slots import Slots, Targets


def write_knp(
    document: Document,
    slots: Slots,
    mark: Mark | None = None,
    memos: Mapping[int, str] = {},
    overruled: Set[int] = frozenset(),
) -> str:
    """The document with exactly these slots as its `<rel>` tags, and with these memos in place of its own.

    Tags that did not change keep their spelling and their place, and so does all else on the line. Only the
    `overruled` phrases lose the arguments that `knp -tab` wrote as features, which readers would add to the tags.
    """
    changes: dict[int, dict[str, Targets]] = defaultdict(dict)
    for key in {**slots, **document.slots}:
        if slots.get(key, ()) != document.slots.get(key, ()):
            changes[key[0]][key[1]] = slots.get(key, ())
    memos = {phrase: text for phrase, text in memos.items() if text != document.memos.get(phrase, "")}

    lines = document.lines.copy()
    sentences = {sentence.sid: sentence for sentence in document.sentences}
    attribute = "tag" if changes and any('" tag="' in lines[p.line] for p in document.phrases) else "id"
    for index in changes.keys() | memos.keys() | overruled:
        phrase = document.phrases[index]
        before, line = "", lines[phrase.line]
        if line[0] == "*":
            head = document.address(phrase.head)[1] if phrase.head >= 0 else -1
            before, line = f"{line}\n", f"+ {head}{phrase.dependency}"
        line = _splice_rels(document, phrase, line, changes[index], sentences, attribute)
        if index in overruled:
            line = without_arguments(line)
        if index in memos:
            line = _splice_memo(line, memos[index])
        lines[phrase.line] = before + line.rstrip(" ")
    for sentence in document.sentences:
        lines[sentence.line] = marked(lines[sentence.line], mark)
    return "\n".join(lines) + "\n"


def _splice_rels(
    document: Document,
    phrase: Phrase,
    line: str,
    changes: dict[str, Targets],
    sentences: Mapping[str, Sentence],
    attribute: str,
) -> str:
    """A changed slot stands where its first tag stood. A new one follows the last tag, or leads the features."""
    old = [(tag, *read_rel(tag, document.sentences[phrase.sentence], sentences)) for tag in REL.finditer(line)]
    spelling = {(relation, target): tag[0] for tag, relation, target in old}
    new = {
        relation: "".join(spelling.get((relation, t)) or write_rel(document, relation, t, attribute) for t in targets)
        for relation, targets in changes.items()
    }
    if not old:
        start, features = _split_features(line)
        return f"{start} {''.join(new.values())}{features}"
    pieces, end = [], 0
    for tag, relation, _ in old:
        pieces += [line[end : tag.start()], new.pop(relation, "") if relation in changes else tag[0]]
        end = tag.end()
    return "".join([*pieces, *new.values(), line[end:]])


def _splice_memo(line: str, text: str) -> str:
    if old := MEMO.search(line):
        return line[: old.start()] + write_memo(text) + line[old.end() :]
    start, features = _split_features(line)
    at = max((tag.end() for tag in REL.finditer(features)), default=0)
    return f"{start} {features[:at]}{write_memo(text)}{features[at:]}"


def _split_features(line: str) -> tuple[str, str]:
    unit = UNIT.match(line)
    assert unit is not None
    return unit[0], line[unit.end() :].lstrip()
