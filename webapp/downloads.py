"""File downloads that the pages and the API share."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from defusedcsv import csv
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.utils.translation import gettext as _

from annotation.job_payloads import ExportPayload
from annotation.learning import checkpoints
from annotation.models import Job, ModelVersion, Project, Release
from annotation.team.agreement import get_agreement_status
from annotation.team.dashboard import Work, dashboard_of
from pas_core.errors import InputError

TABLES = ("progress", "people", "days", "agreement")
AGREEMENT_COLUMNS = ("with_proposals", "first", "second", "relation", "documents", "arguments", "f1", "alpha")


def build_export_download(job: Job) -> FileResponse:
    if job.kind != Job.Kind.EXPORT or "file" not in job.result:
        raise Http404
    filename = f"{job.project.slug}-{ExportPayload.from_json(job.params).form}-{job.created_at:%Y%m%d}.zip"
    try:
        return _build_attachment(default_storage.open(job.result["file"]), filename)
    except FileNotFoundError:  # backups exclude exports
        raise Http404 from None


def build_release_download(release: Release) -> FileResponse:
    if release.is_withdrawn:
        raise Http404
    return _build_attachment(default_storage.open(release.file), f"{release.folder}.zip")


def build_model_download(version: ModelVersion) -> FileResponse:
    directory_name = f"{version.project.slug}-{version}"
    return _build_attachment(checkpoints.pack(version.checkpoint, directory_name), f"{directory_name}.zip")


def build_table_download(project: Project, table: str, days: int) -> FileResponse:
    if table not in TABLES:
        raise Http404
    text = io.StringIO()
    # defusedcsv prefixes an apostrophe to text that a spreadsheet would evaluate, such as the relation type `=`.
    csv.writer(text).writerows(_get_table_rows(project, table, days))
    # Without the byte order mark, Excel reads the file in the system's code page.
    content = io.BytesIO(text.getvalue().encode("utf-8-sig"))
    return _build_attachment(content, f"{project.slug}-{table}.csv", "text/csv; charset=utf-8")


def _get_table_rows(project: Project, table: str, days: int) -> Iterable[Sequence[object]]:
    if table == "agreement":
        status = get_agreement_status(project)
        if status.state != Job.State.DONE:
            raise InputError(status.error or _("Agreement is being measured. Ask again in a moment."))
        return [AGREEMENT_COLUMNS, *([row[column] for column in AGREEMENT_COLUMNS] for row in status.rows)]
    dashboard = dashboard_of(project, days)
    if table == "progress":
        return [("progress", "documents"), *dashboard.progress.items()]
    if table == "people":
        return _iterate_work_rows("annotator", dashboard.people)
    return _iterate_work_rows("day", dashboard.by_day)


def _iterate_work_rows(name_column: str, rows: Iterable[Work]) -> Iterator[Sequence[object]]:
    yield name_column, "documents", "slots", "hours", "slots_per_hour", "offered", "accepted", "accepted_percent"
    for work in rows:
        yield (
            work.name,
            work.documents,
            work.slots,
            work.hours,
            work.slots_per_hour,
            work.offered,
            work.accepted,
            work.accepted_percent,
        )


def _build_attachment(file: IO[bytes], filename: str, content_type: str = "application/zip") -> FileResponse:
    # The type is explicit, because on Windows `mimetypes` guesses other types for .zip and .csv.
    return FileResponse(file, as_attachment=True, filename=filename, content_type=content_type)
