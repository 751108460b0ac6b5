"""A light system behind the `Scorer` interface, and its files."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pas_core.batching import chunks
from pas_core.document import Document
from pas_core.proposals import Proposals
from pas_core.relations import Layer
from pas_core.scorers.interface import Example, Progress, silent
from pas_core.scorers.light.confidence import first_curves, fitted_curves
from pas_core.scorers.light.decoding import decode
from pas_core.scorers.light.existence import Existence
from pas_core.scorers.light.outline import ENCODING_KEY, Array, Outline, outline
from pas_core.scorers.light.ranking import Ranker
from pas_core.scorers.light.text import Text, Truth
from pas_core.scorers.light.weights import read_weights, write_weights
from pas_core.scorers.manifest import reading_model, write_manifest
from pas_core.slots import Labels

_CHUNK = 6_000  # phrases that are analysed at a time
_RETRAINING_EPOCHS = 5
_SET_ASIDE, _MOST_ASIDE = 6, 150  # one document in this many is held back to fit the confidences on, up to so many
_FEW = 18  # documents: with fewer, none are held back, and the curves stay as they were
_SPARED = 0.05  # if more than this share was held back, they are learned in the end, among as many others


@dataclass(frozen=True, eq=False)
class LightScorer:
    system: str
    ranker: Ranker
    existence: Existence
    curves: Array

    @property
    def encoding_key(self) -> str:
        return ENCODING_KEY

    def encode(self, documents: Iterable[Document], progress: Progress = silent) -> Iterator[bytes]:
        return (outline(document).to_bytes() for document in documents)

    def propose(self, encodings: Iterable[bytes], layers: Layer) -> Iterator[Proposals]:
        for chunk in chunks(map(Outline.from_bytes, encodings), _CHUNK, lambda each: len(each.strings)):
            text = Text(chunk)
            logits = self.existence.logits(text)
            yield from decode(text, self.ranker.rank(text, logits), self.curves, self.existence, logits, layers)

    def retrain(
        self, examples: Sequence[Example], progress: Progress = silent, seed: int = 0, epochs: int = _RETRAINING_EPOCHS
    ) -> "LightScorer":
        start = replace(self, existence=self.existence.with_relations_of(example.labels for example in examples))
        shuffled = random.Random(seed).sample(examples, len(examples))
        aside = min(len(examples) // _SET_ASIDE, _MOST_ASIDE) if len(examples) >= _FEW else 0
        model = start._learned(shuffled[aside:], epochs, progress, seed)
        if not aside:
            return model
        text, truth = start._read(shuffled[:aside])
        logits = model.existence.logits(text)
        curves = fitted_curves(self.curves, model.ranker.rank(text, logits), logits, truth)
        if aside > _SPARED * len(examples):
            model = model._learned(shuffled[: 2 * aside], min(epochs, _RETRAINING_EPOCHS), progress, seed)
        return replace(model, curves=curves)

    def save(self, folder: Path) -> None:
        write_weights(folder, {**self.ranker.arrays(), "existence": self.existence.weights})
        write_manifest(folder, self.system, {"relations": self.existence.relations, "curves": self.curves.tolist()})

    def _read(self, examples: Sequence[Example]) -> tuple[Text, Truth]:
        text = Text([Outline.from_bytes(example.encoding) for example in examples])
        return text, Truth(text, [example.labels for example in examples], self.existence.relations)

    def _learned(self, examples: Sequence[Example], epochs: int, progress: Progress, seed: int) -> "LightScorer":
        text, truth = self._read(examples)
        existence, logits = self.existence.learned(text, truth, progress, seed)
        ranker = self.ranker.learned(text, logits, truth, epochs, progress, seed)
        return replace(self, existence=existence, ranker=ranker)


def train_light(
    system: str, blank: Ranker, examples: Sequence[tuple[Document, Labels]], epochs: int, progress: Progress, seed: int
) -> LightScorer:
    encoded = [Example(outline(document).to_bytes(), labels) for document, labels in examples]
    return LightScorer(system, blank, Existence.blank(), first_curves()).retrain(encoded, progress, seed, epochs)


def load_light(
    system: str, ranker: Callable[[dict[str, Array]], Ranker], folder: Path, settings: dict[str, Any]
) -> LightScorer:
    """`ranker` makes one from what its `arrays` gave."""
    with reading_model(folder):
        arrays = read_weights(folder)
        existence = Existence(settings["relations"], arrays.pop("existence").reshape(-1, len(settings["relations"])))
        curves = np.array(settings["curves"], np.float32).reshape(first_curves().shape)
        return LightScorer(system, ranker(arrays), existence, curves)
