"""Create the full-text index. From this migration on, annotation.triggers installs the triggers after `migrate`."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create_search_index(_: object, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "sqlite":
        editor.execute("""CREATE VIRTUAL TABLE annotation_searchindex USING fts5(
            terms, content=annotation_searchterms, content_rowid=id, tokenize=ascii, detail=none, columnsize=0)""")
    else:
        # Every search scans the list of pending entries, so it is limited to half its default size.
        editor.execute("""CREATE INDEX annotation_searchindex ON annotation_searchterms
            USING gin ((string_to_array(terms, ' ') COLLATE "C")) WITH (gin_pending_list_limit = 2048)""")


def drop_search_index_and_triggers(_: object, editor: BaseDatabaseSchemaEditor) -> None:
    is_sqlite = editor.connection.vendor == "sqlite"
    for event in ("insert", "update", "delete"):
        if is_sqlite:
            editor.execute(f"DROP TRIGGER IF EXISTS census_{event}")
            editor.execute(f"DROP TRIGGER IF EXISTS search_{event}")
        else:
            editor.execute(f"DROP FUNCTION IF EXISTS census_{event} CASCADE")
    editor.execute(f"DROP {'TABLE' if is_sqlite else 'INDEX'} annotation_searchindex")
    editor.execute("DELETE FROM annotation_census")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_derived_values")]
    operations = [
        migrations.DeleteModel(name="SearchEntry"),
        migrations.RunPython(create_search_index, drop_search_index_and_triggers),
    ]
