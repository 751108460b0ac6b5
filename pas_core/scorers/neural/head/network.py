"""Scores every candidate of every slot, in two passes: the second sees what the first made of all other slots."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.relations import CORE_CASES, MODES
from pas_core.scorers.neural.compute import Dropout, fast_dtype, mixed_precision
from pas_core.scorers.neural.encoding import BUCKETS, FUNCTION_WORDS, GRAMMAR_FIELDS, WORD_FIELDS
from pas_core.scorers.neural.head.batch import FIXED, Batch
from pas_core.scorers.neural.head.honorifics import with_honorifics
from pas_core.scorers.neural.head.layers import ATTENTION_HEADS, DROPOUT, Block, PairLayer, take
from pas_core.scorers.neural.head.pairs import PAIR_FEATURES

FIRST_PASS = (*CORE_CASES, "ノ", "ノ？", "=構", "=")  # every head's relations start with these
COREFERENCE = FIRST_PASS.index("=")
SEVERAL, APPROXIMATE, NUMBERED, MODE = 0, 1, 2, slice(3, 3 + len(MODES))  # the columns of `Head.details`
CANDIDATES = 8  # that a proposal may list; every slot has at least so many, counting the fixed ones
_BLOCKS = 3
_NEIGHBOURS = 4  # ways in which a phrase looks at what other phrases took as their targets
_NEVER = -1e4
_HOPELESS = 0.995  # a slot that the first pass is surer than this to be empty stays so
_EMPTY = 4.0  # most slots are empty, so an untrained row starts out saying so
_RARE = 3.0  # and most targets are single, exact and unnumbered


class Scores(NamedTuple):
    rows: Tensor  # the places of the phrases that were scored, with the windows laid end to end
    first: Tensor  # [B, N, first-pass relations, M]: logits
    final: Tensor  # [rows, relations asked for, M]: logits
    pairs: Tensor  # [rows, M, hidden]: for `Head.details`


class Head(nn.Module):
    def __init__(self, relations: Sequence[str], vector_width: int, width: int, honorifics: int = 0) -> None:
        super().__init__()
        self.honorifics = honorifics  # how many phrases with one it has been taught
        self.relations, self.vector_width, self.width = tuple(relations), vector_width, width
        field, hidden, first = width // 8, width, len(FIRST_PASS)
        self.embedding = nn.Parameter(torch.randn(BUCKETS, field) * 0.1)
        self.fixed = nn.Parameter(torch.randn(len(FIXED), width) * 0.5)
        self.read = nn.Linear(vector_width + field * (WORD_FIELDS + GRAMMAR_FIELDS + 2), width)
        self.read_head = nn.Linear(width, width, bias=False)
        self.biases = nn.Parameter(torch.randn(_BLOCKS * ATTENTION_HEADS + _NEIGHBOURS, PAIR_FEATURES) * 0.25)
        self.blocks = nn.ModuleList(Block(width) for _ in range(_BLOCKS))
        self.dropout = Dropout(DROPOUT)

        self.first_norm = nn.LayerNorm(width)
        self.first_pairs = PairLayer(width, PAIR_FEATURES, 8, width // 2)
        self.first_output = nn.Parameter(torch.randn(first, width // 2) * 0.05)
        self.first_empty = nn.Parameter(torch.zeros(first, width))
        self.summary = nn.Linear(width, width // 4)
        self.feedback = nn.Linear(first * (width // 4 + 1), width)
        self.neighbours = nn.Linear(width, 2 * _NEIGHBOURS * 32)

        self.final_norm = nn.LayerNorm(width)
        self.final_pairs = PairLayer(width, PAIR_FEATURES + first * (3 + _NEIGHBOURS), 16, hidden)
        # One row for each relation, so that asking for fewer costs less, and a retrain can add a relation.
        self.output = nn.Parameter(torch.randn(len(relations), hidden) * 0.03)
        self.output_fixed = nn.Parameter(torch.zeros(len(relations), len(FIXED), width))
        self.output_details = nn.Parameter(torch.zeros(len(relations), MODE.stop, hidden))

    def forward(self, batch: Batch, relations: Tensor, wanted: Tensor, screened: bool = False) -> Scores:
        """`relations` holds indexes in `self.relations`. Only the `wanted` phrases [B, N] get the costly final scores.

        With `screened`, which needs first-pass relations, so do only those to which the first pass gives a chance.
        """
        with mixed_precision():
            pairs = torch.zeros(*batch.pairs.shape[:3], PAIR_FEATURES, dtype=fast_dtype(), device=relations.device)
            pairs.scatter_(-1, batch.pairs.long(), 1)
            padding = functional.pad(~batch.real, (len(FIXED), 0))[:, None, None].to(pairs.dtype) * _NEVER
            biases = functional.linear(pairs, 2 * self.biases).permute(0, 3, 1, 2).contiguous().add_(padding)
            *block_biases, neighbour_bias = biases.split(ATTENTION_HEADS, 1)
            pairs = pairs[:, len(FIXED) :].contiguous()

            nodes = self._nodes(batch)
            for block, bias in zip(self.blocks[:-1], block_biases, strict=False):
                nodes = block(nodes, bias)
            seen = self.dropout(self.first_norm(nodes)).to(pairs.dtype)
            first = self._first_pass(batch, seen, pairs)
            chosen = first.detach().softmax(-1) * batch.real[..., None, None]
            if screened:
                wanted = wanted & (chosen[:, :, relations, 0].amin(-1) < _HOPELESS)
            rows = wanted.flatten().nonzero()[:, 0]

            chosen = chosen.to(pairs.dtype)
            nodes = self.blocks[-1](nodes + self._feedback(chosen, seen), block_biases[-1])
            evidence = self._evidence(chosen, seen[:, len(FIXED) :], neighbour_bias[..., len(FIXED) :, len(FIXED) :])
            seen = self.dropout(self.final_norm(nodes)).to(pairs.dtype)
            phrases = seen[:, len(FIXED) :].contiguous()
            hidden = self.final_pairs(phrases, seen, rows, pairs, evidence)
            final = functional.linear(hidden, self.output[relations]).mT.contiguous().float()
            fixed = functional.linear(take(phrases, rows), self.output_fixed[relations].flatten(0, 1))
            final = final + functional.pad(fixed.unflatten(-1, (-1, len(FIXED))), (0, phrases.shape[1]))
        if not self.training:
            final = with_honorifics(final, take(batch.features, rows), relations, self.honorifics)
        return Scores(rows, first, final + _prior(take(batch.allowed, rows))[:, None], hidden)

    def details(self, scores: Scores, row: Tensor, nodes: Tensor, relations: Tensor) -> Tensor:
        """Logits of how each candidate would be written, were it a target of the slot.

        `nodes` is [slots, candidates] and the other indexes are [slots]. The result is [slots, candidates, columns].
        """
        pairs = take(scores.pairs, (row[:, None] * scores.pairs.shape[1] + nodes).flatten()).unflatten(0, nodes.shape)
        return pairs.float() @ self.output_details.index_select(0, relations).mT - _RARE

    def with_relations(self, relations: Sequence[str]) -> "Head":
        """A copy that also has rows for these relations."""
        grown = Head(list(dict.fromkeys([*self.relations, *relations])), self.vector_width, self.width, self.honorifics)
        weights = grown.to(self.output.device).state_dict()
        for name, weight in self.state_dict().items():
            weights[name][: len(weight)] = weight
        return grown.eval()

    def _nodes(self, batch: Batch) -> Tensor:
        """[B, M, width]"""
        fields = functional.embedding(batch.features, self.embedding, padding_idx=0) * 4
        if self.training:  # hiding words makes the head lean on what carries over to words that it has not met
            fields = fields * _kept_words(batch.features)
        single, tail = fields[:, :, :-FUNCTION_WORDS].flatten(2), fields[:, :, -FUNCTION_WORDS:]
        present = batch.features[..., -FUNCTION_WORDS:, None] > 0
        inputs = torch.cat([batch.vectors.float(), single, tail[:, :, 0], (tail * present).sum(2)], -1)
        phrases = self.read(self.dropout(inputs)).float()
        heads = phrases.gather(1, batch.heads[..., None].expand_as(phrases))
        phrases = phrases + self.read_head(functional.gelu(heads))
        return torch.cat([self.fixed.expand(len(phrases), -1, -1), phrases], 1)

    def _first_pass(self, batch: Batch, nodes: Tensor, pairs: Tensor) -> Tensor:
        """[B, N, first-pass relations, M]"""
        phrases, rows = nodes[:, len(FIXED) :].contiguous(), torch.arange(batch.real.numel(), device=nodes.device)
        logits = functional.linear(self.first_pairs(phrases, nodes, rows, pairs), self.first_output)
        logits = logits.unflatten(0, batch.real.shape).mT.contiguous() + _prior(batch.allowed)[:, :, None]
        logits[..., 0] += functional.linear(phrases, self.first_empty)
        return logits

    def _feedback(self, chosen: Tensor, nodes: Tensor) -> Tensor:
        """What each node took as its targets, and how often it was taken: [B, M, width]."""
        targets = (chosen.flatten(1, 2) @ self.summary(nodes)).view(*chosen.shape[:2], -1)
        taken = chosen.sum(1).log1p().mT
        return self.dropout(self.feedback(torch.cat([functional.pad(targets, (0, 0, len(FIXED), 0)), taken], -1)))

    def _evidence(self, chosen: Tensor, phrases: Tensor, bias: Tensor) -> Tensor:
        """For each phrase and candidate, [B, N, M, ...]: the first pass's links between the two in each direction,
        its links to other mentions of the candidate, and the links to the candidate from related phrases."""
        count, size, _, nodes = chosen.shape
        reverse = functional.pad(chosen[..., len(FIXED) :].transpose(1, 3), (len(FIXED), 0))
        same = functional.pad(chosen[:, :, COREFERENCE, 1:], (1, 0, len(FIXED), 0))
        mentions = (chosen.flatten(1, 2) @ (same + same.mT)).view_as(chosen)
        queries, keys = self.neighbours(phrases).view(count, size, 2, _NEIGHBOURS, -1).permute(2, 0, 3, 1, 4)
        weights = (queries @ keys.mT / 6 + bias).softmax(-1).transpose(1, 2)
        shared = (weights.flatten(1, 2) @ chosen.flatten(2)).view(count, size, -1, nodes)
        return 2 * torch.cat([chosen, reverse, mentions, shared], 2).mT


def _prior(allowed: Tensor) -> Tensor:
    """What is added to the logits of every relation: [..., M]."""
    prior = ~allowed * _NEVER
    prior[..., 0] = _EMPTY
    return prior


def _kept_words(features: Tensor) -> Tensor:
    """[B, N, fields, 1]"""
    kept = torch.rand(*features.shape[:2], 1, 1, device=features.device) > 0.3
    return kept | (torch.arange(features.shape[2], device=features.device) >= WORD_FIELDS)[:, None]
