"""The figures of a project's work: progress, pace, and how often proposals are accepted. The database adds them up."""

from collections.abc import Mapping
from datetime import date, timedelta
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Sum
from django.utils import timezone

from annotation.models import Census, Progress, Project, Stage

DAYS = (7, 30, 90, 365)
DEFAULT_DAYS = 30
SHORTEST = 60  # seconds of work, below which a pace means nothing
_SUMS = ("finished", "slots", "seconds", "offered", "accepted")


class Work(NamedTuple):
    name: str  # of a person, or a day in ISO form
    documents: int  # finished
    slots: int
    hours: float
    slots_per_hour: int | None
    offered: int
    accepted: int
    accepted_percent: float | None


class Dashboard(NamedTuple):
    days: int
    progress: dict[str, int]
    double: dict[str, int]
    total: Work
    people: list[Work]
    by_day: list[Work]
    days_left: int | None  # at the pace of these days


def dashboard_of(project: Project, days: int = DEFAULT_DAYS) -> Dashboard:
    today = timezone.now().date()
    first = today - timedelta(days - 1)
    census = Census.objects.of(project)
    progress = census.by_progress()
    double = {
        "sealed": census.fit().filter(stage=Stage.SEALED).total(),
        "disputed": progress[Progress.DISPUTED],
        "settled": census.complete().filter(stage=Stage.COMPARED).total(),
    }

    activity = project.activity.filter(day__gte=first)
    sums = {f"all_{name}": Sum(name, default=0) for name in (*_SUMS, "completed")}
    by_day, people = (
        [_work(row[key], row) for row in sorted(activity.values(key).annotate(**sums), key=itemgetter(key))]
        for key in ("day", "annotator__username")
    )
    total = activity.aggregate(**sums)
    left = sum(progress[name] for name in (Progress.UNTOUCHED, Progress.STARTED, Progress.DISPUTED))
    elapsed = (today - date.fromisoformat(by_day[0].name)).days + 1 if by_day else 0
    days_left = -(-left * elapsed // total["all_completed"]) if total["all_completed"] > 0 and left else None
    return Dashboard(days, progress, double, _work("", total), people, by_day, days_left)


def _work(name: str | date, sums: Mapping[str, Any]) -> Work:
    documents, slots, seconds, offered, accepted = (sums[f"all_{key}"] for key in _SUMS)
    pace = round(3600 * slots / seconds) if seconds >= SHORTEST else None
    share = round(100 * accepted / offered, 1) if offered else None
    return Work(str(name), documents, slots, round(seconds / 3600, 2), pace, offered, accepted, share)
