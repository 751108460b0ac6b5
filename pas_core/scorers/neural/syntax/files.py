"""The syntax heads on disk. They name the encoder whose states they were trained on."""

from pathlib import Path

import orjson
from safetensors.torch import load_file

from pas_core.scorers.interface import Scorer
from pas_core.scorers.neural.compute import device, half_precision_bytes
from pas_core.scorers.neural.scorer import NeuralScorer
from pas_core.scorers.neural.syntax.network import SyntaxHeads
from pas_core.scorers.neural.syntax.parser import Parser

_WEIGHTS, _SETTINGS = "syntax.safetensors", "syntax.json"


def save_parser(parser: Parser, folder: Path) -> None:
    settings = {
        "encoder": _adapters(parser.reader.key),
        "hidden": parser.heads.hidden,
        "tags": [" ".join(tag) for tag in parser.heads.tags],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(half_precision_bytes(parser.heads.state_dict()))
    (folder / _SETTINGS).write_bytes(orjson.dumps(settings, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def load_parser(folder: Path, scorer: Scorer) -> Parser | None:
    """The heads on this scorer's encoder, or None if they were trained on another."""
    settings = orjson.loads((folder / _SETTINGS).read_bytes())
    if not isinstance(scorer, NeuralScorer) or _adapters(scorer.encoding_key) != settings["encoder"]:
        return None
    heads = SyntaxHeads([tag.split() for tag in settings["tags"]], settings["hidden"])
    heads.load_state_dict(load_file(folder / _WEIGHTS))
    return Parser(scorer.reader, heads.to(device()).eval())


def _adapters(key: str) -> str:
    """The part of an encoding key that stands for the encoder's weights."""
    return key.partition("-")[2]
