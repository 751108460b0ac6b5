"""What the workers have found out about a project's corpus."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotation.models.documents import Document
from annotation.models.projects import Project
from pas_core.slots import SlotKey, Targets, targets_from_json


class Measurement(models.Model):
    """The quality of the export with proposals at one time. See annotation.review.measuring."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="measurements")
    effort = models.FloatField()  # as a share of reading every unannotated document once
    figures = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"measurement at effort {self.effort:.2f}"


class Suspect(models.Model):
    """A likely mistake in people's work. Once checked, it is kept so that the same value is not questioned again."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="suspects", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="suspects")
    phrase = models.PositiveIntegerField()
    relation = models.CharField(max_length=40)
    value = models.JSONField()  # the targets that are in question
    suspicion = models.FloatField()
    suggestion = models.JSONField(null=True)  # the model's targets, if it disagrees
    rule = models.CharField(max_length=40, blank=True)  # of the guideline, if one is broken
    checked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["project", "-suspicion", "id"], name="open_suspects", condition=Q(checked_by=None))
        ]

    def __str__(self) -> str:
        return f"{self.relation} of phrase {self.phrase}"

    @property
    def slot(self) -> SlotKey:
        return self.phrase, self.relation

    @property
    def targets(self) -> Targets:
        return targets_from_json(self.value)

    @property
    def suggested(self) -> Targets | None:
        return None if self.suggestion is None else targets_from_json(self.suggestion)
