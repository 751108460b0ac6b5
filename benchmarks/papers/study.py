"""The corpora and the models that the experiments share."""

import sys
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import cast

from benchmarks.accuracy import Results
from benchmarks.harness.splits import gold, split_documents
from pas_core.document import Document
from pas_core.relations import Layer
from pas_core.scorers.interface import Scorer
from pas_core.scorers.light.scorer import LightScorer
from pas_core.scorers.registry import load_model, train_model
from pas_core.scorers.shibata2016.pretraining import train_preferences
from pas_core.scorers.shibata2016.ranker import Runs
from pas_core.slots import Labels

WITH_PREFERENCES = "shibata2016+preferences"


class Study:
    """A model is kept in `models`, and one that is there already is not trained again."""

    def __init__(self, kwdlc: Path, wac: Path, models: Path) -> None:
        self.kwdlc, self.wac, self.models = kwdlc, wac, models

    @cached_property
    def corpora(self) -> dict[str, list[tuple[Document, Labels]]]:
        return {"kwdlc": gold(self.kwdlc), "wac": gold(self.wac)}

    @cached_property
    def dev(self) -> list[Document]:
        return split_documents(self.kwdlc, "dev")

    @cached_property
    def preferences(self) -> Path:
        if not (folder := self.models / "preferences").exists():
            train_preferences(document for corpus in self.corpora.values() for document, _ in corpus)[0].save(folder)
        return folder

    def model(self, method: str, corpus: str = "kwdlc") -> LightScorer:
        if not (folder := self.models / f"{method}-{corpus}").exists():
            started, preferences = time.process_time(), self.preferences if method == WITH_PREFERENCES else None
            train_model(self.corpora[corpus], method.partition("+")[0], preferences=preferences).save(folder)
            print(f"Trained {folder.name} in {time.process_time() - started:.0f} s", file=sys.stderr)
        return cast(LightScorer, load_model(folder))

    def results(self, model: Scorer) -> Results:
        return list(zip(self.dev, model.propose(model.encode(self.dev), Layer.CORE), strict=True))

    def single_runs(self, method: str) -> list[LightScorer]:
        """Each network of a model of shibata2016, alone."""
        model = self.model(method)
        runs = cast(Runs, model.ranker)
        return [replace(model, ranker=runs._replace(networks=[network])) for network in runs.networks]


def figures(right: int, predicted: int, gold: int) -> list[str]:
    """Precision, recall and F1."""
    return [f"{100 * right / max(1, whole):.1f}" for whole in (predicted, gold, (predicted + gold) / 2)]
