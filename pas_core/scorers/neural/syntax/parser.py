"""From drafts to parsed documents and their encodings, with one pass of the encoder for both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from pas_core.batching import chunks
from pas_core.document import Document
from pas_core.knp.building import NewPhrase, sentence_lines
from pas_core.knp.reader import read_document
from pas_core.scorers.interface import Progress
from pas_core.scorers.neural.compute import mixed_precision
from pas_core.scorers.neural.encoder.network import Encoder
from pas_core.scorers.neural.encoder.reader import BATCH_TOKENS, Reader
from pas_core.scorers.neural.encoding import describe
from pas_core.scorers.neural.syntax.decoding import Task, decode
from pas_core.scorers.neural.syntax.network import SyntaxHeads
from pas_core.scorers.neural.syntax.passages import Passage, even_batches, read_passages
from pas_core.text.drafts import Draft
from pas_core.text.letters import letters

_CHUNK = 24_000  # characters that are held, and sorted by length, at a time
_LETTERS = 2000  # in a batch


@dataclass(frozen=True, eq=False)
class Parser:
    reader: Reader
    heads: SyntaxHeads

    def parse(self, drafts: Iterable[Draft], progress: Progress) -> Iterator[tuple[Document, bytes]]:
        """In input order. The encodings are for scorers whose `encoding_key` is `reader.key`."""
        for chunk in chunks(drafts, _CHUNK, lambda draft: draft.characters):
            yield from self._parse(chunk, self.reader.encoder(progress))

    @torch.inference_mode()
    def _parse(self, drafts: Sequence[Draft], encoder: Encoder) -> list[tuple[Document, bytes]]:
        pieces = [[[letters(piece) for piece in s.pieces] for s in draft.sentences] for draft in drafts]
        whole = [[[letter for piece in sentence for letter in piece] for sentence in draft] for draft in pieces]
        passages, readings = read_passages(encoder, whole)
        sentences = [sentence for draft in drafts for sentence in draft.sentences]
        tasks: list[Task] = [*zip(sentences, (each for draft in pieces for each in draft), readings, strict=True)]
        found: dict[int, list[NewPhrase]] = {}
        with mixed_precision():
            for group in even_batches([len(reading.spelled) for reading in readings], _LETTERS):
                found.update(zip(group, decode(self.heads, [tasks[at] for at in group]), strict=True))
        blocks = ("\n".join(sentence_lines(sentence.header, found[at])) for at, sentence in enumerate(sentences))
        documents = [read_document("\n".join(next(blocks) for _ in draft.sentences), draft.name) for draft in drafts]
        return list(zip(documents, _encodings(encoder, documents, passages), strict=True))


def _encodings(encoder: Encoder, documents: Sequence[Document], passages: Sequence[Passage]) -> list[bytes]:
    vectors: list[list[torch.Tensor]] = [[] for _ in documents]
    for group in chunks(passages, BATCH_TOKENS, lambda passage: len(passage.states)):
        spans = [_phrases(documents[passage.document], passage.sentences) for passage in group]
        texts = [
            encoder.tokenise_phrases(documents[passage.document].phrases[span.start : span.stop])
            for passage, span in zip(group, spans, strict=True)
        ]
        pooled = encoder.pool(texts, torch.cat([passage.states for passage in group])).half().cpu()
        for passage, rows in zip(group, pooled.split([*map(len, spans)]), strict=True):
            vectors[passage.document].append(rows[-len(_phrases(documents[passage.document], passage.own)) :])
    return [
        describe(document)._replace(vectors=np.concatenate(rows)).to_bytes()
        for document, rows in zip(documents, vectors, strict=True)
    ]


def _phrases(document: Document, sentences: range) -> range:
    return range(document.sentences[sentences[0]].phrases.start, document.sentences[sentences[-1]].phrases.stop)
