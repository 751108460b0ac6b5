"""Importing: written in short transactions, so that annotators never wait, and published by one flag."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F
from django.db.models.lookups import IsNull
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.corpus.duplicates import duplicates_in, mark_repeats
from annotation.corpus.report import Report, listed
from annotation.corpus.splits import FIXED_SPLITS, apply_imported_split, discard_imported_split, identify_unknown_texts
from annotation.corpus.undoing import discard_import
from annotation.inserting import insert_rows
from annotation.job_payloads import ImportPayload
from annotation.jobs import Run
from annotation.learning import checkpoints
from annotation.learning.encodings import keep_encoding
from annotation.learning.schedule import request_proposals
from annotation.learning.versions import starter_of
from annotation.models import (
    Census,
    Document,
    DocumentText,
    Import,
    Project,
    ProposalSet,
)
from annotation.models.documents import DocumentQuerySet
from annotation.review.drawing import draw_from_import, mark_reserved_documents
from annotation.search.index import add_terms, terms_for
from annotation.search.terms import Part
from annotation.team.doubling import draw_doubles
from pas_core import document as core
from pas_core.batching import chunks
from pas_core.corpus.files import Format
from pas_core.corpus.meaning import Decision, decide_entries, interpret
from pas_core.corpus.names import Names
from pas_core.corpus.sidecar import Record, digest
from pas_core.corpus.sources import Corpus, Entry, SourceFile
from pas_core.corpus.splits import TRAIN, compute_text_key
from pas_core.errors import InputError
from pas_core.knp.headers import original_text, read_metadata
from pas_core.knp.marks import Rels, is_marked_unfit, remove_unfit_mark
from pas_core.proposals import dump_proposals, overlay
from pas_core.relations import ALL_LAYERS

_LINES, _PHRASES = 20_000, 5000  # that are read, and written, at a time: those of about 200 usual documents
_MAX_SOURCE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Options:
    source: str  # what the list of imports calls it
    rels: Rels | None = None
    skip_conflicts: bool = False
    ignore_splits: bool = False  # do not apply the corpus's own id lists


class _Rows(NamedTuple):
    document: Document
    knp: str
    record: Record | None
    terms: dict[Part, str]
    proposal_set: ProposalSet | None


def import_corpus(run: Run, corpus: Corpus, options: Options) -> None:
    project, source = run.job.project, options.source[:_MAX_SOURCE_CHARACTERS]
    # One import runs in a project at a time, so anything unpublished was left by one that died.
    with run.writing():
        abandoned = list(project.imports.filter(published=False))
        batch = project.imports.create(source=source[:300], created_by=run.job.created_by)
        if run.job.is_command:  # the Import page names its paths even if it fails
            project.jobs.filter(pk=run.job.pk).update(params=ImportPayload(source).to_json())
    for other in abandoned:
        discard_import(other)
    try:
        report = Report(source, files=len(corpus.files))
        listed_splits = corpus.splits  # read first, so that an invalid list fails before any document is written
        read_documents: dict[str, tuple[int, SourceFile]] = {}
        rows = _new_rows(run, batch, corpus, options, report, read_documents)
        for chunk in chunks(rows, _PHRASES, lambda row: row.document.phrases):
            with run.writing():
                _save(chunk)
        if report.conflicts and not options.skip_conflicts:
            raise InputError(
                f"nothing was imported, because the project has other contents under these document ids: "
                f"{listed(report.conflicts)}. Use --skip-conflicts to keep the project's and import the rest"
            )
        imported_names = read_documents.keys() - report.conflicts
        splits = {name: split for name, split in listed_splits.items() if name in imported_names}
        with run.writing():
            project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
            batch.documents.take_layers_of(project)
            _choose_evaluation(batch, splits, options, report, listed_splits)
            report.duplicates, report.duplicate_pairs = duplicates_in(batch)
            batch.published, batch.report = True, report.as_json()
            if report.added:
                batch.save()
                draw_doubles(project)
                request_proposals(project)
            else:
                batch.delete()
            run.finish(report.as_json())
    except BaseException:
        for unpublished in project.imports.filter(pk=batch.pk, published=False):
            discard_import(unpublished)
        raise
    Census.objects.fold()


def _choose_evaluation(
    batch: Import, splits: Mapping[str, str], options: Options, report: Report, listed_splits: Mapping[str, str]
) -> None:
    """Apply the corpus's own split, and mark the evaluation documents.

    `listed_splits` has the whole id lists, and `splits` only the documents of this import.
    """
    identify_unknown_texts(batch.project)
    if options.ignore_splits:
        discard_imported_split(batch.project, splits)
        splits = listed_splits = {}
    report.split_ids_not_found = sum(split != TRAIN and name not in splits for name, split in listed_splits.items())
    report.splits, report.split_conflicts, report.split_already_trained = apply_imported_split(batch.project, splits)
    report.reserved = mark_reserved_documents(batch, [name for name, split in splits.items() if split in FIXED_SPLITS])
    report.evaluation = draw_from_import(batch, listed_splits)


def _new_rows(
    run: Run,
    batch: Import,
    corpus: Corpus,
    options: Options,
    report: Report,
    read_documents: dict[str, tuple[int, SourceFile]],
) -> Iterator[_Rows]:
    """Yield the rows of each new document. `read_documents` collects the hash and the file of each name."""
    there = Document.objects.all_of(batch.project)
    names = Names(there.values_list("file", flat=True).iterator())
    position, output = 0, ""
    # The pass of the encoder that parses a text also gives what the project's model proposes from.
    scorer = checkpoints.load(starter_of(batch.project).checkpoint) if corpus.has_text else None
    for (file, parsed, encoding), decision, known in _with_known(decide_entries(corpus, options.rels, scorer), there):
        if file is not corpus.files[position]:
            position, output = corpus.files.index(file, position), ""
        if is_knp := corpus.formats[file] is Format.KNP:
            run.progress(gettext_noop("Reading files"), position, len(corpus.files))
        knp = remove_unfit_mark(parsed.knp) if is_marked_unfit(parsed) else parsed.knp
        # A text is known by itself, because another machine may parse a phrase of it differently.
        sha = digest(knp if is_knp else repr((original_text(parsed), read_metadata(parsed))))
        if parsed.name in read_documents:
            first_hash, first_file = read_documents[parsed.name]
            if first_hash != hash(sha):
                raise InputError(
                    f"{first_file.name} and {file.name} hold different documents with the id {parsed.name}"
                )
            continue
        read_documents[parsed.name] = hash(sha), file
        report.count_read(parsed)
        record = corpus.sidecars.find(parsed.knp)
        if not known:
            report.count_added(parsed, decision)
            report.changed_since_sidecar += record is None and parsed.name in corpus.sidecars.documents
            output = output or names.claim(file.name)
            if scorer and encoding:
                keep_encoding(scorer, parsed, encoding)
            rows = _rows(batch, output, parsed, knp, sha, decision)
            if is_marked_unfit(parsed):
                rows.document.unfit_reason = (record and record.get("unfit")) or _("Flagged before it was exported")
                report.unfit += 1
            yield rows
        elif known.digest != sha:
            report.conflicts.append(parsed.name)
        else:
            report.already_there += 1
            if known.rels != decision.rels:
                report.already_there_as[known.rels] += 1
            elif record and known.rels != Rels.GOLD and known.lacks_record:
                report.unused_sidecar_records += 1
    report.ids_not_found = len(corpus.ids - read_documents.keys()) if corpus.ids else 0
    report.empty, report.first_empty = corpus.empty, corpus.first_empty
    report.skipped_files = corpus.skipped.get_groups()


class _KnownDocument(NamedTuple):
    digest: str
    rels: str
    lacks_record: bool


def _with_known(
    entries: Iterable[tuple[Entry, Decision]], there: DocumentQuerySet
) -> Iterator[tuple[Entry, Decision, _KnownDocument | None]]:
    """Each with the project's document of the same name."""
    for chunk in chunks(entries, _LINES, lambda pair: len(pair[0].document.lines)):
        same = there.filter(name__in=[entry.document.name for entry, _decision in chunk])
        rows = same.values_list("name", "digest", "rels", IsNull(F("text__record"), True))
        known = {name: _KnownDocument(*columns) for name, *columns in rows}
        yield from ((entry, decision, known.get(entry.document.name)) for entry, decision in chunk)


def _rows(batch: Import, file: str, parsed: core.Document, knp: str, sha: str, decision: Decision) -> _Rows:
    labels, guesses = interpret(parsed, decision.rels, decision.record)
    document = Document(
        project_id=batch.project_id,
        batch=batch,
        name=parsed.name,
        file=file,
        digest=sha,
        text_key=compute_text_key(parsed),
        rels=decision.rels.value,
        opening=parsed.surface[:60],
        has_imported_slots=bool(labels.slots or labels.complete or guesses),
        complete_flags=labels.complete.value,
        layer_flags=batch.project.layer_flags,
        proposed_flags=ALL_LAYERS.value if guesses else 0,
        **Document.syntax_facts(parsed),
    )
    proposal_set = None
    if guesses:
        data = dump_proposals(overlay({}, guesses))
        proposal_set = ProposalSet(document=document, layer_flags=ALL_LAYERS.value, is_imported=True, data=data)
    return _Rows(document, knp, decision.record, terms_for(batch.project_id, parsed, labels.slots), proposal_set)


def _save(chunk: list[_Rows]) -> None:
    ids = [each.pk for each in Document.objects.bulk_create([row.document for row in chunk])]
    texts = ((row.document.pk, row.knp, 0, row.record and json.dumps(row.record)) for row in chunk)
    insert_rows(DocumentText, ("document_id", "knp", "revision", "record"), texts)
    add_terms({row.document.pk: row.terms for row in chunk})
    ProposalSet.objects.bulk_create([row.proposal_set for row in chunk if row.proposal_set])
    mark_repeats(Document.objects.filter(pk__in=ids))
