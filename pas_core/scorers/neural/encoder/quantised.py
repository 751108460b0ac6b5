"""Linear layers that multiply 8-bit integers, for x86 processors that have no bfloat16.

Plain 8-bit quantisation ruins an encoder, because a few dimensions of its states are a hundred times the rest. So each
input is centred and evened out by its spread in a sample, as in SmoothQuant (Xiao et al. 2023), and then each token
gets a scale of its own.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_MIDDLE = 128  # the byte that stands for 0


class QuantisedLinear(nn.Module):
    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        """`sample` holds typical inputs: [tokens, inputs]."""
        super().__init__()
        weight, centre = linear.weight, sample.mean(0)
        spread = (sample - centre).square().mean(0).sqrt()
        # The square root shares the unevenness between the inputs and the weights.
        evening = (spread.clamp(min=float(spread.median()) + 1e-6) / weight.norm(dim=0).clamp(min=1e-6)).sqrt()
        self._gain, self._offset = 1 / evening, -centre / evening
        self._bias = weight @ centre + (0 if linear.bias is None else linear.bias)
        weight = weight * evening
        # Without VNNI, two products are added in 16 bits, where they fit only if the weights have 7.
        largest = 127 if torch.cpu._is_vnni_supported() else 63
        self._scales = weight.abs().amax(1).clamp(min=1e-9) / largest
        self._zeros = torch.zeros(len(weight), dtype=torch.int64)
        self._packed = torch.ops.onednn.qlinear_prepack(weight.div_(self._scales[:, None]).round_().char(), None)

    def forward(self, values: Tensor) -> Tensor:
        even = torch.addcmul(self._offset, values.flatten(0, -2), self._gain)
        steps = torch.maximum(even.amax(1, keepdim=True), -even.amin(1, keepdim=True)).clamp_(min=1e-9) / (_MIDDLE - 1)
        integers = even.div_(steps).add_(_MIDDLE + 0.5).byte()
        products = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _MIDDLE, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, steps, out=products).unflatten(0, values.shape[:-1])


@torch.inference_mode()
def quantise(layers: nn.Module, run_sample: Callable[[], object]) -> None:
    """Replace each linear layer that `run_sample` goes through, as it does so."""
    for name, module in list(layers.named_modules()):
        if isinstance(module, nn.Linear):

            def replace(linear: nn.Linear, inputs: tuple[Tensor, ...], name: str = name) -> None:
                layers.set_submodule(name, QuantisedLinear(linear, inputs[0].flatten(0, -2)))

            module.register_forward_pre_hook(replace)
    run_sample()
