"""The Muon optimiser (Jordan et al. 2024). torch's own always works in bfloat16, which crawls on most processors."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from pas_core.scorers.neural.compute import fast_dtype

_MOMENTUM = 0.9
_QUINTIC = 3.4445, -4.7750, 2.0315  # five rounds of this polynomial bring every singular value near to 1


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum of each matrix, scaled so that Adam's learning rates suit it.

    A parameter with three dimensions is a stack of independent matrices.
    """

    def __init__(self, matrices: Iterable[Tensor], rate: float, weight_decay: float = 0.1) -> None:
        super().__init__(matrices, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM).to(fast_dtype())
            stack = _view_as_wide_stack(matrix)
            by_shape[stack.shape[1:]].append((stack, _view_as_wide_stack(direction)))
        for (_, columns), pairs in by_shape.items():
            stacks, directions = zip(*pairs, strict=True)
            updates = _orthogonalised(torch.cat(directions)).split([len(stack) for stack in stacks])
            for stack, update in zip(stacks, updates, strict=True):
                stack.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"] * 0.2 * columns**0.5)


def _view_as_wide_stack(matrix: Tensor) -> Tensor:
    """Return a view of shape [matrices, rows, columns] with rows <= columns."""
    stack = matrix if matrix.ndim == 3 else matrix[None]
    return stack if stack.shape[1] <= stack.shape[2] else stack.mT


def _orthogonalised(wide: Tensor) -> Tensor:
    """Newton-Schulz iteration on [matrices, rows, columns]."""
    a, b, c = _QUINTIC
    wide = wide / torch.linalg.vector_norm(wide, dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(5):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), wide, beta=a)
    return wide
