"""Ouchi et al. 2015, as the base model of Shibata et al. 2016: one joint choice for all of a sentence's predicates."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pas_core.document import Document
from pas_core.scorers.interface import Options, Progress
from pas_core.scorers.light.scorer import LightScorer, load_light, train_light
from pas_core.scorers.ouchi2015.perceptron import Perceptron
from pas_core.slots import Labels

USES = ()
_NAME, _EPOCHS = "ouchi2015", 20


def load(folder: Path, settings: dict[str, Any], encoder: str | None) -> LightScorer:
    return load_light(_NAME, Perceptron.from_arrays, folder, settings)


def train(examples: Sequence[tuple[Document, Labels]], options: Options, progress: Progress) -> LightScorer:
    return train_light(_NAME, Perceptron.blank(), examples, options.epochs or _EPOCHS, progress, options.seed)
