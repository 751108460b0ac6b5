"""Where a document stands. The same questions can be put to the documents and, for a count, to their census."""

from typing import Self, TypeVar

from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from annotation.models.projects import Project
from pas_core.relations import ALL_LAYERS, Layer

READERS = 2  # of a document that is annotated twice
Row = TypeVar("Row", bound=models.Model)


class Use(models.TextChoices):
    CORPUS = "corpus", _("In the corpus")
    PRACTICE = "practice", _("Practice")
    EXCLUDED = "excluded", _("Excluded")


class Stage(models.TextChoices):
    SINGLE = "single"
    SEALED = "sealed"  # two people annotate it, and nobody sees anyone else's work
    COMPARED = "compared"  # both have finished: what they agree on stands, and reviewers decide the rest


class Progress(models.TextChoices):
    COMPLETE = "complete"
    DISPUTED = "disputed"
    STARTED = "started"
    UNTOUCHED = "untouched"
    UNFIT = "unfit"


class Pool(models.TextChoices):
    """Where the review queue finds a document."""

    NONE = "none"  # annotators have nothing to do in it
    SEATED = "seated"  # it has both its readers
    BEGUN = "begun"  # it waits for its second reader
    DOUBLE = "double"
    ASSIGNED = "assigned"
    AUDIT = "audit"
    DOUBT = "doubt"


_IS_UNFIT = ~Q(unfit_reason="")
_IS_COMPLETE = Q(Exact(F("complete_flags").bitand(F("layer_flags")), F("layer_flags")))
PROGRESS = Case(
    When(_IS_UNFIT, then=Value(Progress.UNFIT.value)),
    When(_IS_COMPLETE, then=Value(Progress.COMPLETE.value)),
    When(stage=Stage.COMPARED, then=Value(Progress.DISPUTED.value)),
    When(judged_at__isnull=False, then=Value(Progress.STARTED.value)),
    default=Value(Progress.UNTOUCHED.value),
)
POOL = Case(
    When(_IS_UNFIT | _IS_COMPLETE | Q(stage=Stage.COMPARED) | ~Q(use=Use.CORPUS), then=Value(Pool.NONE.value)),
    When(stage=Stage.SEALED, readers__gte=READERS, then=Value(Pool.SEATED.value)),
    When(stage=Stage.SEALED, judged_at__isnull=False, then=Value(Pool.BEGUN.value)),
    When(stage=Stage.SEALED, then=Value(Pool.DOUBLE.value)),
    When(assignee__isnull=False, then=Value(Pool.ASSIGNED.value)),
    When(is_evaluation=True, then=Value(Pool.AUDIT.value)),
    default=Value(Pool.DOUBT.value),
)
IS_UNASSIGNED = ~Q(pool=Pool.NONE) & ~Q(pool=Pool.ASSIGNED) & Q(readers=0)


def covering(layers: Layer) -> list[int]:
    """Every value of a flags column that holds all these layers."""
    return [flags for flags in range(ALL_LAYERS + 1) if flags & layers == layers]


class StatusQuerySet(models.QuerySet[Row]):
    def of(self, project: Project) -> Self:
        """The project's corpus. Excluded and practice documents are no part of it."""
        return self.all_of(project).filter(use=Use.CORPUS)

    def all_of(self, project: Project) -> Self:
        return self.filter(project=project, batch__published=True)

    def fit(self) -> Self:
        return self.exclude(progress=Progress.UNFIT)

    def complete(self) -> Self:
        """Fit, and finished in all of the project's layers."""
        return self.filter(progress=Progress.COMPLETE)

    def unfinished(self) -> Self:
        return self.exclude(progress__in=[Progress.COMPLETE, Progress.UNFIT])

    def waiting(self) -> Self:
        """What annotators have yet to finish."""
        return self.exclude(pool=Pool.NONE)

    def complete_in(self, layers: Layer) -> Self:
        return self.filter(complete_flags__in=covering(layers))

    def incomplete_in(self, layers: Layer) -> Self:
        return self.exclude(complete_flags__in=covering(layers))

    def with_proposals(self, layers: Layer) -> Self:
        return self.filter(proposed_flags__in=covering(layers))

    def without_proposals(self, layers: Layer) -> Self:
        """Those with gaps that no model has filled yet. Proposals from an older version will do."""
        return self.incomplete_in(layers).exclude(proposed_flags__in=covering(layers))
