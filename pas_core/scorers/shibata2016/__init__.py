"""Shibata et al. 2016: the graph of Ouchi et al. with neural scores, and selectional preferences from raw text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pas_core.document import Document
from pas_core.scorers.interface import Options, Progress
from pas_core.scorers.light.scorer import LightScorer, load_light, train_light
from pas_core.scorers.shibata2016.preferences import load_preferences
from pas_core.scorers.shibata2016.ranker import Runs
from pas_core.slots import Labels

USES = ("preferences",)
_NAME, _EPOCHS = "shibata2016", 10


def load(folder: Path, settings: dict[str, Any], encoder: str | None) -> LightScorer:
    return load_light(_NAME, Runs.from_arrays, folder, settings)


def train(examples: Sequence[tuple[Document, Labels]], options: Options, progress: Progress) -> LightScorer:
    blank = Runs.blank(load_preferences(options.preferences) if options.preferences else None, options.seed)
    return train_light(_NAME, blank, examples, options.epochs or _EPOCHS, progress, options.seed)
