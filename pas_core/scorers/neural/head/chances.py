"""From the head's scores to the chance that each candidate counts as right."""

from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor
from torch.nn import functional

from pas_core.relations import AUTHOR, READER, SOMEONE, Layer
from pas_core.scorers.neural.head.batch import FIXED
from pas_core.scorers.neural.head.network import CANDIDATES, COREFERENCE, Scores

_OTHER_MENTION = 0.9  # under 1, so that of an entity's mentions the one that the head prefers stays first
_PERSONS = [FIXED.index(person) for person in (AUTHOR, READER, SOMEONE)]
_UNNAMED = slice(FIXED.index(READER) + 1, len(FIXED))  # exophors that are one entity only when they have a number


class Curve(NamedTuple):
    """One layer's calibration: a temperature for the scores, and then a line on the logit of a target's chance."""

    temperature: float = 1.0
    slope: float = 1.0
    shift: float = 0.0
    exophor_shift: float = 0.0  # on top of `shift`
    # Annotators often list several of 著者, 読者 and 不特定:人, so each gains this much of the others.
    kinship: float = 0.0
    empty_temperature: float = 1.0  # for the chance of "no argument"


Calibration: TypeAlias = dict[Layer, Curve]


def _same_entity(coreference: Tensor, real: Tensor) -> Tensor:
    """From the logits of `=` [B, N, M], the chance that two different nodes name one entity: [B, M, M]."""
    links = functional.pad(coreference.softmax(2) * real[..., None], (0, 0, len(FIXED), 0))
    links[..., 0] = 0
    links[..., _UNNAMED] /= 2
    links = (links + links.mT).clamp(max=1)
    through_a_phrase = links[..., len(FIXED) :] @ links[:, len(FIXED) :]
    result = torch.maximum(links, through_a_phrase.clamp(max=1))
    result.diagonal(dim1=1, dim2=2).zero_()
    return result


def shortlist(scores: Scores, real: Tensor, row: Tensor, column: Tensor) -> tuple[Tensor, Tensor]:
    """The best nodes of some slots, [slots, CANDIDATES], and the chance that any two of a slot's name one entity."""
    nodes = scores.final[row, column].topk(CANDIDATES).indices
    same = _same_entity(scores.first[:, :, COREFERENCE], real)
    window = scores.rows[row] // real.shape[1]
    return nodes, same[window[:, None, None], nodes[..., None], nodes[:, None]]


def chance_logits(nodes: Tensor, shares: Tensor, links: Tensor, line: Tensor) -> Tensor:
    """Any mention of the right entity is right, so each candidate's share [slots, CANDIDATES] gains the others'.

    `line` holds the fields of `Curve` between its temperatures, for all slots or for each.
    """
    slope, shift, exophor_shift, kinship = line[..., None].unbind(-2)
    is_person = torch.isin(nodes, nodes.new_tensor(_PERSONS))
    kin = is_person * ((is_person * shares).sum(1, keepdim=True) - shares)
    together = shares + _OTHER_MENTION * ((links * shares[:, None]).sum(2) + kinship.clamp(max=1) * kin)
    return together.logit(1e-3) * slope + shift + exophor_shift * (nodes < len(FIXED))
