"""From the syntax heads' scores to the morphemes, phrases and tree of each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from pas_core.knp.building import NewPhrase
from pas_core.knp.morphemes import write_morpheme
from pas_core.knp.tagset import Tag
from pas_core.scorers.neural.encoding import DEPENDENCIES
from pas_core.scorers.neural.syntax.network import BUNSETSU, INSIDE, MORPHEME, PHRASE, SyntaxHeads
from pas_core.scorers.neural.syntax.passages import Reading
from pas_core.scorers.neural.syntax.trees import best_tree
from pas_core.text.dictionary import word_as
from pas_core.text.drafts import Unparsed
from pas_core.text.letters import SPACE

_TAGS = 5  # the likeliest ones, of which a morpheme takes the first that it can have
_LATIN_WORD = re.compile("[Ａ-Ｚａ-ｚ]{2,}")

# A sentence, the letters of each of its pieces, and what the encoder and the dictionary made of it.
Task = tuple[Unparsed, list[list[str]], Reading]


def decode(heads: SyntaxHeads, tasks: Sequence[Task]) -> Iterator[list[NewPhrase]]:
    letters = heads.read([reading.input for *_, reading in tasks])
    chances = np.split(heads.starts(letters).softmax(1).cpu().numpy(), np.cumsum(letters.lengths)[:-1])
    starts = [_starts(task, each) for task, each in zip(tasks, chances, strict=True)]
    every = np.concatenate(starts)
    ranked = heads.morpheme_tags(letters, every).topk(min(_TAGS, len(heads.tags))).indices.tolist()
    tags = ([heads.tags[at] for at in row] for row in ranked)
    arcs = heads.arcs(letters, every)
    scores, types = arcs.logsumexp(2).cpu().numpy(), arcs.argmax(2).tolist()
    first = 0
    for task, own in zip(tasks, starts, strict=True):
        count = int((own >= PHRASE).sum())
        tree = enumerate(best_tree(scores[first : first + count, :count]))
        phrases: list[NewPhrase] = []
        for kind, lines in zip(own[own >= MORPHEME].tolist(), task[0].lines or _lines(task, own, tags), strict=True):
            if kind >= PHRASE:
                at, head = next(tree)
                dependency = DEPENDENCIES[types[first + at][head]] if head >= 0 else "D"
                phrases.append(NewPhrase(kind == BUNSETSU, head, dependency, []))
            phrases[-1].lines.extend(lines)
        for _ in task[0].lines or ():
            next(tags)
        first += count
        yield phrases


def _starts(task: Task, chances: NDArray[np.float32]) -> NDArray[np.int64]:
    """What starts at each letter. A space never starts a phrase, so no phrase is blank."""
    sentence, pieces, reading = task
    is_space = np.array([letter == SPACE for letter in reading.spelled])
    is_start = np.zeros(len(chances), bool)
    if sentence.lines is None:
        # After a backslash too, because readers take the morphemes `\t` and `\␣` for escapes.
        closes = is_space | np.array([letter == "＼" for letter in reading.spelled])
        is_start = (chances[:, INSIDE] < 0.5) | is_space | np.roll(closes, 1)
    is_start[[0, *accumulate(map(len, pieces[:-1]))]] = True
    is_phrase = (chances[:, PHRASE:].sum(1) > chances[:, MORPHEME]) & ~is_space
    starts = np.where(is_phrase, PHRASE + (chances[:, BUNSETSU] > chances[:, PHRASE]), MORPHEME) * is_start
    starts[0] = BUNSETSU
    return starts


def _lines(task: Task, starts: NDArray[np.int64], tags: Iterator[list[Tag]]) -> list[list[str]]:
    """MeCab's own word stands wherever the heads agree with it, because it chose the reading in context."""
    _, pieces, reading = task
    written = [letter for piece in pieces for letter in piece]
    path = dict(zip(accumulate((len(word.spelling) for word in reading.words), initial=0), reading.words, strict=False))
    lines = []
    for start, stop in pairwise([*np.flatnonzero(starts).tolist(), len(starts)]):
        spelled, likeliest, word = reading.spelled[start:stop], next(tags), path.get(start)
        if _LATIN_WORD.fullmatch(spelled):
            # The corpora sometimes call one a symbol, but then it could not be a link's target string.
            likeliest = [tag for tag in likeliest if tag.pos != "特殊"]
        if word is None or word.spelling != spelled or word.tag not in likeliest[:1]:
            word = word_as(spelled, likeliest)
        lines.append([write_morpheme(word.written("".join(written[start:stop])))])
    return lines
