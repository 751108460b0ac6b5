"""Which texts a project holds out, and which it has trained on.

Both tables identify a text by `Document.text_key` and have no foreign key to Document, so their rows outlive an undone
import and apply to every copy of the text.
"""

from collections.abc import Iterable

from django.db import models

from annotation.models.projects import Project
from annotation.models.releases import Split

UNKNOWN_TEXT_KEY = ""  # the document was removed before the upgrade that created these tables


class ReservedText(models.Model):
    """A text that no model of the project may be trained on. See annotation.corpus.splits."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reserved_texts", db_index=False)
    text_key = models.CharField(max_length=64)
    document_name = models.CharField(max_length=200)  # which copy of the text a release lists in `split`
    split = models.CharField(max_length=10, choices=Split)  # never TRAIN

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "text_key", "document_name"], name="unique_reserved_text")
        ]
        indexes = [models.Index(fields=["project", "split"], name="reserved_texts_by_split")]

    def __str__(self) -> str:
        return f"{self.document_name} in {self.split}"


class TrainedTextQuerySet(models.QuerySet["TrainedText"]):
    def get_document_ids(self, project: Project, text_keys: Iterable[str]) -> set[int]:
        """Return the ids under which `ModelVersion.trained_on["documents"]` may list one of `text_keys`."""
        rows = self.filter(project=project, text_key__in=[*text_keys, UNKNOWN_TEXT_KEY])
        return set(rows.values_list("document_id", flat=True))


class TrainedText(models.Model):
    """The text of a document that a retrain has selected. It is written before the training starts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained_texts", db_index=False)
    text_key = models.CharField(max_length=64)
    document_id = models.BigIntegerField()

    objects = TrainedTextQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "text_key", "document_id"], name="unique_trained_text")
        ]

    def __str__(self) -> str:
        return f"text of document {self.document_id}"
