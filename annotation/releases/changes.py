"""How a release differs from the one before it."""

import zipfile
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson
from django.core.files.storage import default_storage

from annotation.corpus.splits import FIXED_SPLITS
from annotation.models import Release, ReleaseEntry
from pas_core.document import Morpheme, morpheme_from_object
from pas_core.editing.carrying import places_of

JSONL = "corpus.jsonl"


class _Slots(NamedTuple):
    phrases: list[list[Morpheme]]
    targets: dict[tuple[int, str], Any]


def changes_since(last: Release, entries: Mapping[str, ReleaseEntry], jsonl: Path) -> dict[str, Any]:
    """The ids of the documents that came, went and changed, and each slot that changed in those.

    A withdrawn release has left only its digests, so against one of those `slots` is None.
    """
    before = {entry.name: entry for entry in last.entries.all()}
    both = sorted(before.keys() & entries.keys())
    changed = [name for name in both if before[name].digest != entries[name].digest]
    fixed_keys = {entry.text_key for entry in entries.values() if entry.split in FIXED_SPLITS}
    slots = None
    if not last.is_withdrawn:
        with default_storage.open(last.file) as stored, zipfile.ZipFile(stored) as archive:
            member = next(name for name in archive.namelist() if name.partition("/")[2] == JSONL)
            with archive.open(member) as old_lines, jsonl.open("rb") as new_lines:
                old = dict(_slots(old_lines, set(changed)))
                slots = [row for name, new in _slots(new_lines, set(changed)) for row in _rows(name, old[name], new)]
    return {
        "since": last.name,
        "added": sorted(entries.keys() - before.keys()),
        "removed": sorted(before.keys() - entries.keys()),
        "lost_from_dev_and_test": sorted(
            name
            for name in before.keys() - entries.keys()
            if before[name].split in FIXED_SPLITS and before[name].text_key not in fixed_keys
        ),
        "changed": changed,
        "moved": [
            {"id": name, "from": before[name].split, "to": entries[name].split}
            for name in both
            if before[name].split != entries[name].split
        ],
        "slots": slots,
    }


def counts_of(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: len(value) if isinstance(value, list) else value for key, value in changes.items()}


def _slots(lines: IO[bytes], names: Set[str]) -> Iterator[tuple[str, _Slots]]:
    for line in lines if names else ():
        if (record := orjson.loads(line))["id"] in names:
            phrases = [[morpheme_from_object(word) for word in phrase["morphemes"]] for phrase in record["phrases"]]
            slots = {(slot["phrase"], slot["relation"]): slot["targets"] for slot in record["slots"]}
            yield record["id"], _Slots(phrases, slots)


def _rows(name: str, earlier: _Slots, later: _Slots) -> list[dict[str, Any]]:
    """Phrases have the later release's numbers, so that an edit of the syntax changes no slot by itself."""
    numbers = dict(enumerate(places_of(earlier.phrases, later.phrases)))
    old: dict[tuple[int, str], list[Any]] = {}
    for (phrase, relation), targets in earlier.targets.items():
        renumbered = [{**target, "phrase": numbers.get(target["phrase"])} for target in targets]
        old.setdefault((numbers[phrase], relation), []).extend(renumbered)
    new = later.targets
    return [
        {"id": name, "phrase": key[0], "relation": key[1], "before": old.get(key, []), "after": new.get(key, [])}
        for key in sorted(old.keys() | new.keys())
        if old.get(key) != new.get(key)
    ]
