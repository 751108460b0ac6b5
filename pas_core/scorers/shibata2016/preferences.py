"""The argument prediction model (Shibata et al. 2016, section 4.1): which words a predicate takes in each case."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pas_core.errors import InputError
from pas_core.scorers.light.outline import CASES, MARKERS, PERSONS, Array, Atom, number_of
from pas_core.scorers.light.text import NULL, SPECIAL, Text
from pas_core.scorers.light.weights import read_weights, write_weights
from pas_core.scorers.manifest import read_manifest, reading_model, write_manifest
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.shibata2016.table import Table, arrays_of, load_arrays

WIDTH = 100
SPREAD = 0.1  # of an embedding's first values
KIND = "preferences"  # in the manifest, where a model names its system


def structures(text: Text) -> Array:
    """For each node, itself as a predicate and then the word that depends on it with each of MARKERS, or 0.

    These are the arguments that a parser alone can tell. No relation is read.
    """
    found = np.zeros((text.size, 1 + len(MARKERS)), np.uint32)
    found[:, 0] = text.atoms[:, Atom.FRAME]
    marked = np.flatnonzero((text.marker >= 0) & text.is_predicate[text.head] & ~text.is_coordinate)
    found[text.head[marked], 1 + text.marker[marked]] = text.atom(marked, Atom.WORD)
    return found


class Preferences(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.predicates, self.arguments = Table(WIDTH, SPREAD), Table(WIDTH, SPREAD)
        self.transforms = nn.Parameter(torch.eye(WIDTH).repeat(1 + len(MARKERS), 1, 1))  # the predicate's is first

    def expectations(self, found: Array) -> Tensor:
        """From `structures`, what each marker's argument should be like, given the rest: [structures, MARKERS, WIDTH].

        An argument's score, the exponent of equation 4, is its embedding's product with this.
        """
        predicate = self.embed(self.predicates, found[:, :1])
        arguments = self.embed(self.arguments, found[:, 1:]) * torch.from_numpy(found[:, 1:, None] > 0)
        parts = torch.einsum("moi,bmi->bmo", self.transforms, torch.cat([predicate, arguments], 1))
        return torch.einsum("moi,bmo->bmi", self.transforms[1:], parts.sum(1, keepdim=True) - parts[:, 1:])

    @staticmethod
    def embed(table: Table, keys: Array) -> Tensor:
        return functional.embedding(torch.from_numpy(table.rows(keys)), table.vectors, sparse=True)

    @torch.no_grad()
    def scores(self, graphs: Graphs) -> Tensor:
        """Of every edge: [links, CASES]. The author and the reader get the best score of the nouns for them."""
        expected = self.expectations(structures(graphs.text)[graphs.predicates])[:, : len(CASES)]
        words = torch.from_numpy(self.arguments.rows(graphs.text.atom(graphs.argument, Atom.WORD)))
        parts = zip(torch.from_numpy(graphs.owner).split(4096), words.split(4096), strict=True)
        scores = torch.cat([(expected[owner] * self.arguments.vectors[word, None]).sum(2) for owner, word in parts])
        firsts = torch.from_numpy(graphs.bounds[:-1])
        scores[firsts + NULL] = 0
        for person, nouns in PERSONS.items():
            rows = self.arguments.rows(np.array([number_of(noun) for noun in nouns], np.uint32))
            vectors = self.arguments.vectors[torch.from_numpy(rows[rows > 0] if rows.any() else rows)]
            scores[firsts + SPECIAL.index(person)] = (expected @ vectors.T).amax(2)
        return scores

    def save(self, folder: Path) -> None:
        write_weights(folder, arrays_of(self))
        write_manifest(folder, KIND, {})


def load_preferences(folder: Path) -> Preferences:
    if (kind := read_manifest(folder)[0]) != KIND:
        raise InputError(f"{folder} holds a model of the system {kind}, and not what train_preferences writes")
    preferences = Preferences()
    with reading_model(folder):
        load_arrays(preferences, read_weights(folder))
    return preferences
