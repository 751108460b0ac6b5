"""The file beside an export that says where each slot came from. docs/formats.md describes it for users."""

import hashlib
import re
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

import orjson

from pas_core import limits
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.relations import ALL_LAYERS

SIDECAR = "tenioha-provenance.jsonl"
_SIDECAR_NAME = re.compile(r"tenioha-provenance.*\.jsonl")  # a browser or a file manager may add " (1)"
FORMAT = 1
STATUSES = ("imported", "confirmed", "corrected", "proposed")
_SPLITS = ("dev", "test", "heldout")


class Origin(TypedDict):
    status: Literal["imported", "confirmed", "corrected", "proposed"]
    by: NotRequired[str]
    model: NotRequired[str]
    at: str


class SlotRecord(Origin):
    sid: str
    id: int
    relation: str


class Record(TypedDict):
    """One line of the sidecar. A listed slot that has no tag in the KNP file was judged empty."""

    format: int
    project: str
    document: str
    file: str
    sha256: str
    rels: str
    complete: list[str]
    finished: NotRequired[Origin]
    split: NotRequired[str]  # if its text is in dev or test
    unfit: NotRequired[str]  # the reason
    slots: list[SlotRecord]


def is_sidecar(name: str) -> bool:
    return _SIDECAR_NAME.fullmatch(name.rpartition("/")[2]) is not None


def digest(knp: str) -> str:
    return hashlib.sha256(knp.encode()).hexdigest()


class Sidecars:
    """Records by their document's digest, so that one never speaks for a document that has changed since."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[Path, int]] = {}
        self.documents: set[str] = set()
        self.projects: set[str] = set()
        self.files: set[str] = set()
        self.splits: dict[str, str] = {}  # by document id, so that it also holds for an edited document

    def add(self, path: Path) -> None:
        offset = 0
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.isspace():
                    record = _parse(line, number)
                    self._places[record["sha256"]] = path, offset
                    self.documents.add(record["document"])
                    self.projects.add(record["project"])
                    self.files.add(record["file"])
                    if "split" in record:
                        self.splits[record["document"]] = record["split"]
                offset += len(line)

    def find(self, knp: str) -> Record | None:
        if not self._places or not (place := self._places.get(digest(knp))):
            return None
        with place[0].open("rb") as file:
            file.seek(place[1])
            return _parse(file.readline(), 0)


def _parse(line: bytes, number: int) -> Record:
    try:
        record = orjson.loads(line.decode("utf-8-sig"))
        if record["format"] > FORMAT:
            raise InputError(f"{SIDECAR}: line {number}: a newer Tenioha wrote this file")
        sound = (
            record["format"] == FORMAT
            and Rels(record["rels"])
            and ("split" not in record or record["split"] in _SPLITS)
            and all(isinstance(record[key], str) for key in ("project", "document", "file", "sha256"))
            and _is_valid_reason(record.get("unfit", ""))
            and set(record["complete"]) <= set(ALL_LAYERS.names)
            and all(
                slot["status"] in STATUSES and [type(slot[key]) for key in ("sid", "id", "relation")] == [str, int, str]
                for slot in record["slots"]
            )
        )
    except (ValueError, KeyError, TypeError):
        sound = False
    if not sound:
        raise InputError(f"{SIDECAR}: line {number}: this is not a provenance record; mend or remove the file")
    return record


def _is_valid_reason(reason: object) -> bool:
    return isinstance(reason, str) and len(reason) <= limits.TYPED_CHARACTERS and "\0" not in reason
