"""Comments on a slot, and questions that wait for a reviewer's answer."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import ConfirmationRequiredError
from annotation.idempotency import validate_key, validate_replay
from annotation.lifecycle import Transition, authorize_write, lock_document
from annotation.models import Comment, Document, Project, Role
from annotation.models.comments import CommentQuerySet
from annotation.review.changes import check_slot
from annotation.syntax.earlier import phrase_now
from pas_core import limits
from pas_core.errors import InputError
from pas_core.slots import SlotKey


def add_comment(
    document: Document,
    author: User,
    slot: SlotKey,
    text: str,
    key: str,
    is_question: bool = False,
    syntax: int | None = None,
) -> Comment:
    validate_key(key)
    with transaction.atomic():
        lock_document(document)
        authorize_write(document, author, Transition.COMMENT)
        check_slot(document, phrase := phrase_now(document, slot[0], syntax), slot[1])
        content = {"phrase": phrase, "relation": slot[1], "text": _checked(text), "is_question": is_question}
        defaults = {**content, "project_id": document.project_id}
        comment, is_new = document.comments.get_or_create(author=author, key=key, defaults=defaults)
        if not is_new:
            if document.syntax_edits.filter(created_at__gt=comment.created_at).exists():
                del content["phrase"]  # the stored index has been renumbered
            validate_replay(key, {name: getattr(comment, name) for name in content}, content)
        return comment


def questions_for(user: User, project: Project) -> CommentQuerySet:
    """All of them for a reviewer, and for an annotator their own."""
    questions = Comment.objects.seen_by(user, project).filter(is_question=True)
    return questions if project.grants(user, Role.REVIEWER) else questions.filter(author=user)


def news_for(user: User, project: Project) -> int:
    """How many questions wait for the user's answer, and how many answers they have not read."""
    unread = questions_for(user, project).filter(is_answer_read=False)
    return unread.filter(Q(author=user, answered_at__isnull=False) | Q(answered_at=None) & ~Q(author=user)).count()


def answer_question(question: Comment, reviewer: User, text: str, replaces: str = "") -> None:
    """Store the answer. Another reviewer's answer is overwritten only if `replaces` is its current text."""
    answer = _checked(text)
    with transaction.atomic():
        lock_document(document := question.document)
        authorize_write(document, reviewer, Transition.ANSWER)
        question.refresh_from_db()
        if answer == question.answer:
            return
        # Browsers submit the line breaks of a form field as CRLF.
        is_confirmed = replaces.splitlines() == question.answer.splitlines()
        if question.answered_by and question.answered_by != reviewer and not is_confirmed:
            message = _("%(reviewer)s has answered already: “%(answer)s”. Your answer is not saved.")
            raise ConfirmationRequiredError(
                message % {"reviewer": question.answered_by.username, "answer": question.answer}
            )
        question.answer, question.answered_by, question.answered_at = answer, reviewer, timezone.now()
        question.is_answer_read = question.author_id == reviewer.pk
        question.save(update_fields=["answer", "answered_by", "answered_at", "is_answer_read"])


def mark_answers_read(user: User, questions: list[Comment]) -> None:
    answered = [question.pk for question in questions if question.answered_at]
    Comment.objects.filter(pk__in=answered, author=user, is_answer_read=False).update(is_answer_read=True)


def _checked(text: str) -> str:
    if not text.strip() or len(text) > limits.TYPED_CHARACTERS or "\0" in text:
        raise InputError(_("A comment or an answer needs 1 to %s characters.") % f"{limits.TYPED_CHARACTERS:,}")
    return text.strip()
