"""Runs one stage of the recipe."""

import logging
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn
from torch.nn import functional
from torch.optim import Optimizer

from pas_core.scorers.neural.compute import device, mixed_precision
from pas_core.scorers.neural.learning.descent import optimizers
from pas_core.scorers.neural.learning.muon import Muon
from scripts.starters.batches import TrainingBatch
from scripts.starters.datasets import load_batches
from scripts.starters.network import Network, get_checkpoint_file, load_network
from scripts.starters.objectives import (
    SoftLabels,
    compute_core_f1,
    compute_distillation_loss,
    compute_gold_loss,
    compute_soft_labels,
)
from scripts.starters.recipe import STAGES, Stage

T = TypeVar("T")
logger = logging.getLogger(__name__)

_WARMUP_SHARE = 0.05
_STATE_LOSS_DECAY = 0.8  # the share of its initial weight that the state loss has lost by the last step
_CHECKPOINT_COUNT = 5
_STANDARDISATION_BATCH_COUNT = 4


def train_stage(stage_name: str, work_directory: Path, deadline: float | None = None) -> None:
    """Train and write the stage's checkpoint. The schedule is compressed to end by `deadline`, a Unix time."""
    stage = STAGES[stage_name]
    torch.manual_seed(stage.seed)
    rng = random.Random(stage.seed)
    gold_batches = load_batches(work_directory, f"gold-{stage.batch_size}.pt")
    holdout_batches = load_batches(work_directory, "holdout.pt")
    network = Network(stage, work_directory)
    if stage.initial_stage:
        network.load_checkpoint(get_checkpoint_file(work_directory, stage.initial_stage))
    else:
        network.fit_standardisation(rng.choices(gold_batches, k=_STANDARDISATION_BATCH_COUNT))
    labelled_batches = _label_batches(stage, work_directory) if stage.teachers else []

    heads = nn.ModuleList([network.head, network.projection, network.arcs])
    state_projection = None
    if stage.state_loss_weight:
        teacher_states = labelled_batches[0][1].states
        assert teacher_states is not None
        state_projection = nn.Linear(len(network.state_mean), teacher_states.shape[1], device=device())
        heads.append(state_projection)
    stage_optimizers = optimizers(heads, stage.head_learning_rate) + _create_encoder_optimizers(stage, network)
    groups = [(group, group["lr"]) for optimizer in stage_optimizers for group in optimizer.param_groups]
    parameters = [parameter for group, _ in groups for parameter in group["params"]]
    gold_stream = _cycle_shuffled(gold_batches, rng)
    labelled_stream = _cycle_shuffled(labelled_batches, rng)

    checkpoint_count = 0
    network.train()
    for step, progress in enumerate(_iterate_progress(stage.step_count, deadline), 1):
        for group, peak_rate in groups:
            group["lr"] = peak_rate * min((progress + 1e-3) / _WARMUP_SHARE, (1 - progress) / (1 - _WARMUP_SHARE))
        if rng.random() < stage.gold_share:
            batch = next(gold_stream)
            assert batch.gold is not None
            loss = compute_gold_loss(network.head, network(batch), batch.gold) / stage.batch_size
        else:
            batch, labels = next(labelled_stream)
            output = network(batch)
            loss = compute_distillation_loss(network.head, output, labels) / stage.batch_size
            if state_projection is not None and labels.states is not None:
                with mixed_precision():
                    state_loss = functional.smooth_l1_loss(
                        state_projection(output.states).float(), labels.states.float()
                    )
                loss = loss + stage.state_loss_weight * (1 - _STATE_LOSS_DECAY * progress) * state_loss
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        for optimizer in stage_optimizers:
            optimizer.step()
            optimizer.zero_grad()
        if int(progress * _CHECKPOINT_COUNT) > checkpoint_count:
            checkpoint_count += 1
            _save_and_evaluate(network, stage_name, work_directory, holdout_batches, step)
    _save_and_evaluate(network, stage_name, work_directory, holdout_batches, step)


def _label_batches(stage: Stage, work_directory: Path) -> list[tuple[TrainingBatch, SoftLabels]]:
    teachers = [load_network(work_directory, name) for name in stage.teachers]
    batches = load_batches(work_directory, "unlabelled-*.pt")
    labelled = [(batch, compute_soft_labels(teachers, batch, stage.state_loss_weight > 0)) for batch in batches]
    logger.info("labelled %d phrases in %d batches", sum(batch.phrases.own.sum() for batch in batches), len(batches))
    del teachers
    torch.cuda.empty_cache()
    return labelled


def _create_encoder_optimizers(stage: Stage, network: Network) -> list[Optimizer]:
    trainable = [parameter for parameter in network.backbone.parameters() if parameter.requires_grad]
    matrices = [parameter for parameter in trainable if stage.uses_muon and parameter.ndim == 3]
    others = [parameter for parameter in trainable if not (stage.uses_muon and parameter.ndim == 3)]
    rate = stage.encoder_learning_rate
    result: list[Optimizer] = [Muon(matrices, rate, stage.weight_decay)] if matrices else []
    if others:
        result.append(torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=stage.weight_decay, fused=True))
    return result


def _iterate_progress(step_count: int, deadline: float | None) -> Iterator[float]:
    """Yield, for each step, the share of the steps or of the time that is used up, whichever is larger."""
    start_time = time.time()
    for step in range(step_count):
        time_share = 0.0 if deadline is None else (time.time() - start_time) / max(deadline - start_time, 1)
        if time_share >= 1:
            return
        yield max(step / step_count, time_share)


def _cycle_shuffled(items: Sequence[T], rng: random.Random) -> Iterator[T]:
    while items:
        yield from rng.sample(items, len(items))


def _save_and_evaluate(
    network: Network, stage_name: str, work_directory: Path, holdout_batches: Sequence[TrainingBatch], step: int
) -> None:
    network.save_checkpoint(get_checkpoint_file(work_directory, stage_name))
    logger.info("%s, step %d: holdout F1 %.1f", stage_name, step, compute_core_f1(network.eval(), holdout_batches))
    network.train()
