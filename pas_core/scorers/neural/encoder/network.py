"""A pretrained encoder with our adapters, pooled to one vector for each phrase."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.corpus.demo import demo_knp
from pas_core.document import Document, Phrase
from pas_core.errors import InputError
from pas_core.knp.reader import read_knp
from pas_core.scorers.neural.compute import Dropout, device, fast_dtype, mixed_precision, on_device, prefers_integers
from pas_core.scorers.neural.encoder import adapters
from pas_core.scorers.neural.encoder.pretrained import PretrainedEncoder
from pas_core.scorers.neural.encoder.quantised import quantise
from pas_core.scorers.neural.encoder.tokens import PARTS, Tokens, get_span_indexes, tokenise, tokenise_words
from pas_core.scorers.neural.windows import Window

_FROZEN_SHARE = 0.2  # of the layers, from the bottom: they get no adapters, and so need no backward pass
_RANK = 20
_WIDTH = 384
_MASKED = 0.1  # share of the tokens that training hides


class Encoder:
    """`weights` holds all that is ours: the adapters, and the scaling and projection of the pooled vectors."""

    def __init__(self, pretrained: PretrainedEncoder) -> None:
        self._tokenizer, self._model, self.identity = pretrained
        self._layers = adapters.transformer_layers(self._model)
        self._dropout = Dropout(0.15).eval()
        self.weights: dict[str, Tensor] = {}

    def new_weights(self, sample: Sequence[Tokens]) -> dict[str, Tensor]:
        """A few of an encoder's dimensions dwarf the rest, so each is standardised by its spread in a sample."""
        self._model.to(device())
        states = torch.cat([self._states([tokens])[1:-1] for tokens in sample]).float().cpu()
        self._model.cpu()
        size = PARTS * states.shape[1]
        return {
            **adapters.new_adapters(self._layers, round(_FROZEN_SHARE * len(self._layers)), _RANK),
            "mean": states.mean(0),
            "spread": states.std(0).nan_to_num(1).clamp(min=0.01),
            "projection": torch.randn(_WIDTH, size) * size**-0.5,
        }

    def for_inference(self, weights: dict[str, Tensor]) -> "Encoder":
        try:
            adapters.merge(self._layers, weights)
        except (KeyError, RuntimeError) as error:
            raise InputError(f"{self.identity.name} is not the encoder that this model was trained with") from error
        self.weights = {name: weights[name].to(device(), torch.float32) for name in ("mean", "spread", "projection")}
        self._placed()
        if prefers_integers():
            # A fixed sample, so that a document's vectors do not depend on which documents came first.
            sample = [tokenise(self._tokenizer, document.phrases) for document in read_knp(demo_knp())]
            quantise(self._layers, lambda: self._states(sample))
        return self

    def for_training(self, weights: dict[str, Tensor]) -> "Encoder":
        self.weights = {
            name: weight.to(device(), torch.float32, copy=True).requires_grad_(weight.ndim == 2)
            for name, weight in weights.items()
        }
        adapters.attach(self._layers, self.weights)
        self._dropout.train()
        if device().type == "cpu":  # where the fused attention's backward pass is several times slower
            self._model.set_attn_implementation("eager")
        return self._placed()

    def tokenise(self, document: Document, window: Window) -> Tokens:
        return self.tokenise_phrases([document.phrases[index] for index in window.phrases.tolist()])

    def tokenise_phrases(self, phrases: Sequence[Phrase]) -> Tokens:
        return tokenise(self._tokenizer, phrases)

    def tokenise_letters(self, letters: list[str]) -> Tokens:
        """Each letter stands where a phrase would, with itself as its one part."""
        return tokenise_words(self._tokenizer, letters, [[(at, at + 1)] for at in range(len(letters))])

    def __call__(self, texts: Sequence[Tokens]) -> Tensor:
        """The phrases of all the texts, in order: [phrases, width]."""
        return self.pool(texts, self.states(texts))

    def states(self, texts: Sequence[Tokens]) -> Tensor:
        """The standardised states of all tokens: [tokens, hidden]."""
        return (self._states(texts).float() - self.weights["mean"]) / self.weights["spread"]

    def pool(self, texts: Sequence[Tokens], states: Tensor) -> Tensor:
        span_tokens, span_offsets = map(on_device, get_span_indexes(texts))
        pooled = functional.embedding_bag(span_tokens, states, span_offsets).view(-1, PARTS * states.shape[1])
        with mixed_precision():
            projected = functional.linear(self._dropout(pooled), self.weights["projection"])
        return functional.layer_norm(projected.float(), projected.shape[1:])

    def _states(self, texts: Sequence[Tokens]) -> Tensor:
        """The last layer's states of all tokens, without padding: [tokens, hidden]."""
        rows = [torch.tensor(row) for tokens in texts for row in tokens.rows]
        ids = nn.utils.rnn.pad_sequence(rows, True, self._tokenizer.pad_token_id or 0).to(device())
        real = torch.arange(ids.shape[1], device=device()) < on_device([len(row) for row in rows])[:, None]
        if self._dropout.training and self._tokenizer.mask_token_id is not None:
            hidden = real & (torch.rand(ids.shape, device=device()) < _MASKED)
            hidden[:, 0] = False
            ids = ids.masked_fill(hidden, self._tokenizer.mask_token_id)
        states = self._model(input_ids=ids, attention_mask=real.long()).last_hidden_state
        return states.flatten(0, 1).index_select(0, real.flatten().nonzero()[:, 0])

    def _placed(self) -> "Encoder":
        """The weights are copied even if their precision stays, so that the checkpoint's file is no longer mapped."""
        for parameter in self._model.parameters():
            parameter.data = parameter.data.to(fast_dtype(), copy=True)
        self._model.get_input_embeddings().register_forward_hook(lambda module, ids, words: words.to(fast_dtype()))
        self._model.to(device())
        return self
