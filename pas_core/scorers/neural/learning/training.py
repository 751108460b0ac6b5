"""Trains the head and the encoder's adapters together, from documents."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pas_core.document import Document
from pas_core.scorers.interface import Options, Progress
from pas_core.scorers.neural.compute import device, seeded
from pas_core.scorers.neural.encoder.identity import EncoderIdentity, resolve_encoder_name
from pas_core.scorers.neural.encoder.network import Encoder
from pas_core.scorers.neural.encoder.pretrained import load_pretrained
from pas_core.scorers.neural.encoder.reader import Reader
from pas_core.scorers.neural.encoding import describe
from pas_core.scorers.neural.head.batch import collate
from pas_core.scorers.neural.head.network import FIRST_PASS, Head
from pas_core.scorers.neural.learning.calibration import calibrate
from pas_core.scorers.neural.learning.descent import descend, optimizers, schedule
from pas_core.scorers.neural.learning.loss import collate_answers, honorifics_in, lessons, loss, relations_of
from pas_core.scorers.neural.scorer import NeuralScorer
from pas_core.slots import Labels


class _Recipe(NamedTuple):
    width: int  # of the head
    batch: int  # phrases
    rate: float  # of the head


_FULL, _SMALL = _Recipe(256, 400, 2e-3), _Recipe(96, 100, 1e-2)
_FEW = 200  # documents: fewer get the small recipe, and none are set aside
_ENCODER_RATE = 2e-3
_EPOCHS, _MIN_STEPS = 3, 60
_SET_ASIDE = 20  # one document in this many is kept for calibration


def train(
    examples: Sequence[tuple[Document, Labels]],
    options: Options,
    progress: Progress,
    start: NeuralScorer | None = None,
    pace: float = 1.0,
) -> NeuralScorer:
    """A model from scratch, or one that goes on from `start`, which must have the same encoder.

    `pace` scales the learning rates.
    """
    encoder, epochs, seed = options.encoder, options.epochs, options.seed
    recipe = _SMALL if len(examples) < _FEW else _FULL
    seen, aside = (examples, []) if recipe is _SMALL else split_holdout(examples)
    known = start.head.relations if start else FIRST_PASS
    relations = list(dict.fromkeys([*known, *relations_of(labels for _, labels in seen)]))
    taught = [(document, each) for document, labels in seen for each in lessons(describe(document), labels, relations)]

    rng = random.Random(seed)
    with seeded(seed):
        network = Encoder(load_pretrained(resolve_encoder_name(encoder), progress)) if encoder else None
        texts = [network.tokenise(document, lesson.window) for document, lesson in taught] if network else []
        if network:
            network.for_training(start.reader.weights if start else network.new_weights(rng.choices(texts, k=32)))
        weights = network.weights if network else {}
        vector_width = len(weights.get("projection", ()))
        head = start.head.with_relations(relations) if start else Head(relations, vector_width, recipe.width)

        def batch_loss(group: list[int]) -> Tensor:
            batch = collate([taught[at][1].window for at in group])
            if network:
                vectors = network([texts[at] for at in group])
                padded = vectors.new_zeros(*batch.real.shape, vector_width)
                batch = batch._replace(vectors=padded.index_put((batch.real,), vectors))
            return loss(head, batch, collate_answers([taught[at][1] for at in group], batch)) / recipe.batch

        # The encoder's cost rules, so batches are of like length in tokens, of which a phrase has about two.
        lengths = [text.length / 2 for text in texts] or [len(lesson.window.phrases) for _, lesson in taught]
        plan = schedule(lengths, recipe.batch, epochs or _EPOCHS, 0 if epochs else _MIN_STEPS, rng)
        head.to(device()).train()
        head.honorifics += honorifics_in([lesson for _, lesson in taught])
        steppers = optimizers(head, pace * recipe.rate, weights.values(), pace * _ENCODER_RATE)
        for _ in descend(steppers, plan, batch_loss, progress):
            pass

    return _finished(network.identity if network else None, weights, head, aside, progress)


def average(
    models: Sequence[NeuralScorer], examples: Sequence[tuple[Document, Labels]], progress: Progress
) -> NeuralScorer:
    """The mean of the weights of one training's stages, calibrated on those of its examples that it set aside."""

    def mean(weights: list[dict[str, Tensor]]) -> dict[str, Tensor]:
        return {name: torch.stack([each[name].float() for each in weights]).mean(0) for name in weights[0]}

    head = models[-1].head.with_relations([])
    head.load_state_dict(mean([model.head.state_dict() for model in models]))
    weights = mean([model.reader.weights for model in models])
    return _finished(models[-1].reader.identity, weights, head, split_holdout(examples)[1], progress)


def _finished(
    encoder: EncoderIdentity | None,
    weights: dict[str, Tensor],
    head: Head,
    aside: Sequence[tuple[Document, Labels]],
    progress: Progress,
) -> NeuralScorer:
    # Rounded as the files will have them, so that this model and its saved copy give the same answers.
    reader = Reader(encoder, {name: weight.detach().half().cpu() for name, weight in weights.items()})
    return create_calibrated_scorer(reader, head.half().float(), aside, progress)


def create_calibrated_scorer(
    reader: Reader, head: Head, holdout: Sequence[tuple[Document, Labels]], progress: Progress
) -> NeuralScorer:
    head.eval()
    encodings = reader.read([document for document, _ in holdout], progress)
    unseen = [
        lesson
        for encoding, (_, labels) in zip(encodings, holdout, strict=True)
        for lesson in lessons(encoding, labels, head.relations)
    ]
    return NeuralScorer(reader, head, calibrate(head, unseen, {}))


def split_holdout(
    examples: Sequence[tuple[Document, Labels]],
) -> tuple[list[tuple[Document, Labels]], list[tuple[Document, Labels]]]:
    """Documents are chosen by their content, so that one stays unseen through every stage of a training."""
    seen, aside = [], {}
    for document, labels in examples:
        if int(key := document.syntax_key, 16) % _SET_ASIDE:
            seen.append((document, labels))
        else:
            aside[key] = document, labels
    return seen, list(aside.values())
