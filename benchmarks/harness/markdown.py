"""Tables as the manual shows them."""

from collections.abc import Sequence


def table(*rows: Sequence[object]) -> None:
    """Prints them. The first row is the header, and all columns but the first are figures."""
    header, *body = [f"| {' | '.join(map(str, row))} |" for row in rows]
    print(header, "| --- |" + " ---: |" * (len(rows[0]) - 1), *body, "", sep="\n")
