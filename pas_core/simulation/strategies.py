"""Ways to choose what is reviewed next. Each yields items until it is asked to plan again, after a retrain."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from pas_core.metrics import PROTOCOLS, outcomes
from pas_core.review.planning import plan_remaining_review
from pas_core.review.sampling import Status, draw_evaluation, is_audit_due
from pas_core.review.selection import Review, Risk, plan_review, review_of, risks
from pas_core.review.stopping import count_audits_to_draw
from pas_core.simulation.project import LAYERS, Project, Text

# A document and its phrases to review, or none of them for the whole of it.
Items: TypeAlias = Iterator[tuple[Text, Collection[int]]]


class Strategy(NamedTuple):
    items: Callable[[Project, float], Items]  # given the target F1
    retrains: bool = True
    audits: bool = False


def keep_for_evaluation(project: Project, target: float) -> None:
    for text in draw_evaluation(project.texts, 0, project.rng):
        text.is_evaluation = True
    count = count_audits_to_draw(project.audit_progress, len(project.texts), target)
    for text in project.rng.sample([text for text in project.texts if not text.is_evaluation], count):
        text.is_evaluation = True


def default(project: Project, target: float) -> Items:
    """The app's queue: the documents with the most expected errors for their effort, with audits among them."""
    estimate = project.estimate_quality()
    bar = plan_remaining_review([text.counts for text in project.texts], estimate, target).bar
    are_audits_first = project.get_status(estimate, target) is Status.AUDITS_NEEDED
    work = _by_priority(project, lambda text: plan_review(text.proposals, text.labels, LAYERS, text.size, bar))
    audits = _whole([text for text in project.texts if text.is_evaluation])
    while True:
        first, second = (audits, work) if are_audits_first or is_audit_due(project.opened) else (work, audits)
        if not (item := next(first, None) or next(second, None)):
            return
        yield item


def whole_documents(project: Project, target: float) -> Items:
    return _whole(project.texts)


def uncertain_predicates(project: Project, target: float) -> Items:
    """The most doubtful predicate, wherever it is. Only those that happen to follow each other share a reading."""
    doubts = [
        (risk.doubt, text, phrase)
        for text in project.texts
        for phrase, risk in risks(text.proposals, text.labels, LAYERS).items()
    ]
    for text, run in groupby(sorted(doubts, key=lambda each: -each[0]), lambda each: each[1]):
        yield text, [phrase for *_, phrase in run]
    yield from _whole(project.texts)


def oracle(project: Project, target: float) -> Items:
    """The same choice of documents as the default's, by the errors that there really are."""

    def plan(text: Text) -> Review:
        errors: Counter[int] = Counter()
        for each in outcomes(text.gold.document, text.gold.labels.slots, text.exported, PROTOCOLS["all"]):
            if text.labels.get(each.phrase, each.case) is None:
                errors[each.phrase] += each.is_spurious + each.is_missed
        return review_of({phrase: Risk(count) for phrase, count in errors.items() if count}, text.size)

    return _by_priority(project, plan)


def _whole(texts: list[Text]) -> Items:
    return ((text, ()) for text in texts if not text.is_complete)


def _by_priority(project: Project, plan: Callable[[Text], Review]) -> Items:
    def entry(at: int) -> tuple[float, int, Review]:
        review = plan(project.texts[at])
        return -review.priority, at, review

    queue = sorted(entry(at) for at, text in enumerate(project.texts) if not (text.is_evaluation or text.is_complete))
    while queue:
        _, at, review = heapq.heappop(queue)
        yield project.texts[at], () if review.is_whole else list(review.doubts)
        if not project.texts[at].is_complete:
            heapq.heappush(queue, entry(at))


STRATEGIES = {
    "default": Strategy(default, audits=True),
    "whole_documents": Strategy(whole_documents),
    "whole_documents_fixed": Strategy(whole_documents, retrains=False),
    "uncertain_predicates": Strategy(uncertain_predicates),
    "oracle": Strategy(oracle),
}
