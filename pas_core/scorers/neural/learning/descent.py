"""The training loop."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from pas_core.batching import batches
from pas_core.scorers.interface import Progress
from pas_core.scorers.neural.learning.muon import Muon

T = TypeVar("T")

_WARM_UP = 0.05  # share of the steps


def schedule(lengths: Sequence[float], limit: int, epochs: int, min_steps: int, rng: random.Random) -> list[list[int]]:
    """The batch of each step. Lengths are blurred, so that batches have little padding but differ between epochs."""
    plan: list[list[int]] = []
    while lengths and (epochs > 0 or len(plan) < min_steps):
        groups = list(batches([length * rng.uniform(0.95, 1.05) + rng.random() for length in lengths], limit))
        rng.shuffle(groups)
        plan += groups
        epochs -= 1
    return plan


def optimizers(
    head: nn.Module, rate: float, encoder: Iterable[Tensor] = (), encoder_rate: float = 0
) -> list[Optimizer]:
    """Muon for the matrices, where it needs far fewer steps than Adam, and Adam for the tables and the rest."""
    matrices: list[Tensor] = [module.weight for module in head.modules() if isinstance(module, nn.Linear)]
    rest = [parameter for parameter in head.parameters() if all(parameter is not matrix for matrix in matrices)]
    result: list[Optimizer] = [torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), fused=True), Muon(matrices, rate)]
    if learned := [weight for weight in encoder if weight.requires_grad]:
        result.append(Muon(learned, encoder_rate))
    return result


def descend(
    optimizers: Sequence[Optimizer], plan: Sequence[T], loss: Callable[[T], Tensor], progress: Progress
) -> Iterator[int]:
    """One step for each batch of the plan, with learning rates that rise briefly and then fall to nothing.

    After each step, it yields how many are done.
    """
    groups = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    parameters = [parameter for group, _ in groups for parameter in group["params"]]
    for step, batch in enumerate(plan):
        progress("Training", step, len(plan))
        for group, peak in groups:
            group["lr"] = peak * min((step + 1) / (_WARM_UP * len(plan) + 1), 1 - step / len(plan))
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        yield step + 1
    progress("Training", len(plan), len(plan))
