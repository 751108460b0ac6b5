"""People's work. Rows are appended. Only the renumbering of a syntax edit and the undo of a completion change one.

They keep their document and author from being deleted. The author has no index: asked for one person's rows in a
document, SQLite would go through all of that person's.
"""

from collections.abc import Iterable
from datetime import datetime

from django.contrib.auth.models import User
from django.db import models
from django.db.models import OuterRef, Subquery

from annotation.models.documents import Document
from annotation.models.projects import Project
from annotation.models.status import Stage, Use
from pas_core.slots import SlotKey, Targets, targets_from_json

MEMO = "<memo>"  # stands for a relation, so that a phrase's memo has revisions like a slot; no type can hold `<`


class Line(models.TextChoices):
    """A person has a line of revisions for a slot in each of these capacities."""

    OWN = "own"
    ADJUDICATION = "adjudication"  # stands above the others
    PRACTICE = "practice"  # never part of the corpus

    @classmethod
    def of(cls, document: Document) -> "Line":
        """The one that is written in the document now."""
        if document.use == Use.PRACTICE:
            return cls.PRACTICE
        return cls.ADJUDICATION if document.stage == Stage.COMPARED else cls.OWN


class Revert(models.Model):
    """While it is in force, what one person judged and finished in a span of time does not count. No row changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reverts")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+")
    since = models.DateTimeField()
    until = models.DateTimeField()
    judgements = models.PositiveIntegerField()  # how many it covers
    documents = models.PositiveIntegerField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"revert of {self.annotator}"


def reverted_at(project: str) -> Subquery:
    """For a query of judgements or completions: when a revert that is in force set the row aside, if one has."""
    covering = Revert.objects.filter(
        project=OuterRef(project),
        annotator=OuterRef("annotator"),
        since__lte=OuterRef("created_at"),
        until__gte=OuterRef("created_at"),
        undone_at=None,
    )
    return Subquery(covering.order_by("created_at").values("created_at")[:1])


class JudgementQuerySet(models.QuerySet["Judgement"]):
    def in_order(self) -> "JudgementQuerySet":
        return self.select_related("annotator").annotate(reverted_at=reverted_at("project")).order_by("id")


class Judgement(models.Model):
    reverted_at: datetime | None = None  # read by `in_order`

    project = models.ForeignKey(Project, models.PROTECT, related_name="judgements", db_index=False)
    document = models.ForeignKey(Document, models.PROTECT, related_name="judgements", db_index=False)
    phrase = models.PositiveIntegerField()
    relation = models.CharField(max_length=40)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    line = models.CharField(max_length=12, choices=Line, default=Line.OWN)
    revision = models.PositiveIntegerField()  # counts from 1 in each annotator's line for the slot
    value = models.JSONField(null=True)  # the targets; null takes the annotator's judgement back
    shown = models.JSONField(null=True)  # {"targets", "confidence", "model"} of the proposal that was on screen
    key = models.CharField(max_length=64)  # the idempotency key of the action that wrote it
    # The id of the judgement that this row cancels. Neither then counts, and `value` only records the result.
    undoes = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JudgementQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "phrase", "relation", "annotator", "line", "revision"],
                name="one_judgement_a_revision",
            )
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="judgements_in_order"),
            models.Index(fields=["project", "created_at"], name="judgements_by_time"),
        ]

    def __str__(self) -> str:
        return f"{self.relation} of phrase {self.phrase}, revision {self.revision}"

    @property
    def slot(self) -> SlotKey:
        return self.phrase, self.relation

    @property
    def targets(self) -> Targets | None:
        return None if self.value is None else targets_from_json(self.value)

    @property
    def proposed(self) -> Targets | None:
        return None if self.shown is None else targets_from_json(self.shown["targets"])

    @property
    def confirms_proposal(self) -> bool:
        return self.shown is not None and self.shown["targets"] == self.value

    @property
    def is_reverted(self) -> bool:
        return self.reverted_at is not None and self.line != Line.PRACTICE


def drop_undone(judgements: Iterable[Judgement]) -> list[Judgement]:
    """Return `judgements` without the undo rows and the rows that those cancel."""
    rows = list(judgements)
    cancelled_ids = {row.undoes for row in rows if row.undoes is not None}
    return [row for row in rows if row.undoes is None and row.pk not in cancelled_ids]


class CompletionQuerySet(models.QuerySet["Completion"]):
    def effective(self) -> "CompletionQuerySet":
        """Exclude the completions that are undone or reverted."""
        return self.alias(reverted=reverted_at("document__project")).filter(reverted=None, undo_key="")


class Completion(models.Model):
    """Someone declared a document complete in these layers or, with none, opened it again. The latest stands.

    In a document that is annotated twice, one in the `own` line finishes only that person's reading.
    """

    document = models.ForeignKey(Document, models.PROTECT, related_name="completions")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    line = models.CharField(max_length=12, choices=Line, default=Line.OWN)
    layer_flags = models.PositiveSmallIntegerField()
    key = models.CharField(max_length=64)
    undo_key = models.CharField(max_length=64, blank=True)  # the idempotency key of its undo, if it was undone
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CompletionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"completion of document {self.document_id}"
