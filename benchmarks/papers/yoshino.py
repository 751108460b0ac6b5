"""Tables 2 and 3 and figures 3 and 4 of Yoshino et al. 2013, whose figures are on the NAIST Text Corpus.

Also the adaptation to a new domain that the paper was written for.
"""

import math
import random
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.accuracy import Results, score
from benchmarks.adaptation import reviewed
from benchmarks.harness.markdown import table
from benchmarks.papers.study import Study, figures
from pas_core.document import Document
from pas_core.metrics import PROTOCOLS, Protocol, outcomes, required
from pas_core.proposals import proposed_slots
from pas_core.scorers.interface import Example, Progress, Scorer, silent
from pas_core.scorers.light.outline import CASES, Array
from pas_core.scorers.light.ranking import Ranker, Ranking
from pas_core.scorers.light.scorer import train_light
from pas_core.scorers.light.text import Text, Truth
from pas_core.scorers.registry import train_model
from pas_core.scorers.yoshino2013 import EPOCHS
from pas_core.scorers.yoshino2013.classifier import Pointwise
from pas_core.slots import Slots
from webapp.plots import Line, plot, standalone

SYSTEM = "yoshino2013"
PROTOCOL = Protocol(CASES, PROTOCOLS["2016"].exophors)  # event nouns and earlier sentences too, as in the paper
# F1 for each of CASES, for all, and for all without case existence.
PUBLISHED = {
    "dep": (75.0, 91.9, 95.0, 84.4, 71.2),
    "zero": (17.2, 30.7, 19.2, 19.2, 15.7),
    "intra": (56.7, 82.5, 83.6, 68.6, ""),
    "inter": (17.1, 8.3, 13.5, 16.4, ""),
    "exophora": ("",) * 5,
}
PLACES = ("intra", "inter", "exophora")
HALVINGS = 6  # of the corpus
PREDICATES = (100, 300, 1000, 3000, 10_000)


class WithoutExistence:
    """A ranker that is told nothing of case existence."""

    def __init__(self, ranker: Ranker) -> None:
        self.ranker, self.arrays = ranker, ranker.arrays

    def rank(self, text: Text, existence: Array) -> Ranking:
        return self.ranker.rank(text, np.zeros_like(existence))

    def learned(self, text: Text, existence: Array, truth: Truth, epochs: int, progress: Progress, seed: int) -> Ranker:
        return WithoutExistence(self.ranker.learned(text, np.zeros_like(existence), truth, epochs, progress, seed))


def tally(results: Results) -> Counter[tuple[str, str, int]]:
    """By a key of PUBLISHED and a case: the right arguments (0), the predicted (1) and the gold (2)."""
    counts: Counter[tuple[str, str, int]] = Counter()
    for document, proposals in results:
        slots = proposed_slots(proposals)
        for phrase, case, guessed, wanted, is_right in outcomes(document, document.slots, slots, PROTOCOL):
            kinds = (guessed * is_right, slots), (guessed, slots), (wanted, slots if is_right else document.slots)
            for count, (kind, source) in enumerate(kinds):
                if kind:
                    counts.update((group, case, count) for group in _groups(document, source, phrase, case, kind))
    return counts


def _groups(document: Document, slots: Slots, phrase: int, case: str, kind: str) -> tuple[str, ...]:
    if kind != "zero_endophora":
        return ("exophora",) if kind == "exophora" else ("dep", "intra")
    argument = next(target.phrase for target in required(slots[phrase, case]) if target.phrase is not None)
    return "zero", "intra" if document.phrases[argument].sentence == document.phrases[phrase].sentence else "inter"


def _f1(counts: Counter[tuple[str, str, int]], group: str, cases: tuple[str, ...] = CASES) -> str:
    return figures(*[sum(counts[group, case, count] for case in cases) for count in range(3)])[2]


def pointwise_table(study: Study) -> None:
    counts = tally(study.results(study.model(SYSTEM)))
    blank, train = WithoutExistence(Pointwise.blank()), study.corpora["kwdlc"]
    ablated = tally(study.results(train_light(SYSTEM, blank, train, EPOCHS, silent, 0)))
    rows = []
    for group, published in PUBLISHED.items():
        ours = [_f1(counts, group, (case,)) for case in CASES] + [_f1(counts, group), _f1(ablated, group)]
        rows.append((group, *[f"{f1} ({its})" if its else f1 for f1, its in zip(ours, published, strict=True)]))
    table(("F1 (the paper's)", *CASES, "All", "Without case existence"), *rows)


def corpus_size(study: Study, svg: Path | None) -> None:
    train = random.Random(0).sample(study.corpora["kwdlc"], len(study.corpora["kwdlc"]))
    sizes = [len(train) >> halvings for halvings in reversed(range(HALVINGS))]
    tallies = [tally(study.results(train_model(train[:size], SYSTEM))) for size in sizes]
    curves = {place: [_f1(each, place) for each in tallies] for place in PLACES}
    table(("Training documents", *sizes), *[(place, *curve) for place, curve in curves.items()])
    if svg:
        lines = [
            Line(place, [(math.log10(size), float(f1)) for size, f1 in zip(sizes, curve, strict=True)])
            for place, curve in curves.items()
        ]
        svg.write_text(
            standalone(plot(f"F1 of {SYSTEM} against corpus size", "Training documents, log 10", lines, (520, 280)))
        )


def adaptation(study: Study) -> None:
    """From WAC to KWDLC. A partial annotation is of the doubtful predicates only, and a full one of whole documents."""
    pool = random.Random(0).sample(study.corpora["kwdlc"], len(study.corpora["kwdlc"]))
    so_far = np.cumsum([len({phrase for phrase, case in labels.slots if case in CASES}) for _, labels in pool])

    def f1(model: Scorer) -> str:
        return f"{score(study.results(model), PROTOCOL).f1():.1f}"

    rows = []
    for system in (SYSTEM, "ouchi2015"):
        model = study.model(system, "wac")
        partial = [list(reviewed(model, [document for document, _ in pool], count)) for count in PREDICATES]
        rows.append((f"`{system}`, partial", f1(model), *[f1(model.retrain(examples)) for examples in partial]))
        if system == SYSTEM:
            whole = [Example(next(model.encode([document])), labels) for document, labels in pool]
            full = [whole[: np.searchsorted(so_far, count) + 1] for count in PREDICATES]
            rows.append((f"`{system}`, full", f1(model), *[f1(model.retrain(examples)) for examples in full]))
    table(("Judged predicates", 0, *PREDICATES), *rows)
