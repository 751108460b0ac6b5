"""Exporting a project, to a folder or to a download."""

import tempfile
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.corpus.rendering import Form, render
from annotation.corpus.splits import FixedSplits
from annotation.document_loader import load_document_states
from annotation.job_payloads import ExportPayload
from annotation.models import Census, Completion, Document, Job, Project, Stage
from annotation.models.documents import DocumentQuerySet
from pas_core.batching import chunks
from pas_core.corpus.output import Draft, Manifest, stage_output
from pas_core.corpus.sidecar import SIDECAR, Sidecars, digest
from pas_core.corpus.sources import SourceFile
from pas_core.errors import InputError
from pas_core.scorers.interface import Progress, silent

DOWNLOADS_KEPT = 10


class Counts(NamedTuple):
    complete: int
    all: int
    awaiting_proposals: int


def documents_in(project: Project, form: Form) -> DocumentQuerySet:
    documents = Document.objects.of(project)
    return documents.fit().complete_in(project.layers) if form is Form.COMPLETE else documents


def counts_of(project: Project) -> Counts:
    census = Census.objects.of(project)
    return Counts(census.complete().total(), census.total(), census.without_proposals(project.layers).total())


def export_corpus(project: Project, form: Form, out: Path, progress: Progress = silent) -> dict[str, Any]:
    """An earlier export of the project in `out` is replaced, if nobody has changed it. Nothing else ever is."""
    manifest = Manifest(out, f"export-{digest(project.name)[:16]}")
    if not manifest.path.exists():  # otherwise an export was interrupted, and the sidecar may not match the files
        for path in _earlier_export(project, out):
            manifest.adopt(path.relative_to(out).as_posix())
    with stage_output(out) as draft:
        result = _write(project, form, draft, progress)
        manifest.publish(draft, delete_obsolete=True)
    manifest.path.unlink()  # the sidecar has the digests
    return result


def request_export(project: Project, form: Form, user: User) -> Job:
    return jobs.enqueue(project, ExportPayload(form.value), user)


def export_job(run: jobs.Run) -> None:
    project = run.job.project
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as packed:
        draft = Draft(Path(scratch))
        result = _write(project, Form(ExportPayload.from_json(run.job.params).form), draft, run.progress)
        run.progress(gettext_noop("Packing the download"), 0, 0)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in sorted(draft.names):
                archive.write(draft.folder / name, name)
        stored = default_storage.save(f"exports/{run.job.pk}-{run.job.attempt}.zip", File(packed))
    with run.publishing(stored):
        run.finish({**result, "file": stored})
    discard_downloads(project, kept=DOWNLOADS_KEPT)


def discard_downloads(project: Project, kept: int = 0) -> None:
    for old in project.jobs.filter(kind=Job.Kind.EXPORT, result__has_key="file").order_by("-pk")[kept:]:
        default_storage.delete(old.result.pop("file"))
        old.save(update_fields=["result"])


def _write(project: Project, form: Form, draft: Draft, progress: Progress) -> dict[str, Any]:
    if form is Form.WITH_PROPOSALS and (count := counts_of(project).awaiting_proposals):
        raise _create_missing_proposals_error(count)
    ids = list(documents_in(project, form).order_by("pk").values_list("pk", flat=True))
    batches = {batch.pk: batch for batch in project.imports.select_related("created_by")}
    draft.append(SIDECAR, "")
    fixed_splits = FixedSplits(project)
    written = 0
    for chunk in chunks(ids):
        progress(gettext_noop("Writing documents"), written, len(ids))
        completions = Completion.objects.effective().filter(document__in=chunk).exclude(document__stage=Stage.SEALED)
        latest = {
            completion.document_id: completion for completion in completions.select_related("annotator").order_by("pk")
        }
        records = []
        for state in load_document_states(chunk):
            document = state.document
            # A rollback or a syntax edit may have deleted proposals since the count above.
            if form is Form.WITH_PROPOSALS and project.layers not in state.complete and not state.proposal_set:
                raise _create_missing_proposals_error(max(1, counts_of(project).awaiting_proposals))
            knp, record = render(project, state, form, batches[document.batch_id], latest.get(document.pk))
            if split := fixed_splits.get_split(document):
                record["split"] = split.value
            draft.append(document.file, knp)
            records.append(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        draft.append(SIDECAR, b"".join(records).decode())
        written += len(records)
    counts = Census.objects.of(project).by_progress()
    left_out = sum(counts.values()) - written
    return {"form": form.value, "documents": written, "left_out": left_out, "unfit": counts["unfit"]}


def _create_missing_proposals_error(count: int) -> InputError:
    return InputError(f"{count:,} documents have no proposals yet; export again when the model has reached them")


def _earlier_export(project: Project, out: Path) -> set[Path]:
    if not (out / SIDECAR).is_file():
        return set()
    sidecars = Sidecars()
    sidecars.add(out / SIDECAR)
    if sidecars.projects - {project.name}:
        raise InputError(f"{out} holds an export of another project; choose a new folder")
    paths = {path for path in out.rglob("*.knp") if path.relative_to(out).as_posix() in sidecars.files}
    for path in paths:
        if not _is_unchanged(path, sidecars):
            raise InputError(f"{path} has been changed since it was exported; choose a new folder")
    return {*paths, out / SIDECAR}


def _is_unchanged(path: Path, sidecars: Sidecars) -> bool:
    try:
        return all(sidecars.find(document.knp) for document in SourceFile(path.name, path).documents())
    except InputError:
        return False
