"""Low-rank adapters (LoRA): all that a model has to store of its fine-tuned encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.scorers.neural.compute import Dropout

_DROPOUT = 0.1


class AdaptedLinear(nn.Module):
    """A frozen linear layer, plus a product of two thin matrices that is learned."""

    def __init__(self, frozen: nn.Linear, down: Tensor, up: Tensor) -> None:
        super().__init__()
        self.frozen, self.down, self.up = frozen, down, up

    def forward(self, values: Tensor) -> Tensor:
        flat = values.flatten(0, -2).to(self.frozen.weight.dtype)
        thin = functional.linear(flat, self.down.to(flat.dtype))
        return self.frozen(flat).addmm_(thin, self.up.to(flat.dtype).T).unflatten(0, values.shape[:-1])


def transformer_layers(model: nn.Module) -> nn.ModuleList:
    return next(module for module in model.modules() if isinstance(module, nn.ModuleList))


def new_adapters(layers: nn.ModuleList, first: int, rank: int) -> dict[str, Tensor]:
    """Adapters that change nothing yet, for each linear layer from transformer layer `first` up."""
    adapters = {}
    for name, module in layers.named_modules():
        if isinstance(module, nn.Linear) and int(name.partition(".")[0]) >= first:
            adapters[f"{name}.down"] = torch.randn(rank, module.in_features) * module.in_features**-0.5
            adapters[f"{name}.up"] = torch.zeros(module.out_features, rank)
    return adapters


def attach(layers: nn.ModuleList, adapters: dict[str, Tensor]) -> None:
    """For training: the adapters stay apart, so that gradients reach them."""
    for name, linear in _adapted(layers, adapters):
        layers.set_submodule(name, AdaptedLinear(linear, adapters[f"{name}.down"], adapters[f"{name}.up"]))
        parent = layers.get_submodule(name.rpartition(".")[0])
        if name.endswith("dense") and isinstance(getattr(parent, "dropout", None), nn.Dropout):
            parent.dropout = Dropout(_DROPOUT)


def merge(layers: nn.ModuleList, adapters: dict[str, Tensor]) -> None:
    """For inference: once added into the weights, the adapters cost nothing."""
    for name, linear in _adapted(layers, adapters):
        merged = torch.addmm(linear.weight, adapters[f"{name}.up"].float(), adapters[f"{name}.down"].float())
        linear.weight = nn.Parameter(merged, requires_grad=False)


def _adapted(layers: nn.ModuleList, adapters: dict[str, Tensor]) -> list[tuple[str, nn.Linear]]:
    names = [key.removesuffix(".up") for key in adapters if key.endswith(".up")]
    linears = {name: module for name, module in layers.named_modules() if isinstance(module, nn.Linear)}
    return [(name, linears[name]) for name in names]
