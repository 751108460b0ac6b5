"""Finds a system by its name, or by a model's folder. A system's module is imported only when it is used."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import cast

from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.scorers.interface import Options, Progress, Scorer, System, checked_epochs, silent
from pas_core.scorers.manifest import read_manifest
from pas_core.slots import Labels

SYSTEMS = ("neural", "ouchi2015", "shibata2016", "yoshino2013")  # each is a module here that is a `System`
DEFAULT_SYSTEM = "neural"
DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
STARTER = Path(__file__).parent / "starter"


def load_model(folder: Path | str | None = None, encoder: str | None = None) -> Scorer:
    """The model in a folder, or the starter. `encoder` says where else to find the model's pretrained encoder."""
    folder = STARTER if folder is None else Path(folder)
    system, settings = read_manifest(folder)
    return _system(system).load(folder, settings, encoder)


def starter_folder(system: str) -> Path | None:
    """The trained model that ships with a system, if one does."""
    folder = STARTER if system == DEFAULT_SYSTEM else Path(__file__).parent / check_system(system) / "starter"
    return folder if folder.is_dir() else None


def train_model(
    examples: Sequence[tuple[Document, Labels]],
    system: str = DEFAULT_SYSTEM,
    encoder: str | None = DEFAULT_ENCODER,
    epochs: int | None = None,
    progress: Progress = silent,
    seed: int = 0,
    preferences: Path | None = None,
) -> Scorer:
    """A model trained from scratch. `encoder` is a Hugging Face name, a local folder, or None for no encoder."""
    module = _system(system)
    if preferences and "preferences" not in module.USES:
        raise InputError(f"the system {system} has no use for selectional preferences")
    if not any(targets for _, labels in examples for targets in labels.slots.values()):
        raise InputError("there is nothing to learn from: no document has a relation that a person has judged")
    return module.train(examples, Options(encoder, preferences, checked_epochs(epochs), seed), progress)


def check_system(name: str) -> str:
    if name not in SYSTEMS:
        raise InputError(f"there is no system called {name!r}; the systems are {', '.join(SYSTEMS)}")
    return name


def _system(name: str) -> System:
    return cast(System, import_module(f"{__package__}.{check_system(name)}"))
