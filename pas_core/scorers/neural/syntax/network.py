"""The syntax heads. B is sentences, L letters and N base phrases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from pas_core.knp.tagset import Tag
from pas_core.scorers.neural.compute import Dropout, device, on_device
from pas_core.scorers.neural.encoding import DEPENDENCIES
from pas_core.scorers.neural.head.layers import ATTENTION_HEADS, Block, PairLayer
from pas_core.scorers.neural.syntax.features import BUCKETS, FIELDS

INSIDE, MORPHEME, PHRASE, BUNSETSU = range(4)  # the largest unit that starts at a letter
_WIDTH, _FIELD_WIDTH, _PAIR_WIDTH = 160, 24, 64
_REACHES = (1, 2, 1, 3)  # how far to each side each layer over letters looks
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15, 25)
_FIELD_SCALE = 5.0  # lets the table learn faster than the layers
_NEVER = -1e4


class Input(NamedTuple):
    """One sentence."""

    features: NDArray[np.int16]  # [letters, FIELDS]
    states: Tensor  # [tokens, hidden], of the passage that the sentence was encoded in
    tokens: NDArray[np.int64]  # [letters]: the row of `states` for each


class Letters(NamedTuple):
    vectors: Tensor  # [letters, width], with the sentences laid end to end
    lengths: list[int]


class SyntaxHeads(nn.Module):
    def __init__(self, tags: Sequence[Sequence[str]], hidden: int) -> None:
        super().__init__()
        self.tags, self.hidden = [Tag(*tag) for tag in tags], hidden
        self.table = nn.Embedding(BUCKETS, _FIELD_WIDTH)
        nn.init.normal_(self.table.weight, std=0.1)
        self.from_fields, self.from_states = nn.Linear(FIELDS * _FIELD_WIDTH, _WIDTH), nn.Linear(hidden, _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(len(_REACHES) + 1))
        self.neighbours = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in _REACHES)
        self.start, self.tag = nn.Linear(_WIDTH, 4), nn.Linear(2 * _WIDTH, len(tags))

        self.phrase, self.role = nn.Linear(3 * _WIDTH, _WIDTH), nn.Embedding(8, _WIDTH)
        nn.init.normal_(self.role.weight, std=0.3)
        self.attention_bias = nn.Embedding(2 * len(_DISTANCES) + 1, ATTENTION_HEADS)
        self.blocks, self.phrase_norm = nn.ModuleList(Block(_WIDTH) for _ in range(2)), nn.LayerNorm(_WIDTH)
        self.distance = nn.Embedding(2 * len(_DISTANCES) + 1, 8)
        self.pair, self.arc = PairLayer(_WIDTH, 16, 4, _PAIR_WIDTH), nn.Linear(_PAIR_WIDTH, len(DEPENDENCIES))
        self.dropout, self.input_dropout = Dropout(0.2), Dropout(0.35)

    def read(self, sentences: Sequence[Input]) -> Letters:
        lengths = [len(sentence.tokens) for sentence in sentences]
        features = on_device(np.concatenate([sentence.features for sentence in sentences])).long()
        states = torch.cat([sentence.states[sentence.tokens] for sentence in sentences])
        # Whole fields are dropped, because the table would soon learn the training sentences by heart.
        fields = self.table(features) * self.input_dropout(
            torch.full((*features.shape, 1), _FIELD_SCALE, device=device())
        )
        vectors = self.from_fields(fields.flatten(1)) + self.from_states(self.input_dropout(states))
        owner = on_device(np.repeat(np.arange(len(lengths)), lengths))
        for reach, norm, layer in zip(_REACHES, self.norms, self.neighbours, strict=False):
            own = norm(vectors)
            sides = [own.roll(by, 0) * _same_sentence(owner, by) for by in (reach, -reach)]
            vectors = vectors + self.dropout(functional.gelu(layer(torch.cat([own, *sides], 1))))
        return Letters(self.norms[-1](vectors), lengths)

    def starts(self, letters: Letters) -> Tensor:
        """Scores for what starts at each letter: [letters, 4]."""
        return self.start(letters.vectors).float()

    def morpheme_tags(self, letters: Letters, starts: NDArray[np.int64]) -> Tensor:
        """[morphemes, tags], given what starts at each letter."""
        return self.tag(_ends(letters, np.flatnonzero(starts >= MORPHEME))).float()

    def arcs(self, letters: Letters, starts: NDArray[np.int64]) -> Tensor:
        """Scores for each phrase's head, among its sentence's phrases, with each type: [phrases, N, types].

        A head comes later, and lies in the phrase's own bunsetsu unless the phrase ends it.
        """
        first = np.flatnonzero(starts >= PHRASE)
        counts = on_device(np.diff(np.searchsorted(first, np.cumsum([0, *letters.lengths]))))
        opens = on_device(starts[first] == BUNSETSU)
        closes = opens.roll(-1)
        places = torch.arange(int(counts.max()), device=device())
        real = places < counts[:, None]
        rows = real.flatten().nonzero()[:, 0]

        def padded(values: Tensor) -> Tensor:
            return (
                values.new_zeros(real.numel(), *values.shape[1:]).index_copy(0, rows, values).unflatten(0, real.shape)
            )

        every = torch.arange(len(letters.vectors), device=device())
        means = functional.embedding_bag(every, letters.vectors.float(), on_device(first))
        nodes = padded(self.phrase(self.dropout(torch.cat([_ends(letters, first), means], 1))))
        nodes = nodes + self.role(padded(opens + 2 * closes) + 4 * (places == counts[:, None] - 1))
        apart, bunsetsu = places - places[:, None], padded(opens.cumsum(0))
        bunsetsu_apart = bunsetsu[:, None] - bunsetsu[..., None]
        bias = self.attention_bias(_bucket(apart)).permute(2, 0, 1) + _NEVER * ~real[:, None, None]
        for block in self.blocks:
            nodes = block(nodes, bias)
        nodes = self.phrase_norm(nodes)
        distances = [self.distance(_bucket(each)) for each in (apart.expand_as(bunsetsu_apart), bunsetsu_apart)]
        scores = self.arc(self.pair(nodes, nodes, rows, *distances)).float()
        allowed = (apart > 0) & real[:, None] & (padded(closes)[..., None] | (bunsetsu_apart == 0))
        return scores.masked_fill(~allowed.flatten(0, 1)[rows, :, None], _NEVER)


def _same_sentence(owner: Tensor, by: int) -> Tensor:
    """[letters, 1]: whether the letter `by` places back is in the same sentence."""
    places = torch.arange(len(owner), device=owner.device) - by
    return ((places >= 0) & (places < len(owner)) & (owner.roll(by) == owner))[:, None]


def _ends(letters: Letters, first: NDArray[np.int64]) -> Tensor:
    """The first and the last letter of units that follow each other: [units, 2 * width]."""
    last = np.append(first[1:], len(letters.vectors)) - 1
    return letters.vectors.index_select(0, on_device(np.stack([first, last], 1).ravel())).view(len(first), -1)


def _bucket(distances: Tensor) -> Tensor:
    steps = torch.bucketize(distances.abs().contiguous(), on_device(np.array(_DISTANCES)), right=True)
    return len(_DISTANCES) + distances.sign() * steps
