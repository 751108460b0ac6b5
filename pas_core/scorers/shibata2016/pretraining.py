"""Learns selectional preferences from any amount of parsed text, in memory that does not grow with it."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from pas_core.batching import chunks
from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.scorers.interface import Progress, checked_epochs, silent
from pas_core.scorers.light.outline import MARKERS, Array, outline
from pas_core.scorers.light.text import Text
from pas_core.scorers.neural.compute import seeded
from pas_core.scorers.shibata2016.preferences import Preferences, structures

_EPOCHS = 10
_NEGATIVES = 5
_VOCABULARY = 100_000  # predicates, and as many arguments
_TALLIED = 4 * _VOCABULARY
_CHUNK = 20_000  # phrases
_BLOCK, _BATCH = 2**16, 256  # structures that are shuffled together, and learned in one step
_RATE, _TRANSFORM_RATE = 0.03, 0.01
_COLUMNS = 1 + len(MARKERS)
_ROW_BYTES = _COLUMNS * np.uint32().itemsize


class _Tally(NamedTuple):
    """Counts of the commonest keys so far. One that drops out and comes back is counted afresh."""

    keys: Array = np.zeros(0, np.uint32)
    counts: Array = np.zeros(0)

    def plus(self, keys: Array) -> "_Tally":
        unique, places = np.unique(np.concatenate([self.keys, keys]), return_inverse=True)
        return _Tally(unique, np.bincount(places, np.concatenate([self.counts, np.ones(len(keys))]))).top(_TALLIED)

    def top(self, size: int, least: int = 1) -> "_Tally":
        kept = np.argsort(-self.counts, kind="stable")[: min(size, np.sum(self.counts >= least))]
        return _Tally(self.keys[kept], self.counts[kept])


def train_preferences(
    documents: Iterable[Document], epochs: int | None = None, progress: Progress = silent, seed: int = 0
) -> tuple[Preferences, int]:
    """The model, and how many structures it learned from. The documents are read once, and spooled to disk."""
    epochs = checked_epochs(epochs) or _EPOCHS
    with (
        tempfile.TemporaryFile() as spool,
        seeded(seed, cpu_only=True),
        torch.sparse.check_sparse_tensor_invariants(False),
    ):
        predicates, arguments, count = _extract(documents, spool, progress)
        if not count:
            raise InputError("there is nothing to learn from: no predicate has a dependent with a case particle")
        model = Preferences()
        model.predicates.add(predicates.top(_VOCABULARY, least=2).keys)
        model.arguments.add(arguments.top(_VOCABULARY, least=2).keys)
        noise = (arguments.counts**0.75).cumsum()
        groups = [
            {"params": [model.predicates.vectors, model.arguments.vectors], "lr": _RATE},
            {"params": [model.transforms], "lr": _TRANSFORM_RATE},
        ]
        optimizer = torch.optim.Adagrad(groups)
        rng, done = np.random.default_rng(seed), 0
        for batch in _batches(spool, count, epochs, rng):
            progress("Learning preferences", done, count * epochs)
            draws = rng.random((np.count_nonzero(batch[:, 1:]), _NEGATIVES)) * noise[-1]
            optimizer.zero_grad()
            _loss(model, batch, arguments.keys[np.searchsorted(noise, draws)]).backward()
            optimizer.step()
            done += len(batch)
    return model, count


def _extract(documents: Iterable[Document], spool: IO[bytes], progress: Progress) -> tuple[_Tally, _Tally, int]:
    predicates, arguments, count = _Tally(), _Tally(), 0
    for chunk in chunks(map(outline, documents), _CHUNK, lambda each: len(each.strings)):
        found = structures(Text(chunk))
        found = found[found[:, 1:].any(1)]
        spool.write(found.tobytes())
        predicates, arguments = predicates.plus(found[:, 0]), arguments.plus(found[:, 1:][found[:, 1:] > 0])
        progress("Extracting structures", count := count + len(found), 0)
    return predicates, arguments, count


def _batches(spool: IO[bytes], count: int, epochs: int, rng: np.random.Generator) -> Iterator[Array]:
    for _ in range(epochs):
        for block in rng.permutation(-(-count // _BLOCK)):
            spool.seek(block * _BLOCK * _ROW_BYTES)
            found = np.frombuffer(spool.read(_BLOCK * _ROW_BYTES), np.uint32).reshape(-1, _COLUMNS)
            yield from np.array_split(rng.permutation(found), -(-len(found) // _BATCH))


def _loss(model: Preferences, batch: Array, negatives: Array) -> Tensor:
    """Each argument is predicted in turn, against its negative samples."""
    is_there = batch[:, 1:] > 0
    words = model.embed(model.arguments, np.column_stack([batch[:, 1:][is_there], negatives]))
    scores = (words * model.expectations(batch)[torch.from_numpy(is_there)][:, None]).sum(2)
    return -functional.logsigmoid(scores[:, 0]).sum() - functional.logsigmoid(-scores[:, 1:]).sum()
