from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from annotation.review.finishing import reopen_document, undo_completion
from annotation.review.judging import Shown
from annotation.team.dashboard import Work, dashboard_of
from tests.support import document, set_slot, undo_slot
from tests.team import exophor, finish

AUTHOR, READER = exophor("著者"), exophor("読者")


def test_pace_and_acceptance_by_person_and_by_day(project, team, monkeypatch):
    start = datetime(2026, 4, 1, 9, tzinfo=UTC)

    def judge(minutes, user, phrase, targets, proposed):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=minutes))
        set_slot(project, user, "demo-01", phrase, "ガ", targets, Shown(proposed, 0.9, "starter"))

    first, second, _ = team
    judge(0, first, 2, AUTHOR, AUTHOR)
    judge(1, first, 6, AUTHOR, AUTHOR)
    judge(2, first, 6, READER, AUTHOR)  # a slot counts once, as it was last judged
    judge(3, first, 7, (), ())  # nothing was proposed, and nothing found
    judge(60, first, 9, READER, ())  # after a pause, an argument that the model missed
    finish(project, first)
    judge(24 * 60, second, 3, AUTHOR, AUTHOR)

    dashboard = dashboard_of(project)
    assert dashboard.people == [
        Work("annotator-1", 1, 4, 0.05, 4 * 60 // 3, 3, 1, 33.3),
        Work("annotator-2", 0, 1, 0, None, 1, 1, 100.0),
    ]
    assert [(day.name, day.documents, day.slots) for day in dashboard.by_day] == [
        ("2026-04-01", 1, 4),
        ("2026-04-02", 0, 1),
    ]
    assert (dashboard.total.accepted_percent, dashboard.progress["complete"], dashboard.days_left) == (50.0, 1, 6)
    assert [person.name for person in dashboard_of(project, days=1).people] == ["annotator-2"]


@pytest.mark.parametrize("is_undo", [True, False])
def test_a_finish_that_is_undone_or_reopened_stops_counting(project, team, is_undo):
    finish(project, team[0])
    if is_undo:
        undo_completion(document(project), team[0], is_finish=True, key="undo")
    else:
        reopen_document(document(project), team[0], "reopen")
    assert (dashboard_of(project).total.documents, dashboard_of(project).days_left) == (0, None)
    finish(project, team[0])
    assert dashboard_of(project).total.documents == 1


def test_an_undone_judgement_restores_the_counts(project, team):
    set_slot(project, team[0], "demo-01", 2, "ガ", AUTHOR, Shown(AUTHOR, 0.9, "starter"))
    set_slot(project, team[0], "demo-01", 2, "ガ", READER, Shown(AUTHOR, 0.9, "starter"))
    counts = []
    for _ in range(2):
        undo_slot(project, team[0], "demo-01", 2, "ガ")
        total = dashboard_of(project).total
        counts.append((total.slots, total.offered, total.accepted))
    assert counts == [(1, 1, 1), (0, 0, 0)]
