"""Imports of uploads and pasted text. The files are kept in storage until a worker has read them."""

import shutil
import tempfile
import uuid
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from annotation import jobs
from annotation.corpus.importing import Options, import_corpus
from annotation.job_payloads import PASTED_TEXT_KEY, ImportPayload, StoredUpload
from annotation.models import Job, Project
from annotation.operations.conflicts import is_conflict
from annotation.operations.outages import is_outage
from pas_core.corpus.sources import TextOptions, open_corpus, save_pasted
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.text.cutting import Unit
from pas_core.text.tables import DEFAULT_COLUMN


def upload_corpus(
    project: Project,
    user: User,
    uploads: Sequence["File[bytes]"],
    rels: Rels | None = None,
    encoding: str = "utf-8",
    skip_conflicts: bool = False,
    text: str = "",
    text_column: str = "",
    document_per: str = "",
    text_name: str = "",
    ignore_splits: bool = False,
) -> Job:
    if not uploads and not text.strip():
        raise InputError(_("Choose some files, or paste a text."))
    if uploads and text.strip():
        raise InputError(_("Give files or a text, and not both."))
    pasted_text = "" if uploads else text
    if pasted_text:
        with tempfile.TemporaryDirectory() as temporary_directory:
            pasted_path = save_pasted(pasted_text, Path(temporary_directory))
            file_name = f"{text_name}.txt" if text_name else pasted_path.name
            uploads = [ContentFile(pasted_path.read_bytes(), file_name)]
        encoding = "utf-8"
    stored_uploads = tuple(_store_upload(upload) for upload in uploads)
    payload = ImportPayload(
        source=", ".join(upload.file_name for upload in stored_uploads),
        uploads=stored_uploads,
        rels=Rels(rels) if rels else None,
        encoding=encoding,
        skip_conflicts=skip_conflicts,
        ignore_splits=ignore_splits,
        text_column=text_column or DEFAULT_COLUMN,
        document_unit=Unit(document_per or Unit.FILE),
        pasted_text=pasted_text,
        pasted_text_name=text_name,
    )
    return jobs.enqueue(project, payload, user)


def import_job(run: jobs.Run) -> None:
    payload = ImportPayload.from_json(run.job.params)
    options = Options(payload.source, payload.rels, payload.skip_conflicts, payload.ignore_splits)
    text_options = TextOptions(payload.text_column, payload.document_unit, settings.TENIOHA_ENCODER)
    try:
        with tempfile.TemporaryDirectory() as temporary_directory:
            paths = _copy_uploads(payload.uploads, Path(temporary_directory))
            with open_corpus(paths, None, payload.encoding, text_options, run.progress) as corpus:
                if corpus.has_text and not run.job.needs_model:
                    run.hand_to_model_worker()
                    return
                import_corpus(run, corpus, options)
    except jobs.Stopped:
        raise  # another attempt may need the files; if the job was cancelled, cancel_job() has deleted them
    except Exception as error:
        if not (is_outage(error) or is_conflict(error)):  # after those errors the job is retried
            discard_uploads(run.job)
        raise
    if run.job.params.pop(PASTED_TEXT_KEY, None):
        run.job.save(update_fields=["params"])
    discard_uploads(run.job)


def discard_uploads(job: Job) -> None:
    """Delete the stored uploads of `job`, if it is an import."""
    if job.kind == Job.Kind.IMPORT:
        for upload in ImportPayload.from_json(job.params).uploads:
            default_storage.delete(upload.storage_path)


def _store_upload(upload: "File[bytes]") -> StoredUpload:
    storage_path = default_storage.save(f"uploads/{uuid.uuid4().hex}", upload)
    return StoredUpload(PurePosixPath(str(upload.name)).name, storage_path)


def _copy_uploads(uploads: Sequence[StoredUpload], directory: Path) -> list[Path]:
    """Copy each upload into its own subdirectory of `directory`, because two uploads may have the same name."""
    paths = []
    for index, upload in enumerate(uploads):
        path = directory / str(index) / upload.file_name
        path.parent.mkdir()
        with default_storage.open(upload.storage_path) as stored_file, path.open("wb") as local_file:
            shutil.copyfileobj(stored_file, local_file)
        paths.append(path)
    return paths
