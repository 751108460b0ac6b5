"""Inferring, from the tags of unmarked KNP, which layers its annotators did not work on.

The evidence is a gap: a run of consecutive tagged documents with no tag of one layer. In KWDLC, WAC and J-CRe3 the
longest gap has 7 documents and 69 base phrases, and no gap in the core cases contains a verbal phrase.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from pas_core.document import Document
from pas_core.relations import ALL_LAYERS, Layer, layer_of

T = TypeVar("T")

# A gap that reaches any one of these shows that its layer was not annotated.
MIN_GAP_DOCUMENTS = 24
MIN_GAP_PHRASES = 600
MIN_GAP_VERBS = 3  # for the core cases only
_MAX_LOOKAHEAD_LINES = 50_000  # bounds memory where few documents have tags


@dataclass
class _Gap:
    layer: Layer
    document_count: int = 0
    phrase_count: int = 0
    verb_count: int = 0
    is_closed: bool = False

    def extend(self, document: Document) -> None:
        self.document_count += 1
        self.phrase_count += len(document.phrases)
        if self.layer is Layer.CORE:
            self.verb_count += sum(phrase.is_verbal for phrase in document.phrases)

    @property
    def is_conclusive(self) -> bool:
        return (
            self.document_count >= MIN_GAP_DOCUMENTS
            or self.phrase_count >= MIN_GAP_PHRASES
            or self.verb_count >= MIN_GAP_VERBS
        )


def find_unannotated_layers(
    items: Iterable[T], get_document: Callable[[T], Document], is_candidate: Callable[[T], bool]
) -> Iterator[tuple[T, Layer]]:
    """Yield each item, in order, with the layers that its document evidently lacks.

    Items that fail `is_candidate` get no layers, and neither extend nor close a gap.
    """
    open_gaps = {layer: _Gap(layer) for layer in ALL_LAYERS}
    pending: deque[tuple[T, list[_Gap]]] = deque()
    pending_lines = 0
    for item in items:
        document = get_document(item)
        pending.append((item, _update_gaps(open_gaps, document) if is_candidate(item) else []))
        pending_lines += len(document.lines)
        while pending and (
            pending_lines > _MAX_LOOKAHEAD_LINES or all(gap.is_closed or gap.is_conclusive for gap in pending[0][1])
        ):
            resolved, gaps = pending.popleft()
            pending_lines -= len(get_document(resolved).lines)
            yield resolved, _resolve_layers(gaps)
    yield from ((resolved, _resolve_layers(gaps)) for resolved, gaps in pending)


def count_verbs_after_tagged_first_sentence(document: Document) -> int:
    """Count the verbal phrases of the later sentences if only the first sentence has tags, and otherwise return 0."""
    first_sentence = document.sentences[0].phrases
    if not document.slots or any(phrase not in first_sentence for phrase, _ in document.slots):
        return 0
    return sum(phrase.is_verbal for phrase in document.phrases[first_sentence.stop :])


def _update_gaps(open_gaps: dict[Layer, _Gap], document: Document) -> list[_Gap]:
    """Close the gaps of the layers that `document` has tags in. Extend the others, and return them."""
    tagged_layers = {layer_of(relation) for _, relation in document.slots}
    for layer, gap in open_gaps.items():
        if layer in tagged_layers:
            gap.is_closed, open_gaps[layer] = True, _Gap(layer)
        else:
            gap.extend(document)
    return [gap for layer, gap in open_gaps.items() if layer not in tagged_layers]


def _resolve_layers(gaps: list[_Gap]) -> Layer:
    """A document without core cases was annotated for another purpose, so none of its tagless layers is trusted."""
    lacks_core = any(gap.layer is Layer.CORE and gap.is_conclusive for gap in gaps)
    return Layer(sum(gap.layer for gap in gaps if lacks_core or gap.is_conclusive))
