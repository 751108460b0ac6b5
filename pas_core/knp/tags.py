"""The `<rel>` and `<memo>` tags of a base phrase's line. KNP has no escapes, so quotes and brackets stand bare."""

import re
from collections.abc import Mapping

from pas_core.document import Document, Sentence
from pas_core.relations import AMBIGUOUS, APPROXIMATE
from pas_core.slots import Target

REL = re.compile(
    r'<rel type="([^"]+)"(?: mode="([^"]*)")? target="((?:(?!<rel ).)*?)"'
    r'(?: sid="([^"]*)" (?:id|tag)="(-?\d{1,9})")? ?/>'
)
MEMO = re.compile(r'<memo text="((?:(?!<memo ).)*?)"/>')

_HARMLESS = str.maketrans('"<>', "＂＜＞")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def tag_text(text: str) -> str:
    """Text that cannot end its tag or line, or start another. Even a lone quote makes rhoknp refuse the file."""
    return _NOT_TEXT.sub(" ", text).strip().translate(_HARMLESS)


def read_rel(tag: re.Match[str], own: Sentence, sentences: Mapping[str, Sentence]) -> tuple[str, Target]:
    """The relation and the target of a tag in the sentence `own`."""
    kind, mode, text, sid, number = tag.groups()
    relation = kind.removesuffix(APPROXIMATE) or kind
    mode = AMBIGUOUS if mode == "?" else mode or ""
    if sid is None:
        return relation, Target(None, text, mode, relation != kind)
    sentence = sentences.get(sid) if sid else own
    if sentence and 0 <= int(number) < len(sentence.phrases):
        return relation, Target(sentence.phrases[int(number)], text, mode, relation != kind)
    return relation, Target(None, text, mode, relation != kind, f"{sid} {number}")


def write_rel(document: Document, relation: str, target: Target, number_attribute: str) -> str:
    kind = relation + APPROXIMATE * target.approximate
    mode = f' mode="{target.mode}"' if target.mode else ""
    link = ""
    if target.phrase is not None or target.dangling:
        sid, number = target.dangling.rsplit(" ", 1) if target.phrase is None else document.address(target.phrase)
        link = f' sid="{sid}" {number_attribute}="{number}"'
    return f'<rel type="{kind}"{mode} target="{tag_text(target.text)}"{link}/>'


def write_memo(text: str) -> str:
    return f'<memo text="{tag_text(text)}"/>' if text else ""
