"""Deletion of documents together with users' work, for a purge and for the erasure of a project."""

from collections.abc import Sequence

from django.db import models

from annotation.models import Document


def erase_documents(ids: Sequence[int]) -> None:
    """Delete the documents, and first the rows that protect them from any other deletion."""
    for relation in Document._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.PROTECT:
            relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": ids}).delete()
    Document.objects.filter(pk__in=ids).delete()
