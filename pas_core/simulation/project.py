"""A project in memory, with the same ways of proposing, retraining and measuring as the app."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from pas_core.metrics import Score
from pas_core.proposals import Annotated, Proposals, filled_in
from pas_core.relations import CORE_CASES, Layer
from pas_core.review import gate
from pas_core.review.error_counts import AuditCounts, DocumentCounts, Exposure, count_audit, count_document
from pas_core.review.gate import Sample
from pas_core.review.quality import QualityEstimate, estimate_quality
from pas_core.review.sampling import Status, training_sample
from pas_core.review.selection import effort
from pas_core.review.stopping import AuditProgress, get_status, select_reference_versions
from pas_core.review.uncertainty import Array, f1_counts, share_of
from pas_core.scorers.interface import Example, Scorer
from pas_core.simulation.annotator import Annotator, answers
from pas_core.slots import Labels, Slots

LAYERS = Layer.CORE
HELD_OUT = 5  # one document in so many


@dataclass(eq=False)
class Text:
    gold: Sample
    labels: Labels = field(default_factory=Labels)
    proposals: Proposals = field(default_factory=dict)
    version: int = 0  # of the model that made `proposals`
    is_evaluation: bool = False  # it is judged blind
    _history: dict[int, Proposals] = field(default_factory=dict)  # of an evaluation document, by model version
    _shown: Proposals = field(default_factory=dict)
    _shown_versions: dict[int, int] = field(default_factory=dict)
    _f1_counts: Array | None = None
    _counts: DocumentCounts | None = None
    _audit_counts: AuditCounts | None = None

    @property
    def size(self) -> int:
        return len(self.gold.document.phrases)

    @property
    def is_complete(self) -> bool:
        return LAYERS in self.labels.complete

    @property
    def predicates(self) -> set[int]:
        return {phrase for (phrase, case), targets in self.gold.labels.slots.items() if targets and case in CORE_CASES}

    @property
    def exported(self) -> Slots:
        return {**self.labels.slots, **filled_in(self.labels, self.proposals, LAYERS)}

    @property
    def annotated(self) -> Annotated:
        return Annotated(self.gold.document, self.labels, self.proposals)

    @property
    def sample(self) -> Sample:
        """As the app would know it: without the gold."""
        return self.gold._replace(labels=self.labels)

    @property
    def f1_counts(self) -> Array:
        """The numerator and the denominator of the export's true F1."""
        if self._f1_counts is None:
            self._f1_counts = f1_counts([Score().add(self.gold.document, self.gold.labels.slots, self.exported)])[0]
        return self._f1_counts

    @property
    def counts(self) -> DocumentCounts:
        if self._counts is None:
            exposure = Exposure(self._shown, self._shown_versions) if self._shown_versions else None
            self._counts = count_document(self.annotated, LAYERS, exposure)
        return self._counts

    @property
    def audit_counts(self) -> AuditCounts:
        if self._audit_counts is None:
            history = {**self._history, self.version: self.proposals}
            versions = {number: history[number] for number in select_reference_versions(history)}
            self._audit_counts = count_audit(self.annotated, LAYERS, versions)
        return self._audit_counts

    def judge(self, phrases: Collection[int], annotator: Annotator, rng: random.Random) -> int:
        """With no phrases, deal with each proposed predicate and each missed one, and finish. Returns how many."""
        if is_whole := not phrases:
            proposed = {phrase for phrase, _ in filled_in(self.labels, self.proposals, LAYERS)}
            phrases = sorted((proposed | self.predicates) - {phrase for phrase, _ in self.labels.slots})
        shown = None if self.is_evaluation else self.proposals
        self.labels.slots.update(answers(self.gold, phrases, shown, annotator, rng))
        if shown is not None:
            unseen = set(range(self.size) if is_whole else phrases) - self._shown_versions.keys()
            self._shown |= {key: proposal for key, proposal in shown.items() if key[0] in unseen}
            self._shown_versions |= dict.fromkeys(unseen, self.version)
        if is_whole:
            self.labels.complete = LAYERS
        self._f1_counts = self._counts = self._audit_counts = None
        return len(phrases)

    def take(self, proposals: Proposals, version: int) -> None:
        if self.is_evaluation:
            self._history[self.version] = self.proposals
        self.proposals, self.version = proposals, version
        self._f1_counts = self._counts = self._audit_counts = None


class Project:
    def __init__(
        self,
        gold: Sequence[Sample],
        starter: Scorer,
        rng: random.Random,
        annotator: Annotator = Annotator(),  # noqa: B008
        holds_out: bool = True,
    ) -> None:
        shuffled = rng.sample(gold, len(gold))
        self.held_out = shuffled[: len(gold) // HELD_OUT] if holds_out else []
        self.texts = [Text(sample) for sample in shuffled[len(self.held_out) :]]
        self.starter = self.live = starter
        self.rng = rng
        self.opened = self._shown = 0
        self._annotator = annotator
        self._spent = 0.0
        self._predicates = sum(len(text.predicates) for text in self.texts)
        self._whole = effort(self._predicates, sum(text.size for text in self.texts))
        self._judged: dict[Text, None] = {}  # in the order in which they were last judged
        self._versions = 0
        self._propose()

    @property
    def effort(self) -> float:
        """As a share of reading everything once."""
        return self._spent / self._whole

    @property
    def reviewed(self) -> float:
        return self._shown / self._predicates

    @property
    def export_f1(self) -> float:
        return float(share_of(np.array([text.f1_counts for text in self.texts]).sum(0)))

    @property
    def audited(self) -> list[Text]:
        return [text for text in self.texts if text.is_evaluation and text.is_complete]

    @property
    def audit_progress(self) -> AuditProgress:
        finished = len(self.audited)
        return AuditProgress(finished, sum(text.is_evaluation for text in self.texts) - finished)

    def review(self, text: Text, phrases: Collection[int]) -> None:
        shown = text.judge(phrases, self._annotator, self.rng)
        self.opened += 1
        self._shown += shown
        self._spent += effort(shown, text.size)
        self._judged.pop(text, None)
        self._judged[text] = None

    def retrain(self) -> None:
        texts = training_sample([text for text in reversed(self._judged) if not text.is_evaluation])
        if not texts:
            return
        self._versions += 1
        new = self.starter.retrain([Example(text.gold.encoding, text.labels) for text in texts], seed=self._versions)
        audited = [text.sample for text in self.audited]
        unfinished = [text.sample for text in self.texts if not text.is_complete]
        _, verdict = gate.assess(new, self.live, self.starter, audited, lambda most: unfinished[:most], LAYERS)
        if verdict.passes:
            self.live = new
            self._propose()

    def estimate_quality(self) -> QualityEstimate:
        return estimate_quality([text.counts for text in self.texts], [text.audit_counts for text in self.audited])

    def get_status(self, estimate: QualityEstimate, target: float) -> Status:
        return get_status(estimate, target, self.audit_progress, all(text.is_complete for text in self.texts))

    def _propose(self) -> None:
        self.heldout_f1 = Score.of(gate.scores_of(self.live, self.held_out, LAYERS)).f1()
        texts = [text for text in self.texts if text.is_evaluation or not text.is_complete]
        for text, proposals in zip(texts, self.live.propose([t.gold.encoding for t in texts], LAYERS), strict=True):
            text.take(proposals, self._versions)
