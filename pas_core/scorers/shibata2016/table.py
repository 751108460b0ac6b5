"""Embeddings of 32-bit keys, such as the numbers of words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pas_core.scorers.light.outline import Array


class Table(nn.Module):
    """`keys` is sorted and starts with 0, whose row stands for every key that is not listed."""

    keys: Tensor

    def __init__(self, width: int, spread: float) -> None:
        super().__init__()
        self.spread = spread
        self.register_buffer("keys", torch.zeros(1, dtype=torch.int64))
        self.vectors = nn.Parameter(spread * torch.randn(1, width))

    def rows(self, keys: Array) -> Array:
        listed = self.keys.numpy().astype(np.uint32)
        rows = np.searchsorted(listed, keys, "right") - 1
        return np.where(listed[rows] == keys, rows, 0).astype(np.int32)

    def add(self, keys: Array, start: "Table | None" = None) -> None:
        """Give vectors to those of the keys that have none: in a new table, theirs in `start` or else random ones.

        In one that has been trained, a key goes on meaning what it did as an unknown one, until it is learned.
        """
        merged = np.union1d(self.keys.numpy(), keys)
        vectors = self.spread * torch.randn(len(merged), self.vectors.shape[1])
        if len(self.keys) > 1:
            vectors[:] = self.vectors.detach()[0]
        elif start:
            rows = torch.from_numpy(start.rows(merged))
            vectors[rows > 0] = start.vectors.detach()[rows[rows > 0]]
        vectors[np.searchsorted(merged, self.keys.numpy())] = self.vectors.detach()
        self.keys, self.vectors = torch.from_numpy(merged), nn.Parameter(vectors)

    def _load_from_state_dict(self, state: Mapping[str, Tensor], prefix: str, *rest: Any) -> None:
        self.add(state[f"{prefix}keys"].numpy())
        super()._load_from_state_dict(state, prefix, *rest)


def arrays_of(module: nn.Module) -> dict[str, Array]:
    return {name: tensor.numpy() for name, tensor in module.state_dict().items()}


def load_arrays(module: nn.Module, arrays: dict[str, Array]) -> None:
    module.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
