"""From documents to encodings."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from pas_core.batching import batches
from pas_core.document import Document
from pas_core.scorers.interface import Progress
from pas_core.scorers.neural.compute import half_precision_bytes
from pas_core.scorers.neural.encoder.bundled import EncoderBundle, load_bundled_encoder
from pas_core.scorers.neural.encoder.identity import EncoderIdentity
from pas_core.scorers.neural.encoder.network import Encoder
from pas_core.scorers.neural.encoder.pretrained import load_pretrained
from pas_core.scorers.neural.encoding import VERSION, Encoding, describe
from pas_core.scorers.neural.windows import windows

BATCH_TOKENS = 1024


@dataclass(eq=False)
class Reader:
    """The part of a model that no retrain changes. It loads its encoder when it first has something to encode."""

    identity: EncoderIdentity | None  # of the pretrained encoder, if it has one
    weights: dict[str, Tensor] = field(default_factory=dict)
    override: str | None = None  # another source that may hold that encoder
    bundle: EncoderBundle | None = None
    _encoder: Encoder | None = None

    @cached_property
    def key(self) -> str:
        return f"neural{VERSION}-{hashlib.sha256(half_precision_bytes(self.weights)).hexdigest()[:16]}"

    def encoder(self, progress: Progress) -> Encoder:
        assert self.identity is not None
        if self._encoder is None:
            if self.bundle:
                progress("Loading the encoder", 0, 0)
                pretrained = load_bundled_encoder(self.bundle, self.identity)
            else:
                pretrained = load_pretrained(self.identity, progress, self.override, self.weights)
            self._encoder = Encoder(pretrained).for_inference(self.weights)
        return self._encoder

    @torch.inference_mode()
    def read(self, documents: Sequence[Document], progress: Progress) -> list[Encoding]:
        encodings = [describe(document) for document in documents]
        if self.identity is None or not documents:
            return encodings
        encoder = self.encoder(progress)
        width = len(self.weights["projection"])
        encodings = [e._replace(vectors=np.zeros((len(e.strings), width), np.float16)) for e in encodings]
        parts = [
            (window, encoder.tokenise(document, window))
            for document, encoding in zip(documents, encodings, strict=True)
            for window in windows(encoding)
        ]
        for group in batches([tokens.length for _, tokens in parts], BATCH_TOKENS):
            vectors = encoder([parts[at][1] for at in group]).half().cpu()
            for at, rows in zip(group, vectors.split([len(parts[at][0].phrases) for at in group]), strict=True):
                window = parts[at][0]
                window.encoding.vectors[window.phrases[window.own]] = rows.numpy()[window.own]
        return encodings
