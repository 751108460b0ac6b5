import django.db.models.deletion
import django.db.models.expressions
import django.db.models.lookups
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Census',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('use', models.CharField(max_length=10)),
                ('stage', models.CharField(max_length=10)),
                ('progress', models.CharField(max_length=10)),
                ('pool', models.CharField(max_length=10)),
                ('complete_flags', models.PositiveSmallIntegerField()),
                ('proposed_flags', models.PositiveSmallIntegerField()),
                ('readers', models.PositiveSmallIntegerField()),
                ('is_evaluation', models.BooleanField()),
                ('has_comments', models.BooleanField()),
                ('is_repeat', models.BooleanField()),
                ('documents', models.IntegerField()),
                ('open_suspects', models.IntegerField()),
                ('checksum', models.BigIntegerField()),
                ('is_sum', models.BooleanField(db_default=False)),
            ],
            options={
                'verbose_name_plural': 'census',
            },
        ),
        migrations.CreateModel(
            name='SearchTerms',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('terms', models.TextField()),
            ],
            options={
                'verbose_name_plural': 'search terms',
            },
        ),
        migrations.RemoveIndex(
            model_name='document',
            name='queue_order',
        ),
        migrations.RemoveIndex(
            model_name='document',
            name='documents_by_stage',
        ),
        migrations.RemoveIndex(
            model_name='document',
            name='practice_set',
        ),
        migrations.RemoveIndex(
            model_name='suspect',
            name='suspects_in_order',
        ),
        migrations.AddField(
            model_name='activity',
            name='completed',
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name='activity',
            name='finished',
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name='document',
            name='has_comments',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='document',
            name='is_repeat',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='document',
            name='layer_flags',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='document',
            name='open_suspects',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='document',
            name='readers',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='document',
            name='proposed_flags',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='visit',
            name='single_turn',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='visit',
            name='turn',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='comment',
            name='author',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='completion',
            name='annotator',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='document',
            name='assignee',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='document',
            name='batch',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='annotation.import'),
        ),
        migrations.AlterField(
            model_name='document',
            name='leased_to',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='document',
            name='project',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='annotation.project'),
        ),
        migrations.AlterField(
            model_name='document',
            name='unfit_by',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='job',
            name='project',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='annotation.project'),
        ),
        migrations.AlterField(
            model_name='judgement',
            name='annotator',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='reading',
            name='annotator',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='suspect',
            name='checked_by',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='syntaxedit',
            name='author',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='visit',
            name='annotator',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='census',
            name='batch',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotation.import'),
        ),
        migrations.AddField(
            model_name='census',
            name='project',
            field=models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotation.project'),
        ),
        migrations.AddField(
            model_name='searchterms',
            name='document',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document'),
        ),
        migrations.AddField(
            model_name='document',
            name='progress',
            field=models.GeneratedField(db_persist=True, expression=models.Case(models.When(models.Q(('unfit_reason', ''), _negated=True), then=models.Value('unfit')), models.When(models.Q(django.db.models.lookups.Exact(django.db.models.expressions.CombinedExpression(models.F('complete_flags'), '&', models.F('layer_flags')), models.F('layer_flags'))), then=models.Value('complete')), models.When(stage='compared', then=models.Value('disputed')), models.When(judged_at__isnull=False, then=models.Value('started')), default=models.Value('untouched')), output_field=models.CharField(max_length=10)),
        ),
        migrations.AddField(
            model_name='document',
            name='pool',
            field=models.GeneratedField(db_persist=True, expression=models.Case(models.When(models.Q(models.Q(('unfit_reason', ''), _negated=True), django.db.models.lookups.Exact(django.db.models.expressions.CombinedExpression(models.F('complete_flags'), '&', models.F('layer_flags')), models.F('layer_flags')), ('stage', 'compared'), models.Q(('use', 'corpus'), _negated=True), _connector='OR'), then=models.Value('none')), models.When(readers__gte=2, stage='sealed', then=models.Value('seated')), models.When(judged_at__isnull=False, stage='sealed', then=models.Value('begun')), models.When(stage='sealed', then=models.Value('double')), models.When(assignee__isnull=False, then=models.Value('assigned')), models.When(is_evaluation=True, then=models.Value('audit')), default=models.Value('doubt')), output_field=models.CharField(max_length=10)),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(condition=models.Q(('is_answer_read', False), ('is_question', True)), fields=['project'], name='news'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'pool', '-priority', 'id'], name='pools_by_priority'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'pool', 'digest'], name='pools_at_random'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['assignee', 'project', 'pool', 'name'], name='pools_by_person'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['leased_to', 'project'], name='leases'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('progress', 'disputed')), fields=['project', 'use', 'progress', 'judged_at', 'id'], name='disputes'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'use', 'name'], name='documents_by_use'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['project', 'use', 'progress', 'name'], name='documents_by_progress'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['batch', 'project', 'use', 'name'], name='documents_by_import'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('is_evaluation', True)), fields=['project', 'use', 'name'], name='evaluation_set'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('stage', 'single'), _negated=True), fields=['project', 'use', 'name'], name='doubles'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('is_repeat', True)), fields=['project', 'use', 'name'], name='repeats'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(models.Q(('pool', 'none'), _negated=True), models.Q(('pool', 'assigned'), _negated=True), ('readers', 0)), fields=['project', 'use', 'name'], name='unassigned'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('has_comments', True)), fields=['project', 'use', 'name'], name='commented'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('has_comments', True)), fields=['project', 'stage'], name='commented_by_stage'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['project', 'id'], name='jobs_in_order'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['project', 'kind', 'id'], name='jobs_by_kind'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['project', 'state', 'kind', 'id'], name='jobs_by_state'),
        ),
        migrations.AddIndex(
            model_name='judgement',
            index=models.Index(fields=['project', 'created_at'], name='judgements_by_time'),
        ),
        migrations.AddIndex(
            model_name='reading',
            index=models.Index(fields=['annotator', 'layer_flags', 'id'], name='places'),
        ),
        migrations.AddIndex(
            model_name='suspect',
            index=models.Index(condition=models.Q(('checked_by', None)), fields=['project', '-suspicion', 'id'], name='open_suspects'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(fields=['annotator', 'queue', 'id'], name='visits_in_order'),
        ),
        migrations.AddIndex(
            model_name='visit',
            index=models.Index(condition=models.Q(('skipped', True)), fields=['annotator', 'queue'], name='skipped_visits'),
        ),
    ]
