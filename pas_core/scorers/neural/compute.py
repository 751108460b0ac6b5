"""Where the networks run, and in what precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from numpy.typing import ArrayLike
from safetensors.torch import save
from torch import Tensor, nn


@cache
def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def on_device(values: ArrayLike) -> Tensor:
    return torch.as_tensor(values, device=device())


@cache
def fast_dtype() -> torch.dtype:
    """bfloat16 where the hardware multiplies it. Where it is only emulated, it is slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def prefers_integers() -> bool:
    """Whether the encoder is best run in 8 bits: on x86 without bfloat16, where float32 is much slower."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512") and torch.backends.mkldnn.is_available()
    return device().type == "cpu" and is_x86 and fast_dtype() == torch.float32


def mixed_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=fast_dtype() == torch.bfloat16)


def half_precision_bytes(weights: dict[str, Tensor]) -> bytes:
    """As a safetensors file."""
    return save({name: weight.detach().to("cpu", torch.float16).contiguous() for name, weight in weights.items()})


@contextmanager
def seeded(seed: int, cpu_only: bool = False) -> Iterator[None]:
    """Seeds torch, and gives the caller's random state back afterwards.

    Reading a GPU's state starts CUDA on it, so no GPU is touched but the one that is used.
    """
    gpus = [] if cpu_only or device().type == "cpu" else [torch.cuda.current_device()]
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        yield


class Dropout(nn.Module):
    """Dropout that cuts eight decisions from each random number: on a CPU, drawing them is most of the cost."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = round(rate * 256)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        bytes_ = draws.view(torch.uint8)[: values.numel()].view(values.shape)
        kept = bytes_.to(values.dtype).sub_(self.dropped - 1).clamp_(0, 1)
        return values * kept.mul_(256 / (256 - self.dropped))
