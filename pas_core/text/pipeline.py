"""Finds the parser. Its heads read the starter's encoder pass, whichever model goes on to propose."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from pas_core.errors import InputError
from pas_core.scorers.interface import Scorer
from pas_core.scorers.registry import STARTER, load_model

if TYPE_CHECKING:
    from pas_core.scorers.neural.syntax.parser import Parser

HEADS = Path(__file__).with_name("heads")


def load_parser(encoder: str | None = None, scorer: Scorer | None = None) -> "Parser":
    """`encoder` says where else to find the pretrained encoder. A scorer that has the starter's lends it."""
    return (scorer and _parser_on(scorer)) or _own_parser(encoder)


@lru_cache(maxsize=1)
def _own_parser(encoder: str | None) -> "Parser":
    if parser := _parser_on(load_model(STARTER, encoder)):
        return parser
    raise InputError(f"the syntax heads in {HEADS} were trained for another starter; rebuild them")


def _parser_on(scorer: Scorer) -> "Parser | None":
    from pas_core.scorers.neural.syntax.files import load_parser  # imports torch

    return load_parser(HEADS, scorer)
