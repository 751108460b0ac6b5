"""Fills the columns of 0002 from the rows that they follow from."""

import unicodedata
from collections import Counter
from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Subquery
from django.db.models.functions import Coalesce

BATCH_SIZE = 200
# A frozen copy of the term format in annotation.search.terms, as of this migration.
WORDS_PART = 0
SLOTS_PART = 1
LEMMA_PREFIX = "l"
RELATION_PREFIX = "r"
NAME_NGRAM_LENGTH = 6
MAX_WORD_LENGTH = 50
HIRAGANA_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
ASCII_ESCAPES = {code: 0xE000 + code for code in range(128) if not (chr(code).isdigit() or chr(code).islower())}


def fill_documents(apps: Any, _: object) -> None:
    Document = apps.get_model("annotation", "Document")

    def rows(table: str, **conditions: Any) -> Any:
        return apps.get_model("annotation", table).objects.filter(**conditions).order_by()

    def count(table: str, **conditions: Any) -> Any:
        counted = rows(table, document=OuterRef("pk"), **conditions).values("document").annotate(count=Count("pk"))
        return Coalesce(Subquery(counted.values("count")), 0)

    earlier = rows("Document", project=OuterRef("project"), text_key=OuterRef("text_key"), pk__lt=OuterRef("pk"))
    Document.objects.update(
        layer_flags=Subquery(rows("Project", pk=OuterRef("project")).values("layer_flags")),
        proposed_flags=Coalesce(Subquery(rows("ProposalSet", document=OuterRef("pk")).values("layer_flags")), 0),
        readers=count("Reading"),
        open_suspects=count("Suspect", checked_by=None),
        has_comments=Exists(rows("Comment", document=OuterRef("pk"))),
        is_repeat=Exists(earlier.exclude(use="excluded")),
    )


def fill_activity(apps: Any, _: object) -> None:
    Activity, Completion = (apps.get_model("annotation", table) for table in ("Activity", "Completion"))
    finished, completed = {}, {}
    columns = "document", "document__progress", "document__project", "annotator", "created_at"
    for document, progress, project, annotator, created_at in (
        Completion.objects.filter(layer_flags__gt=0).order_by("pk").values_list(*columns).iterator()
    ):
        finished[document, annotator] = project, annotator, created_at.date()
        if progress == "complete":
            completed[document] = project, annotator, created_at.date()
    for column, days in (("finished", finished), ("completed", completed)):
        for (project, annotator, day), count in Counter(days.values()).items():
            row = Activity.objects.get_or_create(project_id=project, annotator_id=annotator, day=day)[0]
            Activity.objects.filter(pk=row.pk).update(**{column: F(column) + count})


def fill_search_terms(apps: Any, _: object) -> None:
    SearchEntry, SearchTerms = (apps.get_model("annotation", table) for table in ("SearchEntry", "SearchTerms"))
    columns = "document", "document__project", "document__name", "surface", "terms"
    entry_ids = list(SearchEntry.objects.values_list("pk", flat=True))
    for offset in range(0, len(entry_ids), BATCH_SIZE):
        entries = SearchEntry.objects.filter(pk__in=entry_ids[offset : offset + BATCH_SIZE])
        rows = []
        for document_id, project_id, name, surface, old_terms in entries.values_list(*columns):
            for part, terms in build_terms(name, surface, old_terms).items():
                text = " ".join([f"p{project_id}x{part}", *terms])
                rows.append(SearchTerms(id=2 * document_id + part, document_id=document_id, terms=text))
        SearchTerms.objects.bulk_create(rows)


def build_terms(name: str, surface: str, old_terms: str) -> dict[int, set[str]]:
    """Return a document's terms by part. Each line of `old_terms` is a tab, a one-letter prefix and a word."""
    name = name.casefold().translate(ASCII_ESCAPES)
    text = normalize_text(surface).translate(ASCII_ESCAPES)
    name_terms = {"n" + name[index : index + NAME_NGRAM_LENGTH] for index in range(len(name) - NAME_NGRAM_LENGTH + 1)}
    text_terms = {"t" + text[index : index + length] for index in range(len(text)) for length in (1, 2)}
    terms_by_part = {WORDS_PART: name_terms | text_terms, SLOTS_PART: set()}
    for line in old_terms.split("\n"):
        prefix, word = line[1:2], line[2:]
        if word:
            terms_by_part[WORDS_PART if prefix == LEMMA_PREFIX else SLOTS_PART].add(build_word_term(prefix, word))
    return terms_by_part


def build_word_term(prefix: str, word: str) -> str:
    if prefix == LEMMA_PREFIX:
        word = word.removesuffix("する") or word
    word = normalize_text(word)
    if prefix == RELATION_PREFIX:
        word = word.translate(HIRAGANA_TO_KATAKANA)
    return prefix + word[:MAX_WORD_LENGTH].translate(ASCII_ESCAPES)


def normalize_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_derived_columns")]
    operations = [
        migrations.RunPython(fill, migrations.RunPython.noop)
        for fill in (fill_documents, fill_activity, fill_search_terms)
    ]
