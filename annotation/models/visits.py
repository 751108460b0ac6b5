"""What the queues have served to whom."""

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotation.models.documents import Document


class Queue(models.TextChoices):
    REVIEW = "review"
    MISTAKES = "mistakes"
    ADJUDICATION = "adjudication"
    PRACTICE = "practice"


class Visit(models.Model):
    """The queue served a document to someone. If they left its work undone, it is not served to them again."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="visits")
    annotator = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    phrases = models.JSONField()  # the ones that they were asked to review
    queue = models.CharField(max_length=12, choices=Queue, default=Queue.REVIEW)
    skipped = models.BooleanField(default=False)
    # How many the review queue has served them in the project by now, and how many of those were not double.
    turn = models.PositiveIntegerField(default=0)
    single_turn = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "queue", "id"], name="visits_in_order"),
            models.Index(fields=["annotator", "queue"], name="skipped_visits", condition=Q(skipped=True)),
        ]

    def __str__(self) -> str:
        return f"visit to document {self.document_id}"

    @staticmethod
    def last_of(document: Document, annotator: User) -> "Visit | None":
        return next((each for each in document.visits.order_by("-id") if each.annotator_id == annotator.pk), None)
