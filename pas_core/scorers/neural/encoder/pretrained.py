"""Loads a Hugging Face encoder. This is the only module that imports transformers or may use the network."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from pas_core.errors import InputError
from pas_core.scorers.interface import Progress
from pas_core.scorers.neural.encoder.identity import (
    XLMR_BASE,
    EncoderIdentity,
    compute_fingerprint,
    is_parameter_used,
    matches_state_statistics,
)
from pas_core.scorers.neural.encoder.word_table import find_table

_XLMR = ("xlm-roberta", 250_002)  # its model type, and the size of its vocabulary
XLMR_TOKENS = {
    "cls_token": "<s>",
    "sep_token": "</s>",
    "pad_token": "<pad>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}
# Without its vocabulary file, transformers builds a tokenizer of the special tokens alone, and reports no error.
_MIN_VOCABULARY_SHARE = 0.5


class PretrainedEncoder(NamedTuple):
    tokenizer: Any
    model: Any  # cut to `identity.depth` layers
    identity: EncoderIdentity  # always with a fingerprint


class _Source(NamedTuple):
    name: str
    revision: str | None
    may_download: bool


def load_pretrained(
    identity: EncoderIdentity,
    progress: Progress,
    override: str | None = None,
    weights: Mapping[str, Tensor] | None = None,
) -> PretrainedEncoder:
    """Load the encoder from the first source that holds it.

    `override` is another directory or Hugging Face name to try. It is shared by all of a site's models, so it is
    skipped where it holds a different encoder. `weights` are the model's own, to verify `override` when `identity`
    has no fingerprint.
    """
    progress("Loading the encoder", 0, 0)
    failures = {}
    for source in _list_sources(identity, override):
        if source.may_download:
            progress("Downloading the encoder", 0, 0)
        try:
            encoder = _load_source(source, identity.depth)
        except Exception as error:  # transformers, the hub's client and safetensors share no base class
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            failures[source.name] = f"{source.name}: {cause}"
            continue
        if identity.fingerprint:
            is_match = encoder.identity.fingerprint == identity.fingerprint
        elif source.name != identity.name and weights:
            is_match = matches_state_statistics(encoder.tokenizer, encoder.model, weights)
        else:
            is_match = True
        if is_match:
            return encoder
        failures[source.name] = f"{source.name} is not the encoder that this model was trained with"
    raise InputError(
        f"cannot load the encoder {identity.name}: {'; '.join(failures.values())} "
        "(on a closed network, copy the encoder's files into a folder, and name that folder as the encoder)"
    )


def _list_sources(identity: EncoderIdentity, override: str | None) -> list[_Source]:
    """Order local copies before downloads."""
    local_sources = [_Source(identity.name, identity.revision, False)]
    if override and override != identity.name:
        local_sources.append(_Source(override, None, False))
    hub_sources = [source for source in reversed(local_sources) if not _is_path(source.name)]
    return local_sources + [source._replace(may_download=True) for source in hub_sources]


def _is_path(name: str) -> bool:
    return Path(name).is_absolute() or Path(name).exists()


def _load_source(source: _Source, depth: int) -> PretrainedEncoder:
    if _is_path(source.name) and not Path(source.name).is_dir():
        raise ValueError("no such directory")
    import transformers

    # It would warn about each of the layers that are left out on purpose.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"local_files_only": not source.may_download, "revision": source.revision, "trust_remote_code": False}
    config = transformers.AutoConfig.from_pretrained(source.name, **options)
    config.num_hidden_layers = min(depth, config.num_hidden_layers)
    # In float32, as most checkpoints are, the weights stay mapped from their file, and the word table is never read.
    model, loading_info = transformers.AutoModel.from_pretrained(
        source.name, config=config, dtype=torch.float32, output_loading_info=True, **options
    )
    if missing_keys := sorted(filter(is_parameter_used, loading_info["missing_keys"])):
        raise ValueError(f"its checkpoint lacks the weight {missing_keys[0]}")
    with suppress(OSError):  # a checkpoint in another format, or in several files, keeps its table in memory
        _leave_table_on_disk(model, _find_file(source, "model.safetensors"))
    tokenizer = None
    if (config.model_type, config.vocab_size) == _XLMR:
        # AutoTokenizer takes this one apart and builds it again, which is a third of the time that loading takes.
        with suppress(OSError):
            tokenizer_file = str(_find_file(source, "tokenizer.json"))
            tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=tokenizer_file, **XLMR_TOKENS)
    if tokenizer is None:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source.name, **options)
    if len(tokenizer) < _MIN_VOCABULARY_SHARE * config.vocab_size:
        raise ValueError(
            f"its tokenizer has {len(tokenizer)} tokens and its model has {config.vocab_size}, "
            "so tokenizer.json or another vocabulary file is missing"
        )
    model.requires_grad_(False).eval()
    return PretrainedEncoder(tokenizer, model, _identify_source(source, depth, compute_fingerprint(tokenizer, model)))


def _identify_source(source: _Source, depth: int, fingerprint: str) -> EncoderIdentity:
    """Name the encoder so that it is found from any working directory, and the default one from any machine."""
    if fingerprint == XLMR_BASE.fingerprint:
        return XLMR_BASE
    if _is_path(source.name):
        return EncoderIdentity(str(Path(source.name).resolve()), depth, None, fingerprint)
    revision = _find_file(source, "config.json").parent.name  # the hub's cache names a snapshot by its commit
    return EncoderIdentity(source.name, depth, revision, fingerprint)


def _find_file(source: _Source, file_name: str) -> Path:
    from transformers.utils import cached_file

    return Path(cached_file(source.name, file_name, revision=source.revision, local_files_only=True))


def _leave_table_on_disk(model: Any, file: Path) -> None:
    words = model.get_input_embeddings()
    name = next(name for name, module in model.named_modules() if module is words)
    if type(words) is nn.Embedding and (table := find_table(file.resolve(), name)):
        model.set_submodule(name, table)
