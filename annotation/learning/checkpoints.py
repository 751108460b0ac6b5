"""Model files in Django's storage, each folder under a digest of its contents."""

import hashlib
import shutil
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from pas_core.scorers.interface import Scorer
from pas_core.scorers.registry import load_model


def store_folder(folder: Path) -> str:
    files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".safetensors"))
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    for path in files:
        # Even if it is there already: pruning takes an old file that no version names yet.
        with path.open("rb") as file:
            default_storage.save(f"models/{digest.hexdigest()}/{path.name}", File(file))
    return digest.hexdigest()


def store(scorer: Scorer) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scorer.save(Path(folder))
        return store_folder(Path(folder))


def files_of(checkpoint: str) -> list[str]:
    names = sorted(default_storage.listdir(f"models/{checkpoint}")[1])
    return [f"models/{checkpoint}/{name}" for name in names if not name.endswith(".draft")]


def pack(checkpoint: str, folder: str) -> IO[bytes]:
    """A zip of the model in one folder, as `analyze --model` reads it. The file goes when it is closed."""
    packed = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(packed, "w") as archive:
        for name in files_of(checkpoint):
            member = zipfile.ZipInfo(f"{folder}/{PurePosixPath(name).name}")
            with default_storage.open(name) as file, archive.open(member, "w", force_zip64=True) as copy:
                shutil.copyfileobj(file, copy)
    packed.seek(0)
    return packed


@lru_cache(maxsize=3)  # the starter, which holds the encoder once it has encoded, and a version or two
def load(checkpoint: str) -> Scorer:
    return read_model(checkpoint)


def read_model(checkpoint: str) -> Scorer:
    """Load a model without caching it, so that a pass over many versions does not evict the starter's encoder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in files_of(checkpoint):
            with default_storage.open(name) as file, Path(folder, PurePosixPath(name).name).open("wb") as copy:
                shutil.copyfileobj(file, copy)
        return load_model(folder, encoder=settings.TENIOHA_ENCODER)
