"""Repair what release 0.2 left wrong after a revert, a corrected practice answer or a reopened document."""

from collections import Counter
from datetime import date
from typing import Any

from django.db import migrations
from django.db.models import F


def invalidate_attempts(apps: Any, _: object) -> None:
    """An attempt with no layers was scored against no answers. Deleting it lets its annotator finish again."""
    attempts = apps.get_model("annotation", "Attempt").objects
    attempts.filter(layer_flags=0).delete()
    attempts.update(is_stale=True)


def recount_finishes(apps: Any, _: object) -> None:
    """Stop counting the finishes that their annotator took back."""
    Activity, Completion = (apps.get_model("annotation", name) for name in ("Activity", "Completion"))
    completions = Completion.objects.filter(document__in=Completion.objects.filter(layer_flags=0).values("document"))
    columns = "document__project", "annotator", "document", "line", "layer_flags", "created_at"
    counted_days: dict[tuple[int, int, int], date] = {}
    days_by_line: dict[tuple[int, int, int], dict[str, date | None]] = {}
    for project, annotator, document, line, layer_flags, created_at in completions.order_by("pk").values_list(*columns):
        days_by_line.setdefault((project, annotator, document), {})[line] = created_at.date() if layer_flags else None
        if layer_flags:
            counted_days[project, annotator, document] = created_at.date()
    corrections: Counter[tuple[int, int, date]] = Counter()
    for (project, annotator, document), counted_day in counted_days.items():
        corrections[project, annotator, counted_day] -= 1
        if day := max(filter(None, days_by_line[project, annotator, document].values()), default=None):
            corrections[project, annotator, day] += 1
    for (project, annotator, day), correction in corrections.items():
        activity = Activity.objects.filter(project=project, annotator=annotator, day=day)
        activity.update(finished=F("finished") + correction)


def enqueue_revert_jobs(apps: Any, _: object) -> None:
    """The job reconciles the readings of the sealed documents that a revert covers or covered."""
    Completion, Job, Revert = (apps.get_model("annotation", name) for name in ("Completion", "Job", "Revert"))
    for revert in Revert.objects.all():
        finishes = Completion.objects.filter(annotator=revert.annotator_id, document__project=revert.project_id)
        if finishes.filter(document__stage="sealed").exists():
            Job.objects.create(project_id=revert.project_id, kind="revert", params={"revert": revert.pk})


class Migration(migrations.Migration):
    dependencies = [("annotation", "0008_undo_and_stale_scores")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (invalidate_attempts, recount_finishes, enqueue_revert_jobs)
    ]
