"""The input of each kind of job, and its stored form in `Job.params`.

The stored keys are a format: a job that an earlier release enqueued must still run after an upgrade.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from pas_core.knp.marks import Rels
from pas_core.text.cutting import Unit
from pas_core.text.tables import DEFAULT_COLUMN

PASTED_TEXT_KEY = "text"


@dataclass(frozen=True)
class JobPayload:
    """The base class, whose methods suit a job that has no input apart from its project."""

    kind: ClassVar[str]  # a value of Job.Kind

    def to_json(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls()


class StoredUpload(NamedTuple):
    file_name: str  # as the user gave it
    storage_path: str


@dataclass(frozen=True)
class ImportPayload(JobPayload):
    kind = "import"

    source: str = ""  # the names of the uploads, or of a command's paths
    uploads: tuple[StoredUpload, ...] = ()  # empty for a command's import
    rels: Rels | None = None
    encoding: str = "utf-8"
    skip_conflicts: bool = False
    ignore_splits: bool = False
    text_column: str = DEFAULT_COLUMN
    document_unit: Unit = Unit.FILE
    pasted_text: str = ""  # kept for a retry, until the import succeeds
    pasted_text_name: str = ""

    def to_json(self) -> dict[str, Any]:
        params = {
            "source": self.source,
            "files": [[upload.file_name, upload.storage_path] for upload in self.uploads],
            "rels": self.rels.value if self.rels else None,
            "encoding": self.encoding,
            "skip_conflicts": self.skip_conflicts,
            "ignore_splits": self.ignore_splits,
            "column": self.text_column,
            "unit": self.document_unit.value,
        }
        if self.pasted_text:
            params[PASTED_TEXT_KEY] = self.pasted_text
            params["text_name"] = self.pasted_text_name
        return params

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        """Parse `params`. Releases 0.1 and 0.2 stored fewer keys, and none for a command's import."""
        uploads = tuple(StoredUpload(file_name, storage_path) for file_name, storage_path in params.get("files", []))
        return cls(
            source=params.get("source") or ", ".join(upload.file_name for upload in uploads),
            uploads=uploads,
            rels=Rels(params["rels"]) if params.get("rels") else None,
            encoding=params.get("encoding", "utf-8"),
            skip_conflicts=params.get("skip_conflicts", False),
            ignore_splits=params.get("ignore_splits", False),
            text_column=params.get("column", DEFAULT_COLUMN),
            document_unit=Unit(params.get("unit", Unit.FILE)),
            pasted_text=params.get(PASTED_TEXT_KEY, ""),
            pasted_text_name=params.get("text_name", ""),
        )


@dataclass(frozen=True)
class ExportPayload(JobPayload):
    kind = "export"

    form: str  # a value of annotation.corpus.rendering.Form

    def to_json(self) -> dict[str, Any]:
        return {"form": self.form}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(form=params["form"])


@dataclass(frozen=True)
class ProposePayload(JobPayload):
    kind = "propose"


@dataclass(frozen=True)
class TrainPayload(JobPayload):
    kind = "train"


@dataclass(frozen=True)
class CheckPayload(JobPayload):
    kind = "check"


@dataclass(frozen=True)
class ComparePayload(JobPayload):
    kind = "compare"

    version_numbers: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        return {"numbers": list(self.version_numbers)}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(version_numbers=tuple(params["numbers"]))


@dataclass(frozen=True)
class MeasurePayload(JobPayload):
    kind = "measure"

    basis: tuple[str, ...]  # the MeasurementBasis when the job was enqueued

    def to_json(self) -> dict[str, Any]:
        return {"basis": list(self.basis)}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        """Parse `params`. Releases 0.1 and 0.2 stored one string as the basis, which matches no current basis."""
        basis = params["basis"]
        return cls(basis=tuple(basis) if isinstance(basis, list) else (basis,))


@dataclass(frozen=True)
class AgreementPayload(JobPayload):
    kind = "agreement"

    basis: str  # a fingerprint of the compared documents when the job was enqueued

    def to_json(self) -> dict[str, Any]:
        return {"basis": self.basis}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(basis=params["basis"])


@dataclass(frozen=True)
class ScorePayload(JobPayload):
    kind = "score"

    basis: str  # a fingerprint of the evaluation gold when the job was enqueued
    version_numbers: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        return {"basis": self.basis, "numbers": list(self.version_numbers)}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(basis=params["basis"], version_numbers=tuple(params["numbers"]))


@dataclass(frozen=True)
class ReleasePayload(JobPayload):
    kind = "release"

    name: str
    notes: str
    extend_splits: bool

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "notes": self.notes, "extend_splits": self.extend_splits}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(name=params["name"], notes=params["notes"], extend_splits=params["extend_splits"])


@dataclass(frozen=True)
class RevertPayload(JobPayload):
    kind = "revert"

    revert_id: int

    def to_json(self) -> dict[str, Any]:
        return {"revert": self.revert_id}

    @classmethod
    def from_json(cls, params: dict[str, Any]) -> Self:
        return cls(revert_id=params["revert"])


PAYLOAD_CLASS_BY_KIND = {payload_class.kind: payload_class for payload_class in JobPayload.__subclasses__()}
