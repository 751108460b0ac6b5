"""Only blind audits measure quality, so the evaluation documents that nobody has seen become blind."""

from typing import Any

from django.db import migrations


def blind_unseen_audits(apps: Any, _: object) -> None:
    documents = apps.get_model("annotation", "Document").objects
    documents.filter(is_evaluation=True, progress="untouched", visits=None).update(is_blind=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_repair_team_values")]
    operations = [migrations.RunPython(blind_unseen_audits, migrations.RunPython.noop)]
