"""What honorifics say about who acts, for a head that has not met them.

An encyclopedia or a newspaper speaks to nobody, so a head trained on one calls every unnamed person 不特定:人. Grammar
knows better: a respectful verb is the reader's, and a humble or merely polite one most often the author's. So part of
the chance of 不特定:人 goes to them. That part shrinks to nothing as the head is taught such verbs.
"""

import torch
from torch import Tensor
from torch.nn import functional

from pas_core.relations import AUTHOR, CORE_CASES, READER, SOMEONE
from pas_core.scorers.neural.encoding import FUNCTION_WORDS, function_word
from pas_core.scorers.neural.head.batch import FIXED

# The first style whose function word a phrase has is the phrase's.
_STYLES = (
    (("くださる", "下さる", "なさる"), {"ガ": READER, "ニ": AUTHOR}),
    (("いたす", "致す", "申し上げる"), {"ガ": AUTHOR, "ニ": READER}),
    (("ます",), {"ガ": AUTHOR}),
)
_MOST = 0.75  # the part that an untaught head gives up
_HALVING = 100  # taught phrases that halve it
_SOMEONE = FIXED.index(SOMEONE)

_WORDS = [[function_word(pos, lemma) for pos in ("動詞", "接尾辞") for lemma in lemmas] for lemmas, _ in _STYLES]
# By style and case; the last row is for no style, and the last column for any other relation.
_PERSONS = [
    [FIXED.index(persons.get(case, SOMEONE)) for case in (*CORE_CASES, "")]
    for persons in (*[persons for _, persons in _STYLES], {})
]


def _styles(features: Tensor) -> Tensor:
    """From [phrases, fields], each phrase's style, or the number of styles if it has none."""
    tail = features[:, -FUNCTION_WORDS:].long()
    found = torch.full((len(tail),), len(_STYLES), device=tail.device)
    for style, words in reversed(list(enumerate(_WORDS))):
        found[torch.isin(tail, tail.new_tensor(words)).any(1)] = style
    return found


def with_honorifics(logits: Tensor, features: Tensor, relations: Tensor, taught: int) -> Tensor:
    """The logits [phrases, relations, M] of a head that has been taught so many phrases with an honorific."""
    part = logits.new_tensor(_MOST * _HALVING / (_HALVING + taught))
    persons = relations.new_tensor(_PERSONS)[_styles(features)][:, relations.clamp(max=len(CORE_CASES))]
    fixed, phrases = logits[..., : len(FIXED)], logits[..., len(FIXED) :]
    kept = fixed + functional.one_hot(relations.new_tensor(_SOMEONE), len(FIXED)) * (-part).log1p()
    given = fixed[..., _SOMEONE, None] + part.log()
    receives = functional.one_hot(persons, len(FIXED)) > 0
    return torch.cat([torch.where(receives, kept.logaddexp(given), kept), phrases], -1)


def count_honorifics(features: Tensor) -> int:
    """How many of these phrases, [phrases, fields], have one."""
    return int((_styles(features) < len(_STYLES)).sum())
