"""A corpus's own train, dev and test lists, and the key that identifies a text under any document id."""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.slots import Labels

TRAIN = "train"
PAS_SPLIT_DIRECTORY = "split_for_pas"
# In increasing precedence, for an id that several lists contain.
_SPLITS_BY_FILE_NAME = {
    "train.id": TRAIN,
    "heldout.id": "heldout",
    "valid.id": "dev",
    "dev.id": "dev",
    "test.id": "test",
}


def compute_text_key(document: Document) -> str:
    """Hash the document's text. Segmentation, whitespace and character width do not affect the key."""
    text = "".join(unicodedata.normalize("NFKC", document.surface).split())
    return hashlib.sha256(text.encode()).hexdigest()


def is_split_list(name: str) -> bool:
    return _get_base_name(name) in _SPLITS_BY_FILE_NAME


def read_splits(files: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Map each document id to its split. `files` has the name and the location of each id list."""
    return {
        document_id: split
        for file_name, split in _SPLITS_BY_FILE_NAME.items()
        for name, location in files
        if _get_base_name(name) == file_name
        for document_id in read_id_lines(Path(location), name)
    }


def read_id_lines(file: Path, name: str) -> list[str]:
    try:
        return [line.strip() for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: the list of ids is not UTF-8") from error


def exclude_held_out(
    examples: Sequence[tuple[Document, Labels]], splits: Mapping[str, str]
) -> list[tuple[Document, Labels]]:
    """Exclude the documents that `splits` lists outside train, and every copy of their texts."""
    held_out = {compute_text_key(document) for document, _ in examples if splits.get(document.name, TRAIN) != TRAIN}
    return [example for example in examples if compute_text_key(example[0]) not in held_out]


def _get_base_name(name: str) -> str:
    return name.rpartition("/")[2].lower()
