"""The cache that spares every retrain and every new round of proposals the encoder's pass."""

from collections.abc import Collection, Sequence

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.state import DocumentState
from pas_core.document import Document
from pas_core.scorers.interface import Progress, Scorer


def encodings_of(states: Sequence[DocumentState], scorer: Scorer, progress: Progress) -> list[bytes]:
    names = [_name(scorer.encoding_key, state.document.syntax_key) for state in states]
    found: dict[str, bytes] = {}
    missing: dict[str, DocumentState] = {}
    for name, state in zip(names, states, strict=True):
        try:
            with default_storage.open(name) as file:
                found[name] = file.read()
        except FileNotFoundError:
            found[name] = b""
        if not found[name]:  # a power cut can leave an empty one
            missing[name] = state
    if missing:
        encodings = scorer.encode((state.parsed for state in missing.values()), progress)
        for name, encoding in zip(missing, encodings, strict=True):
            found[name] = encoding
            default_storage.save(name, ContentFile(encoding))
    return [found[name] for name in names]


def keep_encoding(scorer: Scorer, parsed: Document, encoding: bytes) -> None:
    if not default_storage.exists(name := _name(scorer.encoding_key, parsed.syntax_key)):
        default_storage.save(name, ContentFile(encoding))


def files_of(syntax_keys: Collection[str]) -> list[str]:
    """Where their encodings would be, by any encoder."""
    try:
        encoders = default_storage.listdir("encodings")[0]
    except FileNotFoundError:
        return []
    return [_name(encoder, key) for encoder in encoders for key in syntax_keys]


def is_obsolete(file_name: str) -> bool:
    """Identify the neural encodings of releases 0.1 and 0.2, whose encoder was never verified. Nothing reads them."""
    return file_name.startswith("encodings/neural1-")


def _name(encoder: str, syntax_key: str) -> str:
    return f"encodings/{encoder}/{syntax_key[:2]}/{syntax_key}"
