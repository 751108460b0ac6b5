"""An encoder that is stored in the model's own directory, with its large matrices in 8 bits."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load, save
from tokenizers import Tokenizer
from torch import Tensor

from pas_core.errors import InputError
from pas_core.scorers.neural.encoder.identity import EncoderIdentity, compute_fingerprint
from pas_core.scorers.neural.encoder.pretrained import XLMR_TOKENS, PretrainedEncoder

_CONFIG_FILE = "backbone.json"
_WEIGHTS_FILE = "backbone.safetensors"
_TOKENIZER_FILE = "tokenizer.json"
_SCALE_SUFFIX = ".scale"


class EncoderBundle(NamedTuple):
    """The contents of the files. They are held in memory, because a model's directory may be temporary."""

    config: bytes
    weights: bytes
    tokenizer: bytes


def read_bundle(model_directory: Path) -> EncoderBundle:
    return EncoderBundle(
        *[(model_directory / name).read_bytes() for name in (_CONFIG_FILE, _WEIGHTS_FILE, _TOKENIZER_FILE)]
    )


def write_bundle(bundle: EncoderBundle, model_directory: Path) -> None:
    (model_directory / _CONFIG_FILE).write_bytes(bundle.config)
    (model_directory / _WEIGHTS_FILE).write_bytes(bundle.weights)
    (model_directory / _TOKENIZER_FILE).write_bytes(bundle.tokenizer)


def quantize_weights(weights: Mapping[str, Tensor]) -> bytes:
    """Serialize a Hugging Face state dict. Each matrix becomes int8, with one scale for each row."""
    stored = {}
    for name, weight in weights.items():
        if weight.ndim == 2:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-6) / 127
            stored[name] = (weight / scale).round().to(torch.int8)
            stored[name + _SCALE_SUFFIX] = scale
        else:
            stored[name] = weight.clone()
    return save(stored)


def load_bundled_encoder(bundle: EncoderBundle, identity: EncoderIdentity) -> PretrainedEncoder:
    message = f"the model's {_CONFIG_FILE}, {_WEIGHTS_FILE} or {_TOKENIZER_FILE} is damaged, or is another model's"
    try:
        tokenizer, model = load_bundle(bundle)
    except Exception as error:  # tokenizers raises the base class
        raise InputError(message) from error
    if compute_fingerprint(tokenizer, model) != identity.fingerprint:
        raise InputError(message)
    return PretrainedEncoder(tokenizer, model, identity)


def load_bundle(bundle: EncoderBundle) -> tuple[Any, Any]:
    """Return the tokenizer and the float32 BERT model."""
    import transformers

    stored = load(bundle.weights)
    weights = {
        name: weight * stored[name + _SCALE_SUFFIX] if weight.dtype == torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(_SCALE_SUFFIX)
    }
    transformers.logging.disable_progress_bar()
    config = transformers.BertConfig(**json.loads(bundle.config))
    model = transformers.BertModel.from_pretrained(None, config=config, state_dict=weights, add_pooling_layer=False)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_buffer(bundle.tokenizer), **XLMR_TOKENS
    )
    return tokenizer, model.requires_grad_(False).eval()
