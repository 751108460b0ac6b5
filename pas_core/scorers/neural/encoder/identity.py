"""How a model names its pretrained encoder, and how a loaded encoder is verified against that."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

DEFAULT_DEPTH = 10  # the layers above these serve the pretraining task more than ours

# Stored fingerprints depend on both of these, so they must never change.
_PROBE_TEXT = (
    "昨日、駅前の書店で友人が新しい辞書を買ったので、私もそれを借りて読んでみました。"
    "ＡＩの研究は２０２０年から大きく進み、コンピュータが文章の意味を扱えるようになっている。"
    "ご不明な点がございましたら、お気軽にお問い合わせください。"
)
_SAMPLED_TOKEN_COUNT = 1000  # the embedding table is most of an encoder, and is not read whole

# Root mean square, in standard deviations. The starter has under 0.4 on XLM-R base, and over 2 on multilingual BERT.
_MAX_MEAN_DISTANCE = 0.8


@dataclass(frozen=True)
class EncoderIdentity:
    name: str  # a Hugging Face name or a directory
    depth: int = DEFAULT_DEPTH  # the maximum number of layers kept, from the bottom
    revision: str | None = None  # the commit on Hugging Face
    fingerprint: str | None = None  # None before training, and in the models of releases 0.1 and 0.2
    is_bundled: bool = False  # a fine-tuned copy is in the model's directory, and `name` is only its origin


XLMR_BASE = EncoderIdentity(
    "FacebookAI/xlm-roberta-base",
    DEFAULT_DEPTH,
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "d18c560f748380bffc6851833f231953",
)


def resolve_encoder_name(name: str) -> EncoderIdentity:
    """Return what is known of an encoder from its name alone. The default encoder is pinned."""
    return XLMR_BASE if name == XLMR_BASE.name else EncoderIdentity(name)


def read_identity(settings: Mapping[str, Any]) -> EncoderIdentity | None:
    """Read the encoder's keys from a manifest's `settings`. Return None for a model without an encoder."""
    if settings["encoder"] is None:
        return None
    if "encoder_fingerprint" not in settings:
        return resolve_encoder_name(settings["encoder"])
    return EncoderIdentity(
        settings["encoder"],
        settings["encoder_depth"],
        settings["encoder_revision"],
        settings["encoder_fingerprint"],
        settings["encoder_bundled"],
    )


def dump_identity(identity: EncoderIdentity | None) -> dict[str, Any]:
    if identity is None:
        return {"encoder": None}
    return {
        "encoder": identity.name,
        "encoder_depth": identity.depth,
        "encoder_revision": identity.revision,
        "encoder_fingerprint": identity.fingerprint,
        "encoder_bundled": identity.is_bundled,
    }


@torch.no_grad()
def compute_fingerprint(tokenizer: Any, model: Any) -> str:
    """Hash the float32 weights of the kept layers, and a sample of the vocabulary with its embeddings.

    File formats and parameter names are not hashed, because they change between versions of transformers.
    """
    token_ids = list(range(0, len(tokenizer), 1 + len(tokenizer) // _SAMPLED_TOKEN_COUNT))
    embeddings = model.get_input_embeddings()
    table_ids = {id(parameter) for parameter in embeddings.parameters()}
    weights = [embeddings(torch.tensor(token_ids))]
    weights += [
        weight for name, weight in model.named_parameters() if is_parameter_used(name) and id(weight) not in table_ids
    ]
    description = [
        sorted(hashlib.sha256(weight.contiguous().numpy().data).hexdigest() for weight in weights),
        model.config.num_attention_heads,
        tokenizer.convert_ids_to_tokens(token_ids),
        tokenizer.encode(_PROBE_TEXT, add_special_tokens=False),
    ]
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:32]


def is_parameter_used(parameter_name: str) -> bool:
    """Exclude the pooler, which many checkpoints lack and which no model reads."""
    return not parameter_name.startswith("pooler.")


@torch.no_grad()
def matches_state_statistics(tokenizer: Any, model: Any, weights: Mapping[str, Tensor]) -> bool:
    """Compare the encoder's states with the `mean` and `spread` that training measured.

    This is the only evidence of its encoder that a model without a fingerprint has.
    """
    token_ids = [
        tokenizer.cls_token_id,
        *tokenizer.encode(_PROBE_TEXT, add_special_tokens=False),
        tokenizer.sep_token_id,
    ]
    input_ids = torch.tensor([[token_id for token_id in token_ids if token_id is not None]])
    mean = model(input_ids=input_ids).last_hidden_state[0, 1:-1].mean(0)
    if mean.shape != weights["mean"].shape:
        return False
    return float(((mean - weights["mean"]) / weights["spread"]).square().mean().sqrt()) < _MAX_MEAN_DISTANCE
