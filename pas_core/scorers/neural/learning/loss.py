"""Turns what people judged into a loss. A slot that nobody judged has no part in it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pas_core.entities import Entities, Referent, referent, unnumbered
from pas_core.relations import CORE_CASES, MODES, layer_of, split_exophor
from pas_core.scorers.neural.compute import on_device
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.head.batch import FIXED, Batch
from pas_core.scorers.neural.head.honorifics import count_honorifics
from pas_core.scorers.neural.head.layers import take
from pas_core.scorers.neural.head.network import APPROXIMATE, CANDIDATES, FIRST_PASS, MODE, NUMBERED, SEVERAL, Head
from pas_core.scorers.neural.windows import Window, windows
from pas_core.slots import Labels, Target, Targets

_OTHER_LAYERS = 0.5  # weights in the loss, where a core slot has 1
_FIRST_PASS = 0.4
_DETAILS = 0.3
_LISTED = 0.15  # any mention is right, but the guideline prefers the one that was listed: the nearest

# What is known of each candidate of a filled slot, as bits. The bits above these hold 1 + the index of its mode.
RIGHT, _IS_LISTED, _IS_APPROXIMATE, _IS_NUMBERED, _MODE_UNIT = 1, 2, 4, 8, 16


class Lesson(NamedTuple):
    """The judged slots of one window."""

    window: Window
    empty: NDArray[np.bool_]  # [N, relations]: judged, and empty
    filled: NDArray[np.int64]  # [slots, 2]: the phrase's place in the window, and the relation's index
    answers: NDArray[np.uint8]  # [slots, M]: bits

    @property
    def judged(self) -> NDArray[np.int64]:
        """The places in the window of the phrases that have a judged slot."""
        return np.union1d(np.flatnonzero(self.empty.any(1)), self.filled[:, 0])


class Answers(NamedTuple):
    """A batch's lessons as tensors, for only the relations that they judge."""

    relations: Tensor  # [R]: indexes in the head's relations, starting with the first pass's
    judged: Tensor  # [B, N]: the phrases that have a judged slot, which are the rows below
    empty: Tensor  # [rows, R]
    filled: Tensor  # [2, slots]: row, and place in `relations`
    bits: Tensor  # [slots, M]


def relations_of(labels: Iterable[Labels]) -> list[str]:
    """The relations that have a target somewhere."""
    return sorted({relation for each in labels for (_, relation), targets in each.slots.items() if targets})


def lessons(encoding: Encoding, labels: Labels, relations: Sequence[str]) -> Iterator[Lesson]:
    """A lesson for each window in which something is judged."""
    entities = Entities(labels.slots)
    columns = {relation: at for at, relation in enumerate(relations)}
    complete = np.array([layer_of(relation) in labels.complete for relation in relations])
    by_phrase: dict[int, dict[str, Targets]] = {}
    for (phrase, relation), targets in labels.slots.items():
        by_phrase.setdefault(phrase, {})[relation] = targets
    for window in windows(encoding):
        phrases = window.phrases.tolist()
        nodes = {candidate: node for node, candidate in enumerate([*FIXED, *phrases])}
        empty = np.zeros((len(phrases), len(relations)), bool)
        empty[window.own] = complete
        filled, answers = [], []
        for place in window.own:
            for relation, targets in by_phrase.get(phrases[place], {}).items():
                if relation in columns:
                    empty[place, columns[relation]] = not targets
                    if targets:
                        filled.append((place, columns[relation]))
                        answers.append(_bits(targets, entities, nodes))
        bits = np.array(answers, np.uint8).reshape(-1, len(nodes))
        lesson = Lesson(window, empty, np.array(filled, np.int64).reshape(-1, 2), bits)
        if len(lesson.judged):
            yield lesson


def honorifics_in(taught: Sequence[Lesson]) -> int:
    """How many judged phrases have an honorific."""
    features = [lesson.window.encoding.features[lesson.window.phrases[lesson.judged]] for lesson in taught]
    return count_honorifics(torch.from_numpy(np.concatenate(features))) if features else 0


def _bits(targets: Targets, entities: Entities, nodes: dict[Referent | None, int]) -> list[int]:
    bits = [0] * len(nodes)
    for target in targets:
        if target.is_optional_mark:
            listed = nodes.get(None)
        else:
            listed = nodes.get(unnumbered(referent(target)))
            for other in nodes.keys() & map(unnumbered, entities.equivalents(target)):
                bits[nodes[other]] |= RIGHT
        if listed is not None:
            bits[listed] = RIGHT | _IS_LISTED | _written(target, targets)
    return bits


def _written(target: Target, targets: Targets) -> int:
    # A slot's first target has no mode, so it takes that of the second.
    mode = (target.mode or targets[1].mode) if len(targets) > 1 else ""
    numbered = target.is_exophor and split_exophor(target.text)[1] is not None
    mode_bits = _MODE_UNIT * (1 + MODES.index(mode)) if mode in MODES else 0
    return _IS_APPROXIMATE * target.approximate | _IS_NUMBERED * numbered | mode_bits


def collate_answers(group: Sequence[Lesson], batch: Batch) -> Answers:
    count, size, nodes = batch.allowed.shape
    empty = np.zeros((count, size, group[0].empty.shape[1]), bool)
    judged = np.zeros((count, size), bool)
    for at, lesson in enumerate(group):
        empty[at, : len(lesson.empty)], judged[at, lesson.judged] = lesson.empty, True
    window = np.repeat(np.arange(count), [len(lesson.filled) for lesson in group])
    place, relation = np.concatenate([lesson.filled for lesson in group]).T
    relations = np.union1d(np.arange(len(FIRST_PASS)), np.union1d(np.flatnonzero(empty.any((0, 1))), relation))
    bits = np.concatenate([np.pad(each.answers, ((0, 0), (0, nodes - each.answers.shape[1]))) for each in group])
    bits *= batch.allowed.cpu().numpy()[window, place]
    # A slot none of whose answers is a candidate cannot be learned, and must not be learned as empty.
    reachable = bits.any(1)
    row = (judged.cumsum() - 1).reshape(judged.shape)[window, place]
    filled = np.stack([row, np.searchsorted(relations, relation)])[:, reachable]
    arrays = relations, judged, empty[judged][:, relations], filled, bits[reachable]
    return Answers(*map(on_device, arrays))


def loss(head: Head, batch: Batch, answers: Answers, temperatures: Tensor | None = None) -> Tensor:
    """Summed over the judged slots. The logits are divided by the `temperatures` of the head's relations."""
    scores = head(batch, answers.relations, answers.judged)
    first, final = take(scores.first, scores.rows), scores.final
    if temperatures is not None:
        first, final = first / temperatures[: len(FIRST_PASS), None], final / temperatures[answers.relations, None]
    weights = torch.where(answers.relations < len(CORE_CASES), 1.0, _OTHER_LAYERS)
    row, column = answers.filled
    # Details are only ever read of the best candidates, so they are learned on those, and on the true targets.
    nodes = (scores.final.detach()[row, column] + 1e3 * (answers.bits & _IS_LISTED)).topk(CANDIDATES).indices
    details = head.details(scores, row, nodes, answers.relations[column])
    return (
        _choice_loss(final, answers, weights)
        + _FIRST_PASS * _choice_loss(first, answers, weights)
        + _DETAILS * _details_loss(details, answers.bits.gather(1, nodes)) @ weights[column]
    )


def _choice_loss(logits: Tensor, answers: Answers, weights: Tensor) -> Tensor:
    """Minus the log of the probability of all right answers together. The logits may be of the first relations only."""
    count = logits.shape[1]
    log_p = logits.log_softmax(2)
    scored = answers.filled[1] < count
    (row, column), bits = answers.filled[:, scored], answers.bits[scored]
    rows = log_p[row, column]
    right = rows.masked_fill(bits & RIGHT == 0, -torch.inf).logsumexp(1)
    listed = bits & _IS_LISTED > 0
    listed = torch.where(listed.any(1, keepdim=True), listed, bits > 0)
    preferred = rows.masked_fill(~listed, -torch.inf).logsumexp(1)
    empty = (log_p[..., 0] * answers.empty[:, :count] * weights[:count]).sum()
    return -empty - torch.lerp(right, preferred, _LISTED) @ weights[column]


def _details_loss(details: Tensor, bits: Tensor) -> Tensor:
    """From details [slots, candidates, columns]: [slots]."""
    listed, mode = bits & _IS_LISTED > 0, (bits // _MODE_UNIT).long() - 1
    total = functional.cross_entropy(details[..., MODE].mT, mode, ignore_index=-1, reduction="none")
    for column, truth, counted in (
        (SEVERAL, mode >= 0, 1),
        (APPROXIMATE, bits & _IS_APPROXIMATE > 0, listed),
        (NUMBERED, bits & _IS_NUMBERED > 0, listed),
    ):
        errors = functional.binary_cross_entropy_with_logits(details[..., column], truth.float(), reduction="none")
        total = total + errors * counted
    return total.sum(1)
