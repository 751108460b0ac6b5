from django.db import models

from annotation.models.documents import Document
from annotation.models.projects import Project


class ModelVersion(models.Model):
    """Never changed once written. Number 0 is the starter that the project began with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    checkpoint = models.CharField(max_length=64, blank=True)  # see annotation.learning.checkpoints; empty if withdrawn
    is_pruned = models.BooleanField(default=False)  # it lost its files, and so its `checkpoint`, to age
    learned = models.JSONField(default=dict)  # counts of what it was trained on
    trained_on = models.JSONField(default=dict)  # ids: {"documents", "judgements", "completions"}
    scores = models.JSONField(default=dict)  # on the evaluation documents that were finished at the time
    verdict = models.JSONField(default=dict)  # a pas_core.review.gate.Verdict
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_of_a_number")]

    def __str__(self) -> str:
        return self.label_of(self.number)

    @property
    def is_withdrawn(self) -> bool:
        """It learned from a document that has been purged since, so its files are gone."""
        return not self.checkpoint and not self.is_pruned

    @staticmethod
    def label_of(number: int | None) -> str:
        """How provenance names the maker of a proposal."""
        return "imported" if number is None else f"v{number}" if number else "starter"


class ProposalSet(models.Model):
    """All of a document's proposals, from one model version, replaced whole."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="proposal_set")
    version = models.PositiveIntegerField(null=True)  # its number; null until a model has seen imported proposals
    layer_flags = models.PositiveSmallIntegerField()
    is_imported = models.BooleanField(default=False)  # the targets came with the file, the candidates from the version
    created_at = models.DateTimeField(auto_now=True)
    data = models.BinaryField()  # see pas_core.proposals

    def __str__(self) -> str:
        return ModelVersion.label_of(None if self.is_imported else self.version)
