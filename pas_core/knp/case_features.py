"""The arguments that `knp -tab` writes as features instead of `<rel>` tags."""

import re

from pas_core.document import Document, Phrase
from pas_core.relations import AND
from pas_core.slots import Slots, Target

_FEATURE = re.compile(r"<(述語項構造|項構造|格解析結果):(.*?)>(?=<|$)")
_ENTITY = re.compile(r"<EID:(\d+)>")
# Case, kind, string, then the numbers. The string may hold `;`, `:` or `/`, so only the numbers end it.
_ARGUMENTS = {
    "述語項構造": re.compile(r"[:;]([^:;/]+)/([CNODE])/(.+?)/(?P<back>-?\d{1,9})/(?P<id>-?\d{1,9})/-?\d+(?=;|$)"),
    "格解析結果": re.compile(r"[:;]([^:;/]+)/([CNODE])/(.+?)/(?P<id>-?\d{1,9})/(?P<back>-?\d{1,9})/[^;/]+(?=;|$)"),
    "項構造": re.compile(r"[:;]([^:;/]+)/([CNODE])/(.+?)/(?P<entity>-?\d+)(?=;|$)"),
}


def feature_slots(document: Document) -> Slots:
    slots: Slots = {}
    mentions: dict[str, int] = {}  # the latest phrase of each entity
    for phrase in document.phrases:
        line = document.lines[phrase.line]
        if "<" not in line:
            continue
        features = dict(_FEATURE.findall(line))
        # With -anaphora, KNP writes more than one of them, and the earlier in _ARGUMENTS says more.
        if name := next((name for name in _ARGUMENTS if name in features), None):
            for argument in _ARGUMENTS[name].finditer(features[name]):
                if target := _target(document, phrase, argument, mentions):
                    earlier = slots.get((phrase.index, argument[1]), ())
                    slots[phrase.index, argument[1]] = (*earlier, target._replace(mode=AND if earlier else ""))
        if entity := _ENTITY.search(line):
            mentions[entity[1]] = phrase.index
    return slots


def without_arguments(line: str) -> str:
    return _FEATURE.sub("", line)


def _target(document: Document, phrase: Phrase, argument: re.Match[str], mentions: dict[str, int]) -> Target | None:
    if argument[2] == "E":
        return Target(None, argument[3])
    if "entity" in argument.re.groupindex:
        index = mentions.get(argument["entity"])
    else:
        sentence, number = phrase.sentence - int(argument["back"]), int(argument["id"])
        phrases = document.sentences[sentence].phrases if 0 <= sentence < len(document.sentences) else range(0)
        index = phrases[number] if 0 <= number < len(phrases) else None
    return None if index is None else Target(index, document.phrases[index].target_string)
