from django.contrib.auth.models import User
from django.db import models

from annotation.models.projects import Project


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"
    HELD_OUT = "heldout"  # in neither of the two fixed sets, and yet not to be trained on


class Release(models.Model):
    """Its archive is written once. Only purging a document that it holds withdraws it, and its name stays taken."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=60)
    notes = models.TextField(blank=True)
    file = models.CharField(max_length=200, blank=True)  # in Django's storage; empty once withdrawn
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    statistics = models.JSONField()
    changes = models.JSONField(null=True)  # counts, against the release before it
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_of_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> str:
        """What the download, and the one folder in it, are called."""
        return f"{self.project.slug}-{self.name}"

    @property
    def is_withdrawn(self) -> bool:
        return not self.file


class ReleaseEntry(models.Model):
    """A document in a release. It has no foreign key to Document, because a release outlives an undone import."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="entries", db_index=False)
    name = models.CharField(max_length=200, db_index=True)
    split = models.CharField(max_length=10, choices=Split)
    digest = models.CharField(max_length=64)  # of its KNP text
    text_key = models.CharField(max_length=64, db_index=True, default="")  # Document.text_key, or UNKNOWN_TEXT_KEY

    class Meta:
        indexes = [models.Index(fields=["release", "split"], name="entries_by_split")]

    def __str__(self) -> str:
        return self.name
