"""The data migration, on rows as release 0.2 left them."""

from importlib import import_module

from django.apps import apps

from annotation.accounts.members import change_member
from annotation.corpus.managing import Action
from annotation.models import Activity, Attempt, Job, Reading
from annotation.review.finishing import reopen_document
from annotation.team.dashboard import dashboard_of
from annotation.team.practice import attempts_seen_by
from annotation.team.reverting import plan_revert
from tests.support import document, run_jobs
from tests.team import annotate, change, exophor, finish

AUTHOR = exophor("著者")


def run_migration():
    for operation in import_module("annotation.migrations.0009_repair_team_values").Migration.operations:
        operation.code(apps, None)


def test_a_finish_that_was_taken_back_stops_counting(project, team):
    for name in ("demo-01", "demo-02", "demo-03"):
        finish(project, team[0], name)
    for name in ("demo-01", "demo-02"):
        reopen_document(document(project, name), team[0], "reopen")
    finish(project, team[0], "demo-02")
    Activity.objects.update(finished=3)
    run_migration()
    assert dashboard_of(project).total.documents == 2


def test_practice_is_scored_again_and_an_attempt_against_no_answers_is_deleted(project, admin, team):
    annotate(project, admin, {(2, "ガ"): AUTHOR})
    change(project, Action.PRACTICE, "demo-01")
    for user in team[:2]:
        annotate(project, user, {(2, "ガ"): AUTHOR})
    Attempt.objects.update(matched=0)
    Attempt.objects.filter(annotator=team[1]).update(layer_flags=0)
    run_migration()
    assert [attempt.f1 for attempt in attempts_seen_by(admin, project)] == [100]
    assert Attempt.objects.get().annotator == team[0]


def test_the_reading_of_a_deactivated_and_reverted_user_is_freed(project, admin, team):
    change(project, Action.DOUBLE, "demo-01")
    annotate(project, team[0], {(2, "ガ"): AUTHOR})
    change_member(team[0].memberships.get(), admin, is_active=False)
    plan_revert(project, team[0], project.created_at, None, admin).save()
    Reading.objects.update(layer_flags=0)
    run_migration()
    run_jobs()
    assert (Job.objects.get(kind=Job.Kind.REVERT).state, document(project).readers) == (Job.State.DONE, 0)
