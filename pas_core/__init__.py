"""Japanese predicate-argument structure as a plain library: KNP files, slots, scorers and metrics.

>>> import pas_core
>>> model = pas_core.load_model()
>>> tagged = pas_core.analyze(model, knp_text)
>>> tagged = pas_core.analyze_text(model, "栗が落ちた。")
"""

from pas_core.corpus.analysis import analyses
from pas_core.corpus.sources import open_text
from pas_core.document import Document
from pas_core.knp.headers import original_text
from pas_core.knp.marks import Mark, Rels
from pas_core.knp.reader import read_knp
from pas_core.knp.writer import write_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.scorers.interface import Scorer
from pas_core.scorers.registry import load_model

__all__ = ["Layer", "analyze", "analyze_text", "load_model", "original_text", "parse_text", "read_knp"]


def analyze(model: Scorer, knp: str, layers: Layer = ALL_LAYERS) -> str:
    """The KNP text with the model's proposals as its only `<rel>` tags, and headers that say they are proposals."""
    documents = read_knp(knp)
    found = zip(documents, model.propose(model.encode(documents), layers), strict=True)
    return "".join(write_knp(document, proposed_slots(each), Mark(Rels.PROPOSALS)) for document, each in found)


def parse_text(text: str) -> list[Document]:
    """Plain text with automatic syntax and no tags. It is one document, unless it is very long."""
    with open_text(text) as corpus:
        return [document for _, document in corpus]


def analyze_text(model: Scorer, text: str, layers: Layer = ALL_LAYERS) -> str:
    """Like `analyze`, for plain text."""
    with open_text(text) as corpus:
        return "".join(knp for _, knp in analyses(corpus, model, layers))
