"""The head's building blocks. B is windows, N phrases, and M nodes: the fixed candidates and the phrases."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.scorers.neural.compute import Dropout

ATTENTION_HEADS = 8
DROPOUT = 0.2


class Block(nn.Module):
    """A transformer layer whose attention is biased by how the two nodes stand to each other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.attention, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.expand, self.contract = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)
        self.dropout = Dropout(DROPOUT)

    def forward(self, nodes: Tensor, bias: Tensor) -> Tensor:
        """nodes [B, M, width] and bias [B, heads, M, M] give [B, M, width]."""
        projected = self.attention(self.attention_norm(nodes))
        queries, keys, values = projected.unflatten(-1, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        weights = (queries * queries.shape[-1] ** -0.5 @ keys.mT).add_(bias).softmax(-1)
        nodes = nodes + self.dropout(self.mix((weights @ values).transpose(1, 2).flatten(2)))
        return nodes + self.dropout(self.contract(functional.gelu(self.expand(self.feed_norm(nodes)))))


class PairLayer(nn.Module):
    """A vector for each phrase and candidate, from the two nodes, their dot products and the pair's features."""

    def __init__(self, width: int, features: int, products: int, hidden: int) -> None:
        super().__init__()
        self.products = products
        self.phrase, self.candidate = nn.Linear(width, hidden), nn.Linear(width, hidden, bias=False)
        self.query, self.key = nn.Linear(width, 32 * products), nn.Linear(width, 32 * products)
        self.pair = nn.Linear(features + products, hidden, bias=False)
        nn.init.normal_(self.pair.weight, std=0.2)

    def forward(self, phrases: Tensor, nodes: Tensor, rows: Tensor, *features: Tensor) -> Tensor:
        """phrases [B, N, width], nodes [B, M, width] and features [B, N, M, ...] give [rows, M, hidden].

        `rows` holds the places of the phrases that are wanted, with the windows laid end to end.
        """
        queries = self.query(phrases).unflatten(-1, (self.products, -1)).transpose(1, 2)
        keys = self.key(nodes).unflatten(-1, (self.products, -1)).transpose(1, 2)
        products = (queries / 8 @ keys.mT).permute(0, 2, 3, 1)
        inputs = torch.cat([take(feature, rows).to(products.dtype) for feature in (*features, products)], -1)
        # In place, because these are the largest tensors that the head has.
        hidden = self.candidate(nodes).index_select(0, rows // phrases.shape[1]).flatten(0, 1)
        hidden = hidden.addmm_(inputs.flatten(0, 1), self.pair.weight.to(inputs.dtype).T)
        return (hidden.unflatten(0, inputs.shape[:2]) + self.phrase(take(phrases, rows))[:, None]).relu_()


def take(values: Tensor, rows: Tensor) -> Tensor:
    """From [B, N, ...], the rows at these places when the windows are laid end to end: [rows, ...]."""
    return values.flatten(0, 1).index_select(0, rows)
