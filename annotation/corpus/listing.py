"""Listing a project's documents by name."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from annotation.models import Census, Comment, Document, Progress, Project, Reading, Role, Stage, Use
from annotation.models.documents import DocumentQuerySet
from annotation.models.status import IS_UNASSIGNED
from annotation.search.index import candidates
from annotation.search.terms import name_terms
from annotation.state import get_visible_unfit_reason

_FEW = 500  # documents; for a part of an id that more have, a scan is as fast as the index


class Show(models.TextChoices):
    UNTOUCHED = "untouched", _("Not started")
    STARTED = "started", _("Started")
    DISPUTED = "disputed", _("To adjudicate")
    COMPLETE = "complete", _("Complete")
    EVALUATION = "evaluation", _("Evaluation")
    DOUBLE = "double", _("Annotated twice")
    UNASSIGNED = "unassigned", _("Unfinished and unassigned")
    COMMENTED = "commented", _("With comments")
    DUPLICATE = "duplicate", _("Duplicate texts")
    UNFIT = "unfit", _("Unfit")
    PRACTICE = "practice", _("Practice")
    EXCLUDED = "excluded", _("Excluded")


_SHOWN: dict[str, Q] = {
    **{progress: Q(progress=progress) for progress in Progress.values},
    Show.EVALUATION: Q(is_evaluation=True),
    Show.DOUBLE: ~Q(stage=Stage.SINGLE),
    Show.UNASSIGNED: IS_UNASSIGNED,
    Show.COMMENTED: Q(has_comments=True),
    Show.DUPLICATE: Q(is_repeat=True),
}


@dataclass
class Listing:
    """A paginator can count and slice it. Practice and excluded documents are listed only when they are asked for."""

    project: Project
    user: User
    name: str = ""  # any part of it
    show: str = ""
    assignee: str = ""
    batch: int | None = None
    after: str = ""  # the `bookmark` of the page before, which spares passing over all that come before it
    bookmark: str = field(default="", init=False)  # once sliced: where that page ends, and with which name

    @cached_property
    def documents(self) -> DocumentQuerySet:
        documents = Document.objects.all_of(self.project).filter(self._condition)
        if self.name:
            documents = documents.filter(name__contains=self.name)
        if self.show == Show.COMMENTED:  # in a sealed document, only one's own comments show
            own = Exists(Comment.objects.filter(document=OuterRef("pk"), author=self.user))
            documents = documents.filter(~Q(stage=Stage.SEALED) | own)
        for few in self._among:
            documents = documents.among(few)
        return documents.order_by("name")

    def count(self) -> int:
        if self._among:
            return len(self._ids)
        if self.name:
            return self.documents.count()
        census = Census.objects.all_of(self.project).filter(self._condition)
        if self.show == Show.COMMENTED:
            sealed = self.project.documents.filter(has_comments=True, stage=Stage.SEALED).values("pk")
            return census.exclude(stage=Stage.SEALED).total() + self.documents.among(sealed).count()
        return census.total()

    def __getitem__(self, page: slice) -> list[Document]:
        ids = self.documents.values_list("pk", flat=True)
        start, _, name = self.after.partition(":")
        if self._among:
            wanted = self._ids[page]
        elif start == str(page.start) and "\0" not in name:
            wanted = list(ids.filter(name__gt=name)[: page.stop - page.start])
        else:
            wanted = list(ids[page])
        readings = models.Prefetch("readings", Reading.objects.select_related("annotator"))
        rows = Document.objects.select_related("assignee").prefetch_related(readings).in_bulk(wanted)
        found = [rows[pk] for pk in wanted if pk in rows]
        for document in found:
            document.unfit_reason = get_visible_unfit_reason(document, self.user)
        self.bookmark = f"{page.stop}:{found[-1].name}" if found else ""
        return found

    @cached_property
    def _ids(self) -> list[int]:
        return list(self.documents.values_list("pk", flat=True))

    @cached_property
    def _condition(self) -> Q:
        """On the columns that documents share with their census."""
        use = Use(self.show) if self.show in (Show.PRACTICE, Show.EXCLUDED) else Use.CORPUS
        if use is Use.EXCLUDED and not self.project.grants(self.user, Role.ADMIN):
            return Q(pk__in=[])
        return Q(use=use) & _SHOWN.get(self.show, Q()) & (Q() if self.batch is None else Q(batch__pk=self.batch))

    @cached_property
    def _among(self) -> list[Any]:
        """The ids that other tables, or the full-text index, narrow it down to."""
        found: list[Any] = []
        if (terms := name_terms(self.name)) and len(ids := candidates(self.project.pk, terms, set(), 0, _FEW)) < _FEW:
            found.append(ids)
        if self.assignee:
            person = User.objects.filter(username=self.assignee).first() or 0
            assigned = Document.objects.filter(assignee=person, project=self.project).values("pk")
            found.append(
                assigned.union(Reading.objects.filter(annotator=person).order_by().values("document"), all=True)
            )
        return found
