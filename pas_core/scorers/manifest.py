"""The file that makes a folder a model. It names the system, and holds that system's settings."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from pas_core.errors import InputError

MANIFEST = "model.json"
_FORMAT = 1


def write_manifest(folder: Path, system: str, settings: dict[str, Any]) -> None:
    manifest = {"format": _FORMAT, "system": system, "settings": settings}
    (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> tuple[str, dict[str, Any]]:
    """The system's name, and its settings."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        version, system, settings = manifest["format"], manifest["system"], manifest["settings"]
    except OSError as error:
        raise InputError(f"{folder} is not a model: cannot read {MANIFEST} there ({error.strerror})") from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a model: its {MANIFEST} is damaged, or is another program's") from error
    if version != _FORMAT:
        raise InputError(f"the model in {folder} has format {version!r}, and this version reads format {_FORMAT}")
    return system, settings


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Turns whatever broken weights or settings raise into one clear error."""
    try:
        yield
    except InputError:
        raise
    except (OSError, SafetensorError, RuntimeError, KeyError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the model in {folder} is damaged or incomplete: {cause}") from error
