"""The trainable model: a backbone, the product's head, and an auxiliary dependency scorer."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from pas_core.scorers.neural.compute import Dropout, device, half_precision_bytes, mixed_precision
from pas_core.scorers.neural.encoder.tokens import PARTS
from pas_core.scorers.neural.head.batch import Batch
from pas_core.scorers.neural.head.network import Head
from scripts.starters.backbone import Backbone
from scripts.starters.batches import TrainingBatch
from scripts.starters.datasets import load_info
from scripts.starters.recipe import STAGES, Stage

_VECTOR_WIDTH = 384
_HEAD_WIDTH = 256
_ARC_WIDTH = 128
_MASK_LOGIT = -1e4


class EncoderOutput(NamedTuple):
    phrases: Batch  # with its vectors filled in
    states: Tensor  # [tokens, hidden], standardised
    arc_logits: Tensor  # [B, N, N]: each phrase's dependency head, or the phrase itself if the window lacks one


class Network(nn.Module):
    """The dependency scorer is not exported. It keeps syntax in the token states, which the parser reads."""

    state_mean: Tensor
    state_std: Tensor

    def __init__(self, stage: Stage, work_directory: Path) -> None:
        super().__init__()
        info = load_info(work_directory)
        self.backbone = Backbone(stage, info.vocabulary)
        hidden_size = self.backbone.config["hidden_size"]
        self.register_buffer("state_mean", torch.zeros(hidden_size))
        self.register_buffer("state_std", torch.ones(hidden_size))
        self.pooling_dropout = nn.Dropout(1.5 * stage.encoder_dropout)
        self.projection = nn.Linear(PARTS * hidden_size, _VECTOR_WIDTH, bias=False)
        nn.init.normal_(self.projection.weight, std=(PARTS * hidden_size) ** -0.5)
        self.arcs = nn.Linear(PARTS * hidden_size, 2 * _ARC_WIDTH)
        self.head = Head(info.relations, _VECTOR_WIDTH, _HEAD_WIDTH, info.honorific_count)
        for name, module in list(self.head.named_modules()):
            if isinstance(module, Dropout):  # torch's own is one kernel on a GPU
                self.head.set_submodule(name, nn.Dropout(stage.head_dropout))
        self._checkpoint_keys = {name for name, parameter in self.named_parameters() if parameter.requires_grad}
        self._checkpoint_keys |= {"state_mean", "state_std"}
        self.to(device()).eval()

    def forward(self, batch: TrainingBatch) -> EncoderOutput:
        states = (self.backbone(batch.tokens) - self.state_mean) / self.state_std
        parts = functional.embedding_bag(batch.tokens.span_tokens, states, batch.tokens.span_offsets)
        pooled = self.pooling_dropout(parts.view(-1, PARTS * states.shape[1]))
        with mixed_precision():
            vectors = self.projection(pooled)
            arc_vectors = self.arcs(pooled)
        is_phrase = batch.phrases.real
        vectors = _pad_phrases(functional.layer_norm(vectors.float(), (_VECTOR_WIDTH,)), is_phrase)
        dependents, heads = _pad_phrases(arc_vectors.float(), is_phrase).chunk(2, -1)
        is_candidate = is_phrase[:, None].expand(-1, is_phrase.shape[1], -1).triu()
        arc_logits = (dependents @ heads.mT * _ARC_WIDTH**-0.5).masked_fill(~is_candidate, _MASK_LOGIT)
        return EncoderOutput(batch.phrases._replace(vectors=vectors), states, arc_logits)

    @torch.no_grad()
    def fit_standardisation(self, batches: list[TrainingBatch]) -> None:
        states = torch.cat([self.backbone(batch.tokens) for batch in batches])
        self.state_mean.copy_(states.mean(0))
        self.state_std.copy_(states.std(0).clamp(min=0.01))

    def save_checkpoint(self, file: Path) -> None:
        """Write all but the frozen pretrained weights, atomically."""
        weights = {name: weight for name, weight in self.state_dict().items() if name in self._checkpoint_keys}
        temporary_file = file.with_suffix(".partial")
        temporary_file.write_bytes(half_precision_bytes(weights))
        temporary_file.replace(file)

    def load_checkpoint(self, file: Path) -> None:
        weights = load_file(file)
        self.load_state_dict({**self.state_dict(), **{name: weights[name] for name in self._checkpoint_keys}})


def get_checkpoint_file(work_directory: Path, stage_name: str) -> Path:
    return work_directory / f"{stage_name}.safetensors"


def load_network(work_directory: Path, stage_name: str) -> Network:
    network = Network(STAGES[stage_name], work_directory)
    network.load_checkpoint(get_checkpoint_file(work_directory, stage_name))
    return network.requires_grad_(False)


def _pad_phrases(values: Tensor, is_phrase: Tensor) -> Tensor:
    """Scatter [phrases, width] into [B, N, width]."""
    return values.new_zeros(*is_phrase.shape, values.shape[1]).masked_scatter(is_phrase[..., None], values)
