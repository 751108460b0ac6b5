"""The losses on gold labels and on the teachers' soft labels. Each is a sum over the batch's phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pas_core.relations import CORE_CASES
from pas_core.scorers.neural.head.layers import take
from pas_core.scorers.neural.head.network import CANDIDATES, FIRST_PASS, MODE, SEVERAL, Head
from pas_core.scorers.neural.learning.loss import RIGHT, Answers, loss
from scripts.starters.batches import TrainingBatch
from scripts.starters.network import EncoderOutput, Network

_TEMPERATURE = 1.4
_EMPTY_THRESHOLD = 0.998  # a slot above this probability of "no argument" is stored as empty
_DETAIL_THRESHOLD = 0.8  # and above this one, its details are not learned
# Weights in the loss, where a core slot has 1.
_OTHER_LAYER_WEIGHT = 0.5
_FIRST_PASS_WEIGHT = 0.4
_DETAIL_WEIGHT = 0.3
_ARC_WEIGHT = 0.25


class SoftLabels(NamedTuple):
    """The mean of the teachers' distributions for one batch."""

    slots: Tensor  # [2, K]: row and relation of the slots that may be filled
    distributions: Tensor  # [K, M]
    detail_slots: Tensor  # [D]: indexes in `slots` of those whose details are learned
    candidates: Tensor  # [D, CANDIDATES]: the most probable nodes
    details: Tensor  # [D, CANDIDATES, columns]: probabilities of the columns of `Head.details`
    arcs: Tensor  # [B, N, N]
    states: Tensor | None  # [tokens, hidden], of the first teacher


@torch.no_grad()
def compute_soft_labels(teachers: Sequence[Network], batch: TrainingBatch, keeps_states: bool) -> SoftLabels:
    outputs = [teacher(batch) for teacher in teachers]
    relations = _get_all_relations(teachers[0].head)
    scores = [
        teacher.head(output.phrases, relations, output.phrases.own)
        for teacher, output in zip(teachers, outputs, strict=True)
    ]
    probabilities = _average_tensors([(score.final / _TEMPERATURE).softmax(-1) for score in scores])
    slots = (probabilities[..., 0] < _EMPTY_THRESHOLD).nonzero().T
    distributions = probabilities[tuple(slots)]
    detail_slots = (distributions[:, 0] < _DETAIL_THRESHOLD).nonzero()[:, 0]
    rows, columns = slots[:, detail_slots]
    candidates = distributions[detail_slots].topk(CANDIDATES).indices
    detail_logits = _average_tensors(
        [
            teacher.head.details(score, rows, candidates, columns)
            for teacher, score in zip(teachers, scores, strict=True)
        ]
    )
    detail_logits /= _TEMPERATURE
    details = torch.cat([detail_logits[..., : MODE.start].sigmoid(), detail_logits[..., MODE].softmax(-1)], -1)
    arcs = _average_tensors([(output.arc_logits / _TEMPERATURE).softmax(-1) for output in outputs])
    states = outputs[0].states.half() if keeps_states else None
    return SoftLabels(slots, distributions.half(), detail_slots, candidates, details.half(), arcs.half(), states)


def compute_gold_loss(head: Head, output: EncoderOutput, answers: Answers) -> Tensor:
    phrases = output.phrases
    arc_losses = functional.cross_entropy(output.arc_logits.mT, phrases.heads, reduction="none")
    is_forward = phrases.heads >= torch.arange(phrases.heads.shape[1], device=phrases.heads.device)
    return loss(head, phrases, answers) + _ARC_WEIGHT * (arc_losses * (phrases.own & is_forward)).sum()


def compute_distillation_loss(head: Head, output: EncoderOutput, labels: SoftLabels) -> Tensor:
    relations = _get_all_relations(head)
    weights = torch.where(relations < len(CORE_CASES), 1.0, _OTHER_LAYER_WEIGHT)
    scores = head(output.phrases, relations, output.phrases.own)
    targets = torch.zeros_like(scores.final)
    targets[..., 0] = 1
    targets[tuple(labels.slots)] = labels.distributions.float()
    targets *= weights[:, None]
    final_loss = -(targets * scores.final.log_softmax(-1)).sum()
    first_loss = -(targets[:, : len(FIRST_PASS)] * take(scores.first, scores.rows).float().log_softmax(-1)).sum()
    rows, columns = labels.slots[:, labels.detail_slots]
    detail_loss = (
        _compute_detail_losses(head.details(scores, rows, labels.candidates, columns), labels) @ weights[columns]
    )
    arc_loss = -((labels.arcs * output.arc_logits.log_softmax(-1)).sum(-1) * output.phrases.own).sum()
    return final_loss + _FIRST_PASS_WEIGHT * first_loss + _DETAIL_WEIGHT * detail_loss + _ARC_WEIGHT * arc_loss


@torch.no_grad()
def compute_core_f1(network: Network, batches: Sequence[TrainingBatch]) -> float:
    """Return the F1 of the uncalibrated argmax in the core cases, to monitor training."""
    correct_count = predicted_count = gold_count = 0
    for batch in batches:
        assert batch.gold is not None
        scores = network.head(network(batch).phrases, batch.gold.relations, batch.gold.judged)
        predictions = scores.final.argmax(-1)
        rows, columns = batch.gold.filled
        is_core = columns < len(CORE_CASES)
        nodes = predictions[rows, columns]
        is_right = batch.gold.bits.gather(1, nodes[:, None])[:, 0] & RIGHT > 0
        correct_count += int((is_core & is_right & (nodes > 0)).sum())
        predicted_count += int((predictions[:, : len(CORE_CASES)] > 0).sum())
        gold_count += int(is_core.sum())
    return 200 * correct_count / max(1, predicted_count + gold_count)


def _compute_detail_losses(logits: Tensor, labels: SoftLabels) -> Tensor:
    """Return [D]. As with gold labels, only filled slots count, and only targets have a form and a mode."""
    targets = labels.details.float()
    flag_losses = functional.binary_cross_entropy_with_logits(
        logits[..., : MODE.start], targets[..., : MODE.start], reduction="none"
    )
    mode_losses = -(targets[..., MODE] * logits[..., MODE].log_softmax(-1)).sum(-1)
    probabilities = labels.distributions[labels.detail_slots].gather(1, labels.candidates).float()
    target_probabilities = probabilities * (labels.candidates > 0)
    several_losses = (flag_losses[..., SEVERAL] + mode_losses * targets[..., SEVERAL]).sum(1)
    form_losses = (flag_losses[..., SEVERAL + 1 :].sum(-1) * target_probabilities).sum(1)
    return several_losses * target_probabilities.sum(1) + form_losses


def _get_all_relations(head: Head) -> Tensor:
    return torch.arange(len(head.relations), device=head.output.device)


def _average_tensors(tensors: Sequence[Tensor]) -> Tensor:
    return torch.stack(list(tensors)).mean(0)
