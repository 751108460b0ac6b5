"""A table as JSON lines in a backup.

Not `dumpdata`, which cuts times to milliseconds: a revert's span would then cover other judgements.
"""

import base64
import io
import json
import zipfile
from collections.abc import Callable
from typing import Any, TypeAlias

import orjson
from django.db import connection, connections, models
from django.db.models.functions import Cast

from annotation.inserting import insert_rows
from pas_core.scorers.interface import Progress

# Rows fetched at a time. Judgements are small and many, and a version lists every one that it learned from.
_ROWS, _ROWS_OF = 100, {"Judgement": 2000, "ModelVersion": 10}
_BYTES = 2**20  # written or loaded at a time

Field: TypeAlias = "models.Field[Any, Any]"


def dump_table(archive: zipfile.ZipFile, table: type[models.Model], progress: Progress) -> dict[str, Any]:
    """Returns the table's entry in the manifest."""
    fields = [field for field in table._meta.concrete_fields if not isinstance(field, models.GeneratedField)]
    count, lines = 0, bytearray()
    # JSON is passed on as the text that it is: parsing it would take most of the time and the memory.
    texts = [at for at, field in enumerate(fields) if isinstance(field, models.JSONField)]
    columns = [Cast(f.attname, models.TextField()) if at in texts else f.attname for at, f in enumerate(fields)]
    rows = table._base_manager.order_by("pk").values_list(*columns)
    with archive.open(_member(table), "w", force_zip64=True) as member:
        for row in map(list, rows.iterator(_ROWS_OF.get(table.__name__, _ROWS))):
            for at in texts:
                row[at] = row[at] and orjson.Fragment(row[at])
            lines += orjson.dumps(row, _base64, orjson.OPT_APPEND_NEWLINE)
            count += 1
            if count == 1 or len(lines) > _BYTES:
                progress(f"Copying {table._meta.verbose_name_plural}", count, 0)
                member.write(lines)
                lines.clear()
        member.write(lines)
    return {"columns": [field.attname for field in fields], "rows": count}


def load_table(archive: zipfile.ZipFile, table: type[models.Model], columns: list[str], progress: Progress) -> int:
    """Returns the number of rows."""
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields, count = [by_name[name] for name in columns], 0
    readers = [(at, reader) for at, field in enumerate(fields) if (reader := _reader(field))]
    with archive.open(_member(table)) as member:
        buffered = io.BufferedReader(member)  # type: ignore[type-var]
        while rows := list(map(_parse, buffered.readlines(_BYTES))):
            for row in rows:
                if len(row) != len(fields):
                    raise ValueError("a row does not fit its table")
                for at, reader in readers:
                    row[at] = None if row[at] is None else reader(row[at])
            insert_rows(table, [str(field.column) for field in fields], rows)
            count += len(rows)
            progress(f"Restoring {table._meta.verbose_name_plural}", count, 0)
    return count


def _member(table: type[models.Model]) -> str:
    return f"tables/{table._meta.label}.jsonl"


def _base64(value: bytes) -> str:
    return base64.b64encode(value).decode()


def _parse(line: bytes) -> list[Any]:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:  # SQLite lets JSON hold half a surrogate pair, as in a name that is not UTF-8
        return json.loads(line)


def _reader(field: Field) -> Callable[[Any], Any] | None:
    """What turns a value of the backup into one for the database. Numbers and text need nothing."""
    if isinstance(field, models.IntegerField | models.CharField | models.TextField | models.ForeignKey):
        return None
    if isinstance(field, models.JSONField):
        return json.dumps  # as Django writes it, because SQLite compares JSON as text
    database = connections[connection.alias]
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
