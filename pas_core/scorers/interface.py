"""What the app and the commands ask of any model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.proposals import Proposals
from pas_core.relations import Layer
from pas_core.slots import Labels

# Told what is being done, how much is done, and of how much (0 if unknown). It may raise to cancel.
Progress: TypeAlias = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


class Example(NamedTuple):
    encoding: bytes
    labels: Labels


class Options(NamedTuple):
    """For training from scratch."""

    encoder: str | None = None  # a Hugging Face name or a local folder
    preferences: Path | None = None  # what `tenioha train_preferences` wrote
    epochs: int | None = None  # with None, the system chooses
    seed: int = 0


def checked_epochs(epochs: int | None) -> int | None:
    if epochs is not None and epochs < 1:
        raise InputError(f"the number of epochs must be at least 1, not {epochs}")
    return epochs


class Scorer(Protocol):
    @property
    def encoding_key(self) -> str:
        """A file name. Scorers with the same key can read each other's encodings, and `retrain` keeps it."""

    def encode(self, documents: Iterable[Document], progress: Progress = silent) -> Iterator[bytes]:
        """The costly pass, in input order. An encoding holds all that the other methods need of its document."""

    def propose(self, encodings: Iterable[bytes], layers: Layer) -> Iterator[Proposals]:
        """Proposals in these layers, in input order."""

    def retrain(self, examples: Sequence[Example], progress: Progress = silent, seed: int = 0) -> "Scorer":
        """A new scorer that has also learned from the judged slots of the examples. This one is unchanged."""

    def save(self, folder: Path) -> None:
        """Write safetensors and JSON files directly into the folder."""


class System(Protocol):
    """A module that `registry` can name. If it is a package, its folder `starter` may hold a trained model."""

    USES: tuple[str, ...]  # which of the options `encoder` and `preferences` it reads

    def load(self, folder: Path, settings: dict[str, Any], encoder: str | None) -> Scorer:
        """What `Scorer.save` wrote, given the settings in its manifest."""

    def train(self, examples: Sequence[tuple[Document, Labels]], options: Options, progress: Progress) -> Scorer:
        """A model from scratch."""
