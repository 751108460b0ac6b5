"""Fits the syntax heads to gold syntax. The encoder stays as it is, so its pass is made only once."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor
from torch.nn import functional

from pas_core.batching import chunks
from pas_core.document import Document, Phrase
from pas_core.knp.tagset import Tag
from pas_core.scorers.interface import Progress
from pas_core.scorers.neural.compute import device, mixed_precision, on_device, seeded
from pas_core.scorers.neural.encoder.reader import Reader
from pas_core.scorers.neural.encoding import DEPENDENCIES
from pas_core.scorers.neural.learning.descent import descend, optimizers, schedule
from pas_core.scorers.neural.syntax.network import BUNSETSU, INSIDE, MORPHEME, PHRASE, Input, SyntaxHeads
from pas_core.scorers.neural.syntax.passages import read_passages
from pas_core.text.letters import letters

EPOCHS = 3  # more only overfit
_LETTERS = 2000  # in a batch
_RATE = 3e-3
_RARE = 3  # a tag is learned only if it is seen this often
_SKIPPED = -100  # the target that cross_entropy passes over


class Lesson(NamedTuple):
    """One sentence, with its gold syntax."""

    input: Input
    starts: NDArray[np.int64]  # [letters]
    tags: list[Tag]  # [morphemes]
    arcs: list[int]  # [phrases]: head * types + type


def lessons(reader: Reader, documents: Sequence[Document], progress: Progress) -> Iterator[Lesson]:
    done = 0
    for chunk in chunks(documents, 6000, lambda document: len(document.phrases)):
        gold = [[d.phrases[s.phrases.start : s.phrases.stop] for s in d.sentences if s.phrases] for d in chunk]
        texts = [[letters("".join(p.surface for p in phrases)) for phrases in document] for document in gold]
        with torch.no_grad():
            _, readings = read_passages(reader.encoder(progress), texts)
        sentences = (pair for both in zip(gold, texts, strict=True) for pair in zip(*both, strict=True))
        for (phrases, written), reading in zip(sentences, readings, strict=True):
            if lesson := _lesson(phrases, written, reading.input):
                yield lesson
        done += len(chunk)
        progress("Encoding the text", done, len(documents))


def train_heads(taught: Sequence[Lesson], progress: Progress, epochs: int = EPOCHS, seed: int = 0) -> SyntaxHeads:
    counts = Counter(tag for lesson in taught for tag in lesson.tags)
    tags = {tag: at for at, tag in enumerate(tag for tag, count in counts.most_common() if count >= _RARE)}

    def loss(group: list[int]) -> Tensor:
        batch = [taught[at] for at in group]
        starts = np.concatenate([lesson.starts for lesson in batch])
        with mixed_precision():
            read = heads.read([lesson.input for lesson in batch])
            scores = heads.starts(read), heads.morpheme_tags(read, starts), heads.arcs(read, starts).flatten(1)
        targets: tuple[ArrayLike, ...] = (
            starts,
            [tags.get(tag, _SKIPPED) for lesson in batch for tag in lesson.tags],
            [arc for lesson in batch for arc in lesson.arcs],
        )
        losses = [
            functional.cross_entropy(found, on_device(wanted), reduction="sum")
            for found, wanted in zip(scores, targets, strict=True)
        ]
        return torch.stack(losses).sum() / _LETTERS

    with seeded(seed):
        heads = SyntaxHeads(list(tags), taught[0].input.states.shape[1]).to(device())
        plan = schedule([len(lesson.starts) for lesson in taught], _LETTERS, epochs, 0, random.Random(seed))
        for _ in descend(optimizers(heads, _RATE), plan, loss, progress):
            pass
    return heads.eval()


def _lesson(phrases: list[Phrase], written: list[str], given: Input) -> Lesson | None:
    """None for a sentence in which a morpheme ends inside a letter."""
    places = {offset: at for at, offset in enumerate(accumulate(map(len, written), initial=0))}
    starts, offset, arcs = np.full(len(written), INSIDE), 0, []
    ends = {phrase.bunsetsu: phrase.index for phrase in phrases}
    for at, phrase in enumerate(phrases):
        kind = PHRASE if at and phrases[at - 1].bunsetsu == phrase.bunsetsu else BUNSETSU
        for morpheme in phrase.morphemes:
            if offset not in places:
                return None
            starts[places[offset]], kind = kind, MORPHEME
            offset += len(morpheme.surface)
        end = ends[phrase.bunsetsu]
        is_possible = phrase.index < phrase.head and (phrase.index == end or phrase.head <= end)
        arc = (phrase.head - phrases[0].index) * len(DEPENDENCIES) + DEPENDENCIES.index(phrase.dependency)
        arcs.append(arc if is_possible else _SKIPPED)
    return Lesson(given, starts, [Tag(*m[3:]) for phrase in phrases for m in phrase.morphemes], arcs)
