import pytest
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connection, migrations, models
from django.db.migrations.executor import MigrationExecutor

from annotation.models import Census, Document, Use
from annotation.search.index import candidates
from annotation.search.terms import text_terms
from annotation.triggers import drop_census_triggers, find_missing_triggers
from tests.knp_samples import CAT, sentence
from tests.support import demo, import_text
from webapp.data import prepare_database


def run_migration(operations, is_backward=False):
    """Apply `operations` to the latest schema, with the signals that `migrate` sends."""
    migration = migrations.Migration("9999_test", "annotation")
    migration.operations = operations
    plan = [(migration, is_backward)]
    state = MigrationExecutor(connection).loader.project_state()
    emit_pre_migrate_signal(0, False, connection.alias, plan=plan)
    with connection.schema_editor() as editor:
        (migration.unapply if is_backward else migration.apply)(state, editor)
    emit_post_migrate_signal(0, False, connection.alias, plan=plan)


@pytest.mark.parametrize(
    "alter_field",
    [
        migrations.AlterField("document", "proposed_flags", models.PositiveIntegerField(default=0)),
        migrations.AlterField("census", "proposed_flags", models.PositiveIntegerField()),
        migrations.AlterField("searchterms", "terms", models.TextField(null=True)),
    ],
    ids=lambda operation: operation.model_name,
)
def test_counts_and_search_survive_a_migration_that_alters_their_tables(project, alter_field):
    def exclude_document(apps, _):
        apps.get_model("annotation", "Document").objects.filter(name="demo-01").update(use=Use.EXCLUDED)

    import_text(project, demo(3))
    run_migration([alter_field, migrations.RunPython(exclude_document)])
    try:
        assert Census.objects.of(project).total() == 2
        import_text(project, sentence("cat-1", CAT), "cat.knp")
        assert Census.objects.of(project).total() == 3
        assert Document.objects.get(name="cat").pk in candidates(project.pk, text_terms("猫"), set(), 0, 10)
    finally:
        run_migration([alter_field], is_backward=True)


def test_migrate_changes_nothing_when_the_triggers_exist(project):
    import_text(project, demo(3))
    expected = list(Census.objects.order_by("pk").values())
    call_command("migrate", verbosity=0, skip_checks=True)
    assert list(Census.objects.order_by("pk").values()) == expected


def test_the_next_command_installs_the_triggers_after_a_killed_upgrade(project):
    drop_census_triggers()
    import_text(project, demo(3))
    assert (find_missing_triggers(), Census.objects.of(project).total()) == ({"census"}, 0)
    prepare_database()
    assert (find_missing_triggers(), Census.objects.of(project).total()) == (set(), 3)
