"""Tables that identify a text independently of its document. 0006 fills them."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0004_triggers'),
    ]

    operations = [
        migrations.AddField(
            model_name='releaseentry',
            name='text_key',
            field=models.CharField(db_index=True, default='', max_length=64),
        ),
        migrations.CreateModel(
            name='ReservedText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text_key', models.CharField(max_length=64)),
                ('document_name', models.CharField(max_length=200)),
                ('split', models.CharField(choices=[('train', 'Train'), ('dev', 'Dev'), ('test', 'Test'), ('heldout', 'Held Out')], max_length=10)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='reserved_texts', to='annotation.project')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'split'], name='reserved_texts_by_split')],
                'constraints': [models.UniqueConstraint(fields=('project', 'text_key', 'document_name'), name='unique_reserved_text')],
            },
        ),
        migrations.CreateModel(
            name='TrainedText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text_key', models.CharField(max_length=64)),
                ('document_id', models.BigIntegerField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='trained_texts', to='annotation.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'text_key', 'document_id'), name='unique_trained_text')],
            },
        ),
    ]
