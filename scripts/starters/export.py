"""Converts a stage's checkpoint into a calibrated model directory."""

import json
from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from benchmarks.harness.splits import gold
from pas_core.scorers.interface import silent
from pas_core.scorers.neural.encoder.bundled import EncoderBundle, load_bundle, quantize_weights
from pas_core.scorers.neural.encoder.identity import EncoderIdentity, compute_fingerprint
from pas_core.scorers.neural.encoder.pretrained import load_pretrained
from pas_core.scorers.neural.encoder.reader import Reader
from pas_core.scorers.neural.learning.training import create_calibrated_scorer, split_holdout
from scripts.starters.backbone import EMBEDDING_PATHS, LAYER_PATHS, LINEAR_PATHS, Backbone
from scripts.starters.datasets import load_info
from scripts.starters.network import load_network
from scripts.starters.recipe import XLMR_LARGE

_CONFIG_KEYS = (
    "hidden_act",
    "hidden_size",
    "intermediate_size",
    "layer_norm_eps",
    "max_position_embeddings",
    "num_attention_heads",
    "type_vocab_size",
)


def export_model(stage_name: str, work_directory: Path, kwdlc: Path, output_directory: Path) -> None:
    """Write a stage with LoRA as adapters, and one with a pruned vocabulary as a bundled encoder."""
    network = load_network(work_directory, stage_name)
    backbone, encoder = network.backbone, network.backbone.stage.encoder
    weights = {"mean": network.state_mean, "spread": network.state_std, "projection": network.projection.weight}
    if backbone.stage.lora_rank:
        weights |= _get_adapters(backbone)
        identity = load_pretrained(EncoderIdentity(encoder.name, encoder.depth, encoder.revision), silent).identity
        bundle = None
    elif backbone.stage.prunes_vocabulary:
        bundle = _create_bundle(backbone, load_info(work_directory).vocabulary)
        fingerprint = compute_fingerprint(*load_bundle(bundle))
        identity = EncoderIdentity(encoder.name, encoder.depth, encoder.revision, fingerprint, is_bundled=True)
    else:
        raise ValueError(f"stage {stage_name} has neither adapters nor a pruned vocabulary, so it cannot be exported")
    reader = Reader(identity, {name: weight.half().cpu() for name, weight in weights.items()}, bundle=bundle)
    holdout = split_holdout(gold(kwdlc))[1]
    create_calibrated_scorer(reader, network.head, holdout, silent).save(output_directory)


def prune_tokenizer(tokenizer_json: str, vocabulary: Sequence[int]) -> str:
    """Keep the unigram tokens whose ids are in `vocabulary`, and number them in that order."""
    tokenizer = json.loads(tokenizer_json)
    tokenizer["model"]["vocab"] = [tokenizer["model"]["vocab"][token_id] for token_id in vocabulary]
    for token in tokenizer["added_tokens"]:
        token["id"] = vocabulary.index(token["id"])
    return json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))


def _get_adapters(backbone: Backbone) -> dict[str, Tensor]:
    return {
        f"{index}.{path}.{side}": matrix
        for name, path in LINEAR_PATHS.items()
        for side, stacks in (("down", backbone.lora_down), ("up", backbone.lora_up))
        for index, matrix in enumerate(stacks[name])
    }


def _create_bundle(backbone: Backbone, vocabulary: Sequence[int]) -> EncoderBundle:
    weights = {f"embeddings.{path}": backbone.embeddings[name] for name, path in EMBEDDING_PATHS.items()}
    for name, path in LAYER_PATHS.items():
        for index in range(backbone.stage.encoder.depth):
            weights[f"encoder.layer.{index}.{path}.weight"] = backbone.weights[name][index]
            weights[f"encoder.layer.{index}.{path}.bias"] = backbone.biases[name][index]
    config = {key: backbone.config[key] for key in _CONFIG_KEYS}
    config |= {"num_hidden_layers": backbone.stage.encoder.depth, "vocab_size": len(vocabulary)}
    tokenizer_json = XLMR_LARGE.download_file("tokenizer.json").read_text(encoding="utf-8")
    return EncoderBundle(
        json.dumps(config, indent=1).encode(),
        quantize_weights({name: weight.cpu() for name, weight in weights.items()}),
        prune_tokenizer(tokenizer_json, vocabulary).encode(),
    )
