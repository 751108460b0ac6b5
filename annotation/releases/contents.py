"""What a release says of each document: its place in the archive, its line of JSONL, and its counts."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import orjson

from annotation.models import Split, Stage
from annotation.state import DocumentState
from pas_core.document import morpheme_to_object
from pas_core.knp.headers import metadata_json
from pas_core.slots import target_to_object

# KWDLC and WAC name a folder by the start of its ids. Other ids lose the last three digits of their number.
_FOLDER = re.compile(r"w\d{6}-\d{5}(?=\d{5}$)|wiki\d{4}(?=\d{4}$)|.*?(?=[-_]?\d{0,3}$)", re.DOTALL)


def path_of(name: str) -> PurePosixPath:
    safe = re.sub(r"^[._]+|/", "-", name)  # a reader passes over hidden files
    folder = _FOLDER.match(safe)
    return PurePosixPath("knp", (folder and folder[0]) or "documents", f"{safe}.knp")


def record_of(state: DocumentState, split: Split) -> dict[str, Any]:
    """It names no annotator, because a release is made to be published."""
    parsed = state.parsed
    return {
        "id": state.document.name,
        "split": split.value,
        "complete": state.labels.complete.names,
        "annotated_twice": state.document.stage == Stage.COMPARED,
        "syntax": state.document.syntax_status,
        "metadata": orjson.Fragment(metadata_json(parsed)),
        "sentences": [
            {"sid": sentence.sid, "text": "".join(parsed.phrases[index].surface for index in sentence.phrases)}
            for sentence in parsed.sentences
        ],
        "phrases": [
            {
                "sentence": phrase.sentence,
                "text": phrase.surface,
                "head": phrase.head,
                "dependency": phrase.dependency,
                "morphemes": [morpheme_to_object(morpheme) for morpheme in phrase.morphemes],
            }
            for phrase in parsed.phrases
        ],
        "slots": [
            {"phrase": phrase, "relation": relation, "targets": [target_to_object(target) for target in targets]}
            for (phrase, relation), targets in sorted(state.labels.slots.items())
            if targets
        ],
    }


@dataclass
class Statistics:
    sizes: dict[str, Counter[str]] = field(default_factory=lambda: {name: Counter() for name in ("all", *Split.values)})
    relations: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)

    def add(self, record: dict[str, Any]) -> None:
        phrases = record["phrases"]
        sizes = {
            "documents": 1,
            "annotated_twice": int(record["annotated_twice"]),
            "sentences": len(record["sentences"]),
            "base_phrases": len(phrases),
            "morphemes": sum(len(phrase["morphemes"]) for phrase in phrases),
            "rels": sum(len(slot["targets"]) for slot in record["slots"]),
        }
        for name in ("all", record["split"]):
            self.sizes[name].update(sizes)
        for slot in record["slots"]:
            self.relations[slot["relation"]] += len(slot["targets"])
            self.kinds.update(_kind(phrases, slot["phrase"], target["phrase"]) for target in slot["targets"])

    def as_json(self) -> dict[str, Any]:
        return {
            "sizes": [{"split": name, **counts} for name, counts in self.sizes.items() if counts],
            "rels_by_type": dict(self.relations.most_common()),
            "rels_by_target": dict(self.kinds.most_common()),
        }


def _kind(phrases: list[dict[str, Any]], source: int, target: int | None) -> str:
    if target is None:
        return "no phrase"
    if target == phrases[source]["head"] or source == phrases[target]["head"]:
        return "dependency"
    return "same sentence" if phrases[source]["sentence"] == phrases[target]["sentence"] else "other sentence"
