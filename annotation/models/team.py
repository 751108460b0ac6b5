"""Who annotates a document twice, who has practised on one, and how much everyone does."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, OuterRef

from annotation.models.documents import Document
from annotation.models.judgements import Judgement
from annotation.models.projects import Project
from pas_core.relations import Layer
from pas_core.review.agreement import f1


class ReadingQuerySet(models.QuerySet["Reading"]):
    def unstarted(self) -> "ReadingQuerySet":
        """Keep the unfinished readings whose annotator has no judgement in the document, apart from undone ones."""
        own_rows = Judgement.objects.filter(document=OuterRef("document"), annotator=OuterRef("annotator"))
        judgements = own_rows.filter(~Exists(own_rows.filter(undoes=OuterRef("pk"))), undoes=None)
        return self.filter(~Exists(judgements), layer_flags=0)


class Reading(models.Model):
    """One of the two places in a document that is annotated twice."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="readings", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    layer_flags = models.PositiveSmallIntegerField(default=0)  # the layers that they have finished

    objects = ReadingQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["document", "annotator"], name="one_reading_a_person")]
        indexes = [models.Index(fields=["annotator", "layer_flags", "id"], name="places")]

    def __str__(self) -> str:
        return f"reading of document {self.document_id}"

    @property
    def layers(self) -> Layer:
        return Layer(self.layer_flags)


class Attempt(models.Model):
    """Someone finished a practice document. The counts are of arguments."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="attempts", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+")
    layer_flags = models.PositiveSmallIntegerField()
    matched = models.PositiveIntegerField()
    arguments = models.PositiveIntegerField()  # theirs and the known ones together
    is_stale = models.BooleanField(default=False)  # the known answers may have changed since the counts were stored
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "annotator"], name="one_attempt_a_person")]

    def __str__(self) -> str:
        return f"attempt at document {self.document_id}"

    @property
    def f1(self) -> float:
        """Two who both find no argument agree in full."""
        return 100.0 if (score := f1(self.matched, self.arguments)) is None else score


class Activity(models.Model):
    """A person's day in a project, counted as they work, so that the dashboard never reads the judgements."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="activity", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+")
    day = models.DateField()  # in UTC
    finished = models.IntegerField(default=0)  # documents
    completed = models.IntegerField(default=0)  # those that became complete by it, less those opened again
    slots = models.IntegerField(default=0)
    offered = models.IntegerField(default=0)  # those with a proposal, where it or the answer has a target
    accepted = models.IntegerField(default=0)
    seconds = models.FloatField(default=0)
    last_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "day", "annotator"], name="one_activity_a_day")]

    def __str__(self) -> str:
        return f"{self.annotator} on {self.day}"
