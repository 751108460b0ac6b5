"""A BERT-style encoder whose layers' weights are stacked in one tensor of each kind.

A GPU step is bound by kernel launches. With stacks, merging LoRA, casting and the optimizer each take a few launches
for all layers together.
"""

import json
from collections.abc import Sequence

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from pas_core.scorers.neural.compute import fast_dtype, mixed_precision
from scripts.starters.batches import MASK_TOKEN_ID, UNKNOWN_TOKEN_ID, TokenBatch
from scripts.starters.recipe import Stage

# The paths of a layer's modules in a Hugging Face checkpoint.
LINEAR_PATHS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attention_output": "attention.output.dense",
    "intermediate": "intermediate.dense",
    "output": "output.dense",
}
LAYER_PATHS = {**LINEAR_PATHS, "attention_norm": "attention.output.LayerNorm", "output_norm": "output.LayerNorm"}
EMBEDDING_PATHS = {
    "words": "word_embeddings.weight",
    "positions": "position_embeddings.weight",
    "token_types": "token_type_embeddings.weight",
    "norm_weight": "LayerNorm.weight",
    "norm_bias": "LayerNorm.bias",
}
_MASK_LOGIT = -1e4

LayerWeights = dict[str, tuple[Tensor, Tensor]]  # each module's weight and bias


class Backbone(nn.Module):
    token_rows: Tensor  # for each XLM-R token id, its row in the embedding table

    def __init__(self, stage: Stage, vocabulary: Sequence[int]) -> None:
        super().__init__()
        self.stage = stage
        self.config = json.loads(stage.encoder.download_file("config.json").read_text(encoding="utf-8"))
        self.embeddings = nn.ParameterDict()
        self.weights = nn.ParameterDict()
        self.biases = nn.ParameterDict()
        self._load_pretrained()
        self.requires_grad_(not stage.lora_rank)

        token_rows = torch.arange(MASK_TOKEN_ID + 1)
        if stage.prunes_vocabulary:
            self.embeddings["words"] = self.embeddings["words"].detach()[list(vocabulary)]
            token_rows.fill_(vocabulary.index(UNKNOWN_TOKEN_ID))
            token_rows[list(vocabulary)] = torch.arange(len(vocabulary))
        self.embeddings["words"].requires_grad_(stage.prunes_vocabulary)
        self.register_buffer("token_rows", token_rows, persistent=False)

        self.lora_down = nn.ParameterDict()
        self.lora_up = nn.ParameterDict()
        for name in LINEAR_PATHS if stage.lora_rank else ():
            depth, output_size, input_size = self.weights[name].shape
            self.lora_down[name] = torch.randn(depth, stage.lora_rank, input_size) * input_size**-0.5
            self.lora_up[name] = torch.zeros(depth, output_size, stage.lora_rank)

    def forward(self, tokens: TokenBatch) -> Tensor:
        """Return the last layer's states without padding: [tokens, hidden]."""
        with mixed_precision():
            states = self._embed_tokens(tokens)
            bias = (~tokens.mask * _MASK_LOGIT).to(fast_dtype())[:, None, None]
        layers = self._merge_layers()
        with mixed_precision():
            for layer in layers:
                states = self._apply_layer(layer, states, bias)
        return states.flatten(0, 1).index_select(0, tokens.indexes).float()

    def _load_pretrained(self) -> None:
        prefix = "roberta." if self.config["model_type"] == "xlm-roberta" else ""
        with safe_open(self.stage.encoder.download_file("model.safetensors"), "pt") as checkpoint:
            for name, path in EMBEDDING_PATHS.items():
                self.embeddings[name] = checkpoint.get_tensor(f"{prefix}embeddings.{path}").float()
            for name, path in LAYER_PATHS.items():
                modules = [f"{prefix}encoder.layer.{index}.{path}" for index in range(self.stage.encoder.depth)]
                self.weights[name] = torch.stack([checkpoint.get_tensor(f"{key}.weight") for key in modules]).float()
                self.biases[name] = torch.stack([checkpoint.get_tensor(f"{key}.bias") for key in modules]).float()

    def _merge_layers(self) -> list[LayerWeights]:
        """Add the adapters to the weights, cast the linear layers, and fuse query, key and value."""
        stacks = {name: (self.weights[name], self.biases[name]) for name in LAYER_PATHS}
        for name in LINEAR_PATHS:
            weight, bias = stacks[name]
            if self.stage.lora_rank:
                weight = torch.baddbmm(weight, self.lora_up[name], self.lora_down[name])
            stacks[name] = weight.to(fast_dtype()), bias.to(fast_dtype())
        weights, biases = zip(*[stacks.pop(name) for name in ("query", "key", "value")], strict=True)
        stacks["attention_input"] = torch.cat(weights, 1), torch.cat(biases, 1)
        modules = [zip(weight.unbind(), bias.unbind(), strict=True) for weight, bias in stacks.values()]
        return [dict(zip(stacks, layer, strict=True)) for layer in zip(*modules, strict=True)]

    def _embed_tokens(self, tokens: TokenBatch) -> Tensor:
        ids = tokens.ids
        if self.training:
            is_masked = torch.rand(ids.shape, device=ids.device) < self.stage.mask_rate
            is_masked[:, 0] = False
            ids = ids.masked_fill(is_masked, MASK_TOKEN_ID)
        tables = self.embeddings
        first_position = self.config["pad_token_id"] + 1 if self.config["model_type"] == "xlm-roberta" else 0
        positions = tables["positions"][first_position : first_position + ids.shape[1]]
        states = functional.embedding(self.token_rows[ids], tables["words"]) + positions + tables["token_types"][0]
        return self._apply_dropout(self._normalize_states(states, tables["norm_weight"], tables["norm_bias"]))

    def _apply_layer(self, layer: LayerWeights, states: Tensor, bias: Tensor) -> Tensor:
        projected = functional.linear(states, *layer["attention_input"])
        queries, keys, values = projected.unflatten(-1, (3, self.config["num_attention_heads"], -1)).permute(
            2, 0, 3, 1, 4
        )
        attended = functional.scaled_dot_product_attention(queries, keys, values, bias).transpose(1, 2).flatten(2)
        update = functional.linear(attended, *layer["attention_output"])
        states = self._normalize_states(states + self._apply_dropout(update), *layer["attention_norm"])
        update = functional.linear(functional.gelu(functional.linear(states, *layer["intermediate"])), *layer["output"])
        return self._normalize_states(states + self._apply_dropout(update), *layer["output_norm"])

    def _normalize_states(self, states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return functional.layer_norm(states, weight.shape, weight, bias, self.config["layer_norm_eps"])

    def _apply_dropout(self, states: Tensor) -> Tensor:
        return functional.dropout(states, self.stage.encoder_dropout, self.training)
