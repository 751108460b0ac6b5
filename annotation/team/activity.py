"""Counting each person's work as they do it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.models import Activity, Document, Judgement, Line
from annotation.models.judgements import MEMO

PAUSE = timedelta(minutes=5)  # a longer gap between two judgements is not working time
_COUNTS = ("finished", "completed", "slots", "offered", "accepted")


def count_judgements(project: int, annotator: int, new: Sequence[Judgement], replaced: Sequence[Judgement]) -> None:
    """A slot counts once, as the person last judged it, and on the day that they did."""
    now = timezone.now()
    days: dict[date, Counter[str]] = defaultdict(Counter, {now.date(): Counter()})
    for sign, judgements in ((1, new), (-1, replaced)):
        for judgement in judgements:
            if judgement.value is not None and judgement.relation != MEMO:
                # Agreeing that a slot is empty is most of the slots, and would hide how often the model errs.
                shown = judgement.shown if judgement.line == Line.OWN else None
                is_offered = bool(shown and (shown["targets"] or judgement.value))
                is_accepted = is_offered and judgement.confirms_proposal
                days[judgement.created_at.date()].update(
                    slots=sign, offered=sign * is_offered, accepted=sign * is_accepted
                )
    _add_activity(project, annotator, days, now)


@contextmanager
def track_finishes(document: Document, annotator: User) -> Iterator[None]:
    """Count the change that the block makes to the annotator's completions of `document`.

    A document counts once, on the day of the annotator's last finish that they have not undone or reopened.
    """
    previous_day, was_complete = _get_finish_day(document, annotator), document.project.layers in document.complete
    yield
    days: dict[date, Counter[str]] = defaultdict(Counter)
    days[timezone.now().date()].update(completed=(document.project.layers in document.complete) - was_complete)
    for sign, day in ((-1, previous_day), (1, _get_finish_day(document, annotator))):
        if day:
            days[day].update(finished=sign)
    _add_activity(document.project_id, annotator.pk, days)


def _get_finish_day(document: Document, annotator: User) -> date | None:
    completions = document.completions.filter(annotator=annotator, undo_key="").order_by("pk")
    latest_by_line = {completion.line: completion for completion in completions}
    return max((row.created_at.date() for row in latest_by_line.values() if row.layer_flags), default=None)


def _add_activity(
    project_id: int, annotator_id: int, counts_by_day: Mapping[date, Counter[str]], judged_at: datetime | None = None
) -> None:
    """Add `counts_by_day` to the annotator's rows, and the time since their last judgement if `judged_at` is given."""
    for day, counts in sorted(counts_by_day.items()):
        activity, _ = Activity.objects.select_for_update().get_or_create(
            project_id=project_id, annotator_id=annotator_id, day=day
        )
        if judged_at and day == judged_at.date():
            if activity.last_at and timedelta() < judged_at - activity.last_at <= PAUSE:
                activity.seconds += (judged_at - activity.last_at).total_seconds()
            activity.last_at = judged_at
        for column in _COUNTS:
            setattr(activity, column, getattr(activity, column) + counts[column])
        activity.save(update_fields=["seconds", "last_at", *_COUNTS])
