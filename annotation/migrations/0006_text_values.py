"""Fills the tables of 0005 from the releases, the evaluation documents and the model versions."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

UNKNOWN_TEXT_KEY = ""


def fill_texts(apps: Any, _: object) -> None:
    for project in apps.get_model("annotation", "Project").objects.all():
        entries = apps.get_model("annotation", "ReleaseEntry").objects.filter(release__project=project)
        same_name = project.documents.filter(name=OuterRef("name")).values("text_key")
        entries.update(text_key=Coalesce(Subquery(same_name), Value(UNKNOWN_TEXT_KEY)))
        fill_reserved_texts(apps.get_model("annotation", "ReservedText"), project, entries)
        fill_trained_texts(apps.get_model("annotation", "TrainedText"), project)


def fill_reserved_texts(table: Any, project: Any, entries: Any) -> None:
    evaluation = project.documents.filter(is_evaluation=True, batch__published=True)
    splits = dict.fromkeys(evaluation.values_list("text_key", "name"), "heldout")
    for names in (["heldout"], ["dev", "test"]):
        rows = entries.filter(split__in=names).values_list("text_key", "name", "split")
        splits.update({(text_key, name): split for text_key, name, split in rows})
    table.objects.bulk_create(
        [table(project=project, text_key=key, document_name=name, split=split) for (key, name), split in splits.items()],
        batch_size=1000,
    )


def fill_trained_texts(table: Any, project: Any) -> None:
    document_ids: set[int] = set()
    for trained_on in project.versions.values_list("trained_on", flat=True).iterator(10):
        document_ids.update(trained_on.get("documents", ()))
    text_keys = dict(project.documents.values_list("pk", "text_key"))
    table.objects.bulk_create(
        [table(project=project, document_id=pk, text_key=text_keys.get(pk, UNKNOWN_TEXT_KEY)) for pk in document_ids],
        batch_size=1000,
    )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_text_tables")]
    operations = [migrations.RunPython(fill_texts, migrations.RunPython.noop)]
