"""The database triggers that maintain `Census` and, on SQLite, the full-text index.

No migration creates them. SQLite drops a table's triggers whenever Django rebuilds the table, so `annotation.apps`
installs the missing ones after every `migrate`, and recomputes what they maintain.
"""

from collections.abc import Iterable, Sequence

from django.apps import apps as global_apps
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.recorder import MigrationRecorder

_FIRST_MIGRATION = "0004_triggers"  # earlier schemas have no triggers
# For each event, the row versions to count, with their signs.
_SIGNED_ROWS = {"insert": [("NEW", "+")], "update": [("OLD", "-"), ("NEW", "+")], "delete": [("OLD", "-")]}
_TOTAL_COLUMNS = ("documents", "open_suspects", "checksum", "is_sum")


def install_triggers(apps: Apps = global_apps) -> None:
    """Create the triggers that are missing, and recompute their tables. `apps` describes the current schema."""
    if not MigrationRecorder(connection).migration_qs.filter(app="annotation", name=_FIRST_MIGRATION).exists():
        return
    missing_prefixes = find_missing_triggers()
    if "census" in missing_prefixes:
        _install_census_triggers(apps)
    if "search" in missing_prefixes:
        _install_search_triggers()


def find_missing_triggers() -> set[str]:
    """Return the name prefixes, of "census" and "search", for which at least one trigger does not exist."""
    if connection.vendor == "sqlite":
        prefixes = ["census", "search"]
        query = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
    else:
        prefixes = ["census"]  # PostgreSQL maintains its GIN index itself
        query = "SELECT tgname FROM pg_trigger WHERE tgrelid = to_regclass('annotation_document')"
    with connection.cursor() as cursor:
        cursor.execute(query)
        names = {name for (name,) in cursor.fetchall()}
    return {prefix for prefix in prefixes for event in _SIGNED_ROWS if f"{prefix}_{event}" not in names}


def drop_census_triggers() -> None:
    if connection.vendor == "sqlite":
        _execute(f"DROP TRIGGER IF EXISTS census_{event}" for event in _SIGNED_ROWS)
    else:
        _execute(f"DROP FUNCTION IF EXISTS census_{event} CASCADE" for event in _SIGNED_ROWS)


def alters_census_columns(migration: Migration) -> bool:
    """Return whether `migration` alters a table that the census triggers name, which they could make fail."""
    model_names = {getattr(operation, "model_name", "").lower() for operation in migration.operations}
    return migration.app_label == "annotation" and not model_names.isdisjoint({"document", "census"})


@transaction.atomic
def _install_census_triggers(apps: Apps) -> None:
    columns = [str(field.column) for field in apps.get_model("annotation", "Census")._meta.concrete_fields]
    group_columns = [column for column in columns if column not in ("id", *_TOTAL_COLUMNS)]
    group_by = ", ".join(group_columns)
    insert = f"INSERT INTO annotation_census ({group_by}, {', '.join(_TOTAL_COLUMNS)})"
    if connection.vendor != "sqlite":  # SQLite's transaction already excludes other writers
        _execute(["LOCK TABLE annotation_document, annotation_census"])
    drop_census_triggers()
    for event in _SIGNED_ROWS:
        _create_census_trigger(event, insert, group_columns)
    totals = "count(*), sum(open_suspects), sum(id), true"
    recount = f"{insert} SELECT {group_by}, {totals} FROM annotation_document GROUP BY {group_by}"
    _execute(["DELETE FROM annotation_census", recount])


def _create_census_trigger(event: str, insert: str, group_columns: Sequence[str]) -> None:
    def join_columns(row: str) -> str:
        return ", ".join(f"{row}.{column}" for column in group_columns)

    is_sqlite = connection.vendor == "sqlite"
    name = f"census_{event}"
    header = f"CREATE TRIGGER {name} AFTER {event} ON annotation_document FOR EACH ROW"
    if event == "update":
        operator = "IS NOT" if is_sqlite else "IS DISTINCT FROM"
        old_values, new_values = (f"({join_columns(row)}, {row}.open_suspects)" for row in ("OLD", "NEW"))
        header += f" WHEN ({old_values} {operator} {new_values})"
    values = ", ".join(
        f"({join_columns(row)}, {sign}1, {sign}{row}.open_suspects, {sign}{row}.id, false)"
        for row, sign in _SIGNED_ROWS[event]
    )
    body = f"{insert} VALUES {values};"
    if is_sqlite:
        _execute([f"{header} BEGIN {body} END"])
    else:
        function = f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$"
        _execute([function, f"{header} EXECUTE FUNCTION {name}()"])


@transaction.atomic
def _install_search_triggers() -> None:
    commands = {"+": "NULL", "-": "'delete'"}  # FTS5 takes a command in the column that is named after its table
    for event, signed_rows in _SIGNED_ROWS.items():
        values = ", ".join(f"({commands[sign]}, {row}.id, {row}.terms)" for row, sign in signed_rows)
        trigger = f"""CREATE TRIGGER IF NOT EXISTS search_{event} AFTER {event} ON annotation_searchterms
            BEGIN INSERT INTO annotation_searchindex (annotation_searchindex, rowid, terms) VALUES {values}; END"""
        _execute([trigger])
    _execute(["INSERT INTO annotation_searchindex (annotation_searchindex) VALUES ('rebuild')"])


def _execute(statements: Iterable[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
