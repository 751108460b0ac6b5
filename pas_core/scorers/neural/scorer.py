"""The neural system behind the `Scorer` interface, and its files."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors.torch import load as load_tensors

from pas_core.batching import batches, chunks
from pas_core.document import Document
from pas_core.proposals import Proposals
from pas_core.relations import Layer
from pas_core.scorers.interface import Example, Progress, silent
from pas_core.scorers.manifest import reading_model, write_manifest
from pas_core.scorers.neural.compute import device, half_precision_bytes
from pas_core.scorers.neural.encoder.bundled import read_bundle, write_bundle
from pas_core.scorers.neural.encoder.identity import dump_identity, read_identity
from pas_core.scorers.neural.encoder.reader import Reader
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.head.chances import Calibration, Curve
from pas_core.scorers.neural.head.decoding import decode
from pas_core.scorers.neural.head.network import Head
from pas_core.scorers.neural.learning.adaptation import adapt
from pas_core.scorers.neural.windows import windows

_HEAD_FILE, _ENCODER_FILE = "head.safetensors", "encoder.safetensors"
_ENCODING_CHUNK, _PROPOSING_CHUNK = 6_000, 12_000  # phrases that are held, and sorted by length, at a time
_PHRASES = 1024  # in a batch


@dataclass(frozen=True, eq=False)
class NeuralScorer:
    reader: Reader
    head: Head
    calibration: Calibration

    @property
    def encoding_key(self) -> str:
        return self.reader.key

    def encode(self, documents: Iterable[Document], progress: Progress = silent) -> Iterator[bytes]:
        done, total = 0, len(documents) if isinstance(documents, Sized) else 0
        for chunk in chunks(documents, _ENCODING_CHUNK, lambda document: len(document.phrases)):
            encodings = self.reader.read(chunk, progress)
            done += len(chunk)
            progress("Encoding the text", done, total)
            yield from (encoding.to_bytes() for encoding in encodings)

    def propose(self, encodings: Iterable[bytes], layers: Layer) -> Iterator[Proposals]:
        for chunk in chunks(map(Encoding.from_bytes, encodings), _PROPOSING_CHUNK, lambda e: len(e.strings)):
            parts = [(at, window) for at, encoding in enumerate(chunk) for window in windows(encoding)]
            results: list[Proposals] = [{} for _ in chunk]
            for group in batches([len(window.phrases) for _, window in parts], _PHRASES):
                found = decode(self.head, self.calibration, [parts[at][1] for at in group], layers)
                for at, proposals in zip(group, found, strict=True):
                    results[parts[at][0]].update(proposals)
            yield from results

    def retrain(self, examples: Sequence[Example], progress: Progress = silent, seed: int = 0) -> "NeuralScorer":
        head, calibration = adapt(self.head, self.calibration, examples, progress, seed)
        return replace(self, head=head, calibration=calibration)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _HEAD_FILE).write_bytes(half_precision_bytes(self.head.state_dict()))
        (folder / _ENCODER_FILE).write_bytes(half_precision_bytes(self.reader.weights))
        if self.reader.bundle:
            write_bundle(self.reader.bundle, folder)
        settings = {
            **dump_identity(self.reader.identity),
            "head": {
                "relations": self.head.relations,
                "vector_width": self.head.vector_width,
                "width": self.head.width,
                "honorifics": self.head.honorifics,
            },
            "calibration": {layer.names[0]: _dump_curve(curve) for layer, curve in self.calibration.items()},
        }
        write_manifest(folder, "neural", settings)


def load(folder: Path, settings: dict[str, Any], encoder: str | None) -> NeuralScorer:
    with reading_model(folder):
        head = _create_head(settings["head"])
        head.load_state_dict(load_tensors((folder / _HEAD_FILE).read_bytes()))
        calibration = {Layer.from_names([name]): _parse_curve(data) for name, data in settings["calibration"].items()}
        identity = read_identity(settings)
        bundle = read_bundle(folder) if identity and identity.is_bundled else None
        reader = Reader(identity, load_tensors((folder / _ENCODER_FILE).read_bytes()), encoder, bundle)
    return NeuralScorer(reader, head.to(device()).eval(), calibration)


def _create_head(data: dict[str, Any]) -> Head:
    """Create an untrained head from its settings in model.json. Earlier models have no `honorifics`."""
    return Head(data["relations"], data["vector_width"], data["width"], data.get("honorifics", 0))


def _dump_curve(curve: Curve) -> dict[str, float]:
    return {
        "temperature": curve.temperature,
        "slope": curve.slope,
        "shift": curve.shift,
        "exophor_shift": curve.exophor_shift,
        "kinship": curve.kinship,
        "empty_temperature": curve.empty_temperature,
    }


def _parse_curve(data: dict[str, float]) -> Curve:
    return Curve(
        temperature=data["temperature"],
        slope=data["slope"],
        shift=data["shift"],
        exophor_shift=data["exophor_shift"],
        kinship=data["kinship"],
        empty_temperature=data["empty_temperature"],
    )
