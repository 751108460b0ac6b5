"""The default system: a pretrained encoder with adapters, and a head over phrases that is quick to retrain."""

from pas_core.scorers.neural.learning.training import average, train
from pas_core.scorers.neural.scorer import NeuralScorer, load

USES = ("encoder",)

__all__ = ["USES", "NeuralScorer", "average", "load", "train"]
