"""Changes to a document's syntax."""

import zlib
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.db import models

from annotation.models.documents import Document


class SyntaxEdit(models.Model):
    """Each keeps the text that it replaced, so the first keeps what was imported. An undo is one more."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="syntax_edits", db_index=False)
    revision = models.PositiveIntegerField()  # the one that it made
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    edit = models.JSONField(null=True)  # a pas_core.editing.edits.Edit; null for an undo
    is_undone = models.BooleanField(default=False)
    before = models.BinaryField()  # see `replaced`
    syntax_key = models.CharField(max_length=64)  # of that text
    displaced = models.JSONField(default=dict)  # by table and id, the old fields that an undo could not work out
    key = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "revision"], name="one_edit_a_revision")]

    def __str__(self) -> str:
        return f"syntax {self.revision} of document {self.document_id}"

    @property
    def replaced(self) -> tuple[str, Any]:
        """The `knp` and the `record` of the DocumentText."""
        return tuple(orjson.loads(zlib.decompress(self.before)))

    @replaced.setter
    def replaced(self, text: tuple[str, Any]) -> None:
        self.before = zlib.compress(orjson.dumps(text))

    @property
    def settling_key(self) -> str:
        """Of the judgements by which it settled collisions. No client can send a key like it."""
        return f"syntax {self.revision}"
