"""Writing many rows, several times as fast as `bulk_create`, which would also stamp them with the present time."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def insert_rows(table: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """The values are as the database takes them, so JSON is text."""
    quote = connection.ops.quote_name
    target = f"{quote(table._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", list(rows))
