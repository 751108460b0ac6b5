"""The word table of a pretrained encoder, left on disk.

It is most of a multilingual encoder (770 MB of XLM-R), and a batch needs a few hundred of its rows. Mapping the file
would not do: the system brings in a whole run of pages for each row, and soon the process holds them all.
"""

import json
from pathlib import Path

import torch
from torch import Tensor, nn

_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}


class WordTable(nn.Module):
    def __init__(self, file: Path, start: int, width: int, dtype: torch.dtype) -> None:
        super().__init__()
        self._file, self._start, self._width, self._dtype = file, start, width, dtype

    def forward(self, ids: Tensor) -> Tensor:
        words, places = ids.unique(return_inverse=True)
        size, rows = self._width * self._dtype.itemsize, bytearray()
        with self._file.open("rb", buffering=0) as file:
            for word in words.tolist():
                file.seek(self._start + word * size)
                rows += file.read(size)
        return torch.frombuffer(rows, dtype=self._dtype).view(len(words), -1).to(ids.device, torch.float32)[places]


def find_table(file: Path, name: str) -> WordTable | None:
    """The table of that name in a safetensors file, where the name may have a prefix."""
    with file.open("rb") as opened:
        size = int.from_bytes(opened.read(8), "little")
        header = json.loads(opened.read(size))
    for key, entry in header.items():
        if f".{key}".endswith(f".{name}.weight") and entry["dtype"] in _DTYPES:
            return WordTable(file, 8 + size + entry["data_offsets"][0], entry["shape"][1], _DTYPES[entry["dtype"]])
    return None
