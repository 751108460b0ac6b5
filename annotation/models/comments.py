"""What people say to each other about a slot."""

from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.db.models import Case, F, Q, When

from annotation.models.documents import Document
from annotation.models.projects import Project, Role
from annotation.models.status import Stage, Use


class CommentQuerySet(models.QuerySet["Comment"]):
    def seen_by(self, user: User, project: Project) -> "CommentQuerySet":
        """What is said in a sealed document waits until both have finished. Reviewers see what is said in practice."""
        role, commented = project.role_of(user), project.documents.filter(has_comments=True).values("pk")
        others = ~Q(document__in=commented.filter(stage=Stage.SEALED))
        if role not in (Role.REVIEWER, Role.ADMIN):
            others &= ~Q(document__in=commented.filter(use=Use.PRACTICE))
        comments = self.filter(Q(author=user) | others, project=project)
        if role is not Role.ADMIN:
            comments = comments.exclude(document__in=commented.filter(use=Use.EXCLUDED))
        return comments.select_related("author", "answered_by")

    def by_urgency(self, user: User) -> "CommentQuerySet":
        """The user's unread answers, then open questions from the oldest, then the others from the latest answer."""
        is_news = Q(author=user, is_answer_read=False, answered_at__isnull=False)
        return self.order_by(Case(When(is_news, then=0), default=1), F("answered_at").desc(nulls_first=True), "pk")


class Comment(models.Model):
    """A note for the team, or a question for the reviewers. Unlike a memo, it is not part of the corpus."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    document = models.ForeignKey(Document, models.PROTECT, related_name="comments")
    phrase = models.PositiveIntegerField()
    relation = models.CharField(max_length=40, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    key = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    is_question = models.BooleanField(default=False)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    is_answer_read = models.BooleanField(default=False)

    objects = CommentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project"], name="news", condition=Q(is_question=True, is_answer_read=False))]

    def __str__(self) -> str:
        return self.text

    def save(self, **options: Any) -> None:
        """`seen_by` relies on the document's flag."""
        with transaction.atomic():
            Document.objects.filter(pk=self.document_id, has_comments=False).update(has_comments=True)
            super().save(**options)
