"""Yoshino et al. 2013: pointwise analysis, which needs no dependencies and learns from any part of an annotation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pas_core.document import Document
from pas_core.scorers.interface import Options, Progress
from pas_core.scorers.light.scorer import LightScorer, load_light, train_light
from pas_core.scorers.yoshino2013.classifier import Pointwise
from pas_core.slots import Labels

USES = ()
_NAME, EPOCHS = "yoshino2013", 4


def load(folder: Path, settings: dict[str, Any], encoder: str | None) -> LightScorer:
    return load_light(_NAME, Pointwise.from_arrays, folder, settings)


def train(examples: Sequence[tuple[Document, Labels]], options: Options, progress: Progress) -> LightScorer:
    return train_light(_NAME, Pointwise.blank(), examples, options.epochs or EPOCHS, progress, options.seed)
