"""Named arrays in a folder's safetensors file. Real numbers are stored in half precision."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from pas_core.scorers.light.outline import Array

_FILE = "weights.safetensors"


def write_weights(folder: Path, arrays: dict[str, Array]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _FILE).write_bytes(save(_with_reals(arrays, np.float16)))


def read_weights(folder: Path) -> dict[str, Array]:
    return _with_reals(load((folder / _FILE).read_bytes()), np.float32)


def _with_reals(arrays: dict[str, Array], kind: type[np.floating]) -> dict[str, Array]:
    return {name: np.array(each, kind if each.dtype.kind == "f" else None, order="C") for name, each in arrays.items()}
