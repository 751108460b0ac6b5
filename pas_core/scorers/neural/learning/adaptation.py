"""Retrains the head on a project's judgements, from cached encodings."""

import random
from collections.abc import Sequence

from torch import Tensor

from pas_core.relations import layer_of
from pas_core.scorers.interface import Example, Progress
from pas_core.scorers.neural.compute import seeded
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.head.batch import collate
from pas_core.scorers.neural.head.chances import Calibration, Curve
from pas_core.scorers.neural.head.network import Head
from pas_core.scorers.neural.learning.calibration import calibrate
from pas_core.scorers.neural.learning.descent import descend, optimizers, schedule
from pas_core.scorers.neural.learning.loss import Lesson, collate_answers, honorifics_in, lessons, loss, relations_of

_RATE = 0.3  # over the head's width
_ENOUGH, _LEAST = 600, 0.33  # with fewer judged phrases, the rate falls, down to this share, and less is forgotten
_PHRASES = 400  # in a batch
_STEPS = 2.5  # times the square root of the judged phrases, so that a retrain stays short as a project grows
_MIN_STEPS, _MAX_EPOCHS = 16, 6
_SET_ASIDE, _MOST_ASIDE = 6, 100  # one window in this many is held back to calibrate on, up to so many
_FEW = 18  # windows: with fewer, none are held back, and the calibration stays as it was
_LAST_SHARE, _CATCH_UP = 0.25, 4  # in this share of the steps they are learned too, so many times as often as the rest


def adapt(
    start: Head, calibration: Calibration, examples: Sequence[Example], progress: Progress, seed: int
) -> tuple[Head, Calibration]:
    """A copy of the head that has learned the examples too, and its calibration."""
    rng = random.Random(seed)
    with seeded(seed):
        head = start.with_relations(relations_of(example.labels for example in examples))
        taught = [each for e in examples for each in lessons(Encoding.from_bytes(e.encoding), e.labels, head.relations)]
        head.honorifics += honorifics_in(taught)
        rng.shuffle(taught)
        aside = taught[: min(len(taught) // _SET_ASIDE, _MOST_ASIDE)] if len(taught) >= _FEW else []
        judged = sum(len(lesson.judged) for lesson in taught)
        steps = _steps(judged, sum(len(lesson.window.phrases) for lesson in taught) / _PHRASES)
        rate = _RATE / head.width * min(1, max(_LEAST, (judged / _ENOUGH) ** 0.5))
        last = round(steps * _LAST_SHARE)
        first = _plan(taught[len(aside) :], steps - last, rng)
        plan = first + _plan(taught + aside * (_CATCH_UP - 1), last, rng)
        # A head is too sure of itself on new text, and its calibration makes up for that. Taught on its raw scores, it
        # would learn to make up for it as well, and the two together would doubt everything.
        curves = [calibration.get(layer_of(relation), Curve()) for relation in head.relations]
        temperatures = head.output.new_tensor([curve.temperature for curve in curves])

        def batch_loss(group: list[Lesson]) -> Tensor:
            batch = collate([lesson.window for lesson in group])
            return loss(head, batch, collate_answers(group, batch), temperatures) / _PHRASES

        for done in descend(optimizers(head.train(), rate), plan, batch_loss, progress):
            if done == len(first):
                calibration = calibrate(head.eval(), aside, calibration)
                head.train()
    return head.eval(), calibration


def _steps(judged: int, epoch: float) -> int:
    """`epoch` is the steps that one pass takes. However scattered the judgements are, there is time for that."""
    return round(max(_MIN_STEPS, epoch / (1 - _LAST_SHARE), min(_STEPS * judged**0.5, _MAX_EPOCHS * epoch)))


def _plan(taught: Sequence[Lesson], steps: int, rng: random.Random) -> list[list[Lesson]]:
    plan = schedule([len(lesson.window.phrases) for lesson in taught], _PHRASES, 1, steps, rng)
    return [[taught[at] for at in group] for group in plan[:steps]]
