"""The full-text index: FTS5 on SQLite, and GIN on PostgreSQL. It gives candidates, which the caller checks.

A document has two rows, so that a judgement rewrites only the short one. Its terms of slots are only ever added.
"""

from collections.abc import Mapping, Set
from typing import Any

from django.db import connection

from annotation.inserting import insert_rows
from annotation.models import Document, SearchTerms
from annotation.search.terms import Part, scope_term, slot_terms, word_terms
from pas_core import document as core
from pas_core.slots import Slots

_PROBE, BATCH = 50, 1000  # ids that are asked for at first, and at most
_LAST = 2**62
_FORWARD, _BACKWARD = {"beyond": ">", "order": "ASC", "edge": "max"}, {"beyond": "<", "order": "DESC", "edge": "min"}
_SQLITE = """
    SELECT rowid FROM annotation_searchindex WHERE annotation_searchindex MATCH %(match)s AND rowid {beyond} %(after)s
    ORDER BY rowid {order} LIMIT %(most)s
"""
# GIN cannot stop after the first few, and the planner cannot tell a rare term from one that is nowhere. So the next
# rows are read in order, which is enough for a common term, and the index is asked only if that gave too few.
_POSTGRESQL = """
    WITH near AS MATERIALIZED (
        SELECT id, terms FROM annotation_searchterms WHERE id {beyond} %(after)s AND id %% 2 = %(part)s
        ORDER BY id {order} LIMIT 300
    ), far AS MATERIALIZED (
        SELECT id FROM annotation_searchterms WHERE string_to_array(terms, ' ') COLLATE "C" @> %(terms)s::text[]
    )
    (SELECT id FROM near WHERE string_to_array(terms, ' ') COLLATE "C" @> %(terms)s::text[] ORDER BY id {order})
    UNION ALL (SELECT id FROM far WHERE id {beyond} (SELECT {edge}(id) FROM near) ORDER BY id {order} LIMIT %(most)s)
    LIMIT %(most)s
"""


def terms_for(project: int, parsed: core.Document, slots: Slots) -> dict[Part, str]:
    parts = {Part.WORDS: word_terms(parsed), Part.SLOTS: slot_terms(parsed, slots)}
    return {part: " ".join([scope_term(project, part), *terms]) for part, terms in parts.items()}


def add_terms(documents: Mapping[int, Mapping[Part, str]]) -> None:
    rows = ((2 * pk + part, pk, terms[part]) for pk, terms in documents.items() for part in Part)
    insert_rows(SearchTerms, ("id", "document_id", "terms"), rows)


def index_afresh(document: Document, parsed: core.Document, slots: Slots) -> None:
    for part, terms in terms_for(document.project_id, parsed, slots).items():
        SearchTerms.objects.filter(pk=2 * document.pk + part).update(terms=terms)


def index_slots(document: Document, parsed: core.Document, slots: Slots) -> None:
    """Lock the document first."""
    if terms := slot_terms(parsed, slots):
        row = SearchTerms.objects.get(pk=2 * document.pk + Part.SLOTS)
        if new_terms := terms.difference(row.terms.split(" ")):
            row.terms = " ".join([row.terms, *new_terms])
            row.save(update_fields=["terms"])


def candidates(project: int, words: Set[str], slots: Set[str], after: int, most: int) -> list[int]:
    """The first documents above `after` that have all these terms."""
    if not (words and slots):
        return _ids(project, Part.SLOTS if slots else Part.WORDS, words or slots, after, most)
    # The rarer part, whose first few reach further, gives the candidates. Their other rows are checked here.
    wanted, size, found = {Part.WORDS: words, Part.SLOTS: slots}, _PROBE, list[int]()
    probes = {part: _ids(project, part, terms, after, size) for part, terms in wanted.items()}
    other, rarer = sorted(Part, key=lambda part: probes[part][-1] if len(probes[part]) == size else _LAST)
    ids = probes[rarer]
    while True:
        rows = SearchTerms.objects.filter(pk__in=[2 * pk + other for pk in ids]).order_by("pk")
        found += [pk for pk, terms in rows.values_list("document", "terms") if wanted[other] <= {*terms.split(" ")}]
        if len(found) >= most or len(ids) < size:
            return found[:most]
        size = min(4 * size, BATCH)
        ids = _ids(project, rarer, wanted[rarer], ids[-1], size)


def latest_candidates(project: int, slots: Set[str], most: int) -> list[int]:
    return _ids(project, Part.SLOTS, slots, _LAST, most, _BACKWARD)


def _ids(
    project: int, part: Part, terms: Set[str], after: int, most: int, direction: Mapping[str, str] = _FORWARD
) -> list[int]:
    asked = [*terms, scope_term(project, part)]
    values: dict[str, Any] = {"after": min(2 * after + part, _LAST), "part": part.value, "most": most}
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(_SQLITE.format(**direction), {**values, "match": " ".join(f'"{term}"' for term in asked)})
        else:
            cursor.execute(_POSTGRESQL.format(**direction), {**values, "terms": asked})
        return [row // 2 for (row,) in cursor.fetchall()]
