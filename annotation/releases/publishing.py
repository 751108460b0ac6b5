"""Making a release: one archive that is written once, and served as it is from then on."""

import hashlib
import re
import tempfile
import uuid
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation import jobs
from annotation.corpus.exporting import documents_in
from annotation.corpus.rendering import Form, render
from annotation.document_loader import load_document_states
from annotation.job_payloads import ReleasePayload
from annotation.models import Job, Project, Release, ReleaseEntry, Split
from annotation.releases.changes import JSONL, changes_since, counts_of
from annotation.releases.contents import Statistics, path_of, record_of
from annotation.releases.readme import readme_of
from annotation.releases.splits import reserve_released_texts, split_documents
from annotation.team.agreement import measure_agreement
from pas_core.corpus.names import Names
from pas_core.corpus.output import Draft
from pas_core.corpus.sidecar import digest
from pas_core.errors import InputError

NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,59}$"


def request_release(project: Project, user: User, name: str, notes: str = "", extend_splits: bool = False) -> Job:
    _check(project, name)
    return jobs.enqueue(project, ReleasePayload(name, notes, extend_splits), user)


def release_job(run: jobs.Run) -> None:
    project = run.job.project
    payload = ReleasePayload.from_json(run.job.params)
    _check(project, payload.name)
    release = Release(project=project, name=payload.name, notes=payload.notes, created_by=run.job.created_by)
    splits = split_documents(project, payload.extend_splits)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as packed:
        draft = Draft(Path(scratch))
        entries = _write(run, release, splits, draft)
        run.progress(gettext_noop("Packing the download"), 0, 0)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in sorted(draft.names):
                archive.write(draft.folder / name, f"{release.folder}/{name}")
        release.size = packed.tell()
        packed.seek(0)
        release.sha256 = hashlib.file_digest(packed, "sha256").hexdigest()
        release.file = default_storage.save(f"releases/{uuid.uuid4().hex}.zip", File(packed))
    with run.publishing(release.file):
        release.save()
        ReleaseEntry.objects.bulk_create(entries.values(), batch_size=1000)
        reserve_released_texts(release)
        run.finish({"release": release.pk, "documents": len(entries)})


def _check(project: Project, name: str) -> None:
    if not re.fullmatch(NAME, name):
        raise InputError(_("A release's name is 1 to 60 letters, digits, dots, hyphens or underscores, such as v1.0."))
    if project.releases.filter(name__iexact=name).exists():
        raise InputError(_("There is a release named %s already, and a release never changes.") % name)
    if not documents_in(project, Form.COMPLETE).exists():
        raise InputError(_("No document is complete yet, so there is nothing to release."))


def _write(run: jobs.Run, release: Release, splits: Mapping[int, Split], draft: Draft) -> dict[str, ReleaseEntry]:
    project, names, statistics = release.project, Names(), Statistics()
    batches = {batch.pk: batch for batch in project.imports.select_related("created_by")}
    entries = {}
    draft.append(JSONL, "")
    for done, state in enumerate(load_document_states(sorted(splits))):
        run.progress(gettext_noop("Writing documents"), done, len(splits))
        document = state.document
        if project.layers not in document.complete:
            continue  # someone has opened it again meanwhile
        knp, _ = render(project, state, Form.COMPLETE, batches[document.batch_id], None)
        draft.append(names.claim(path_of(document.name)), knp)
        statistics.add(record := record_of(state, splits[document.pk]))
        draft.append(JSONL, orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode())
        entries[document.name] = ReleaseEntry(
            release=release,
            name=document.name,
            split=splits[document.pk],
            digest=digest(knp),
            text_key=document.text_key,
        )
    for split in Split:
        ids = sorted(name for name, entry in entries.items() if entry.split == split)
        if ids or split is not Split.HELD_OUT:
            draft.append(f"id/split_for_pas/{split}.id", "".join(f"{name}\n" for name in ids))

    rows = measure_agreement(project, run.progress, by_pair=False)
    agreement = [{key: value for key, value in row.items() if key not in ("first", "second")} for row in rows]
    release.statistics = {"layers": project.layers.names, **statistics.as_json(), "agreement": agreement}
    draft.append("statistics.json", _pretty(release.statistics))
    if last := project.releases.order_by("pk").last():
        changes = changes_since(last, entries, draft.folder / JSONL)
        release.changes = counts_of(changes)
        draft.append("changes.json", _pretty(changes))
    draft.append("README.md", readme_of(release))
    return entries


def _pretty(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
