"""How many documents there are of each kind, so that no page has to count them."""

from django.db import models, transaction
from django.db.models import Sum

from annotation.models.documents import Import
from annotation.models.projects import Project
from annotation.models.status import Progress, StatusQuerySet

_SUMS = ("documents", "open_suspects", "checksum")
_FOLDED_AT_ONCE = 5000  # rows


class CensusQuerySet(StatusQuerySet["Census"]):
    def total(self, column: str = "documents") -> int:
        return self.aggregate(total=Sum(column, default=0))["total"]

    def by_progress(self) -> dict[str, int]:
        return dict.fromkeys(Progress.values, 0) | dict(self.values_list("progress").annotate(Sum("documents")))

    def fold(self) -> None:
        """Add up the rows of each kind. No total changes, so it can be done at any time."""
        kind = [field.attname for field in Census._meta.concrete_fields if field.name not in ("id", "is_sum", *_SUMS)]
        while self.filter(is_sum=False).exists():
            with transaction.atomic():
                free = self.select_for_update(skip_locked=True).values_list("pk", "batch")
                if not (rows := dict(free.filter(is_sum=False)[:_FOLDED_AT_ONCE])):
                    return
                rows.update(free.filter(is_sum=True, batch__in=set(rows.values())))
                taken = self.filter(pk__in=rows)
                totals = list(taken.values(*kind).annotate(*(Sum(name) for name in _SUMS)))
                taken.delete()
                for total in totals:
                    total.update({name: total.pop(f"{name}__sum") for name in _SUMS})
                self.bulk_create(Census(is_sum=True, **total) for total in totals if any(map(total.get, _SUMS)))


class Census(models.Model):
    """Triggers append a row of -1 for what a document was, and one of +1 for what it has become.

    So writers never wait for each other here, and no way of changing documents can leave a count wrong.
    The columns of a kind are those of Document. annotation.triggers reads their names from this model.
    """

    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False)
    batch = models.ForeignKey(Import, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    use = models.CharField(max_length=10)
    stage = models.CharField(max_length=10)
    progress = models.CharField(max_length=10)
    pool = models.CharField(max_length=10)
    complete_flags = models.PositiveSmallIntegerField()
    proposed_flags = models.PositiveSmallIntegerField()
    readers = models.PositiveSmallIntegerField()
    is_evaluation = models.BooleanField()
    has_comments = models.BooleanField()
    is_repeat = models.BooleanField()

    documents = models.IntegerField()
    open_suspects = models.IntegerField()
    checksum = models.BigIntegerField()  # the sum of their ids, which tells one set of documents from another
    is_sum = models.BooleanField(db_default=False)

    objects = CensusQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "census"

    def __str__(self) -> str:
        return f"{self.documents:+} {self.progress}"
