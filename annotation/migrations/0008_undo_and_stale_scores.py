from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_score_job_and_compaction")]
    operations = [
        migrations.AddField(model_name="attempt", name="is_stale", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="completion",
            name="undo_key",
            field=models.CharField(blank=True, default="", max_length=64),
            preserve_default=False,
        ),
        migrations.AddField(model_name="judgement", name="undoes", field=models.BigIntegerField(null=True)),
    ]
