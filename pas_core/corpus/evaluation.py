"""Predicted files against gold files."""

from pas_core.corpus.meaning import tagged_slots
from pas_core.corpus.sources import Corpus
from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.metrics import PROTOCOLS, Score


def evaluate_corpus(gold: Corpus, predicted: Corpus) -> tuple[int, dict[str, Score]]:
    """The number of gold documents, and a score for each protocol. Documents are matched by sentence id."""
    scores = {name: Score(protocol) for name, protocol in PROTOCOLS.items()}
    unread = (document for _, document in predicted)
    # Both sides mostly come in the same order, so few predictions ever wait here.
    waiting: dict[str, list[Document]] = {}
    count = 0
    for _, document in gold:
        first = document.sentences[0].sid
        while not waiting.get(first):
            if (other := next(unread, None)) is None:
                raise InputError(f"the gold sentence {first} has no prediction")
            waiting.setdefault(other.sentences[0].sid, []).append(other)
        guess = waiting[first].pop(0)
        if [(s.sid, s.phrases) for s in guess.sentences] != [(s.sid, s.phrases) for s in document.sentences]:
            raise InputError(f"the prediction for {document.name} has other sentences or base phrases than the gold")
        for score in scores.values():
            score.add(document, tagged_slots(document), tagged_slots(guess))
        count += 1
    return count, scores
