from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def request_compaction(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Earlier releases left purged text in the full-text index."""
    if editor.connection.vendor == "sqlite" and apps.get_model("annotation", "Project").objects.exists():
        apps.get_model("annotation", "CompactionRequest").objects.create()


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_text_values")]
    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import"),
                    ("export", "Export"),
                    ("propose", "Proposing"),
                    ("train", "Retraining"),
                    ("compare", "Comparing"),
                    ("check", "Looking for mistakes"),
                    ("measure", "Measuring"),
                    ("agreement", "Measuring agreement"),
                    ("release", "Making a release"),
                    ("revert", "Reverting"),
                    ("score", "Scoring the models"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="CompactionRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RunPython(request_compaction, migrations.RunPython.noop),
    ]
