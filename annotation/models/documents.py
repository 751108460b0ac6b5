from typing import Any, Self

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from annotation.models.projects import Project
from annotation.models.splits import ReservedText
from annotation.models.status import IS_UNASSIGNED, POOL, PROGRESS, Progress, Stage, StatusQuerySet, Use
from pas_core import document as core
from pas_core.knp.headers import read_syntax
from pas_core.relations import Layer


class Import(models.Model):
    """Its documents are written a few at a time, and nobody sees them until `published` is set."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    source = models.CharField(max_length=300)
    published = models.BooleanField(default=False)
    report = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.source


class DocumentQuerySet(StatusQuerySet["Document"]):
    def labelled(self) -> Self:
        """Those with people's labels."""
        guessed = Q(rels="proposals", complete_flags=0, text__record__isnull=True)
        return self.filter(Q(judged_at__isnull=False) | Q(has_imported_slots=True) & ~guessed)

    def trainable(self) -> Self:
        """Return the labelled documents that are not unfit, held out or sealed."""
        return self.fit().labelled().exclude_held_out().exclude(stage=Stage.SEALED)

    def exclude_held_out(self) -> Self:
        """Exclude every document whose text is reserved, or is the text of an evaluation document."""
        same_text = {"project": OuterRef("project"), "text_key": OuterRef("text_key")}
        return self.filter(
            ~Exists(ReservedText.objects.filter(**same_text)),
            ~Exists(Document.objects.filter(is_evaluation=True, **same_text)),
        )

    def audited(self, layers: Layer) -> Self:
        """The evaluation documents that people finished here."""
        return self.filter(is_evaluation=True, judged_at__isnull=False).complete_in(layers)

    def among(self, ids: Any) -> "DocumentQuerySet":
        """`filter(pk__in=ids)` for a few. Given that, SQLite would go through the whole project for them."""
        return Document.objects.filter(Exists(self.filter(pk=OuterRef("pk"))), pk__in=ids)

    def take_layers_of(self, project: Project) -> None:
        self.exclude(layer_flags=project.layer_flags).update(layer_flags=project.layer_flags)

    def recount(self, column: str, rows: models.QuerySet[Any]) -> None:
        """Set a column that counts each document's rows of another table."""
        counted = rows.filter(document=OuterRef("pk")).order_by().values("document").annotate(count=Count("pk"))
        count = Coalesce(Subquery(counted.values("count")), 0)
        self.exclude(**{column: count}).update(**{column: count})


class Document(models.Model):
    """A document's small and changing facts. Its text is in DocumentText, so that the queue scans short rows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents", db_index=False)
    batch = models.ForeignKey(Import, models.CASCADE, related_name="documents", db_index=False)
    name = models.CharField(max_length=200)
    file = models.TextField()  # where an export puts it; documents of one file stand in the order of their ids
    digest = models.CharField(max_length=64)  # of the text as it was imported
    syntax_key = models.CharField(max_length=64)
    syntax = models.CharField(max_length=10, blank=True)  # a pas_core.knp.headers.Syntax, if its headers name one
    syntax_revision = models.PositiveIntegerField(default=0)  # counts its SyntaxEdits
    text_key = models.CharField(max_length=64)  # the same for two documents that read the same
    rels = models.CharField(max_length=20)  # a pas_core.knp.marks.Rels
    opening = models.CharField(max_length=60)
    phrases = models.PositiveIntegerField()
    has_imported_slots = models.BooleanField()  # if not, its labels can be had without parsing it
    is_evaluation = models.BooleanField(default=False)
    is_blind = models.BooleanField(default=False)  # no annotator is shown its proposals
    complete_flags = models.PositiveSmallIntegerField(default=0)  # by import, or by the latest Completion
    unfit_reason = models.TextField(blank=True)
    unfit_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    judged_at = models.DateTimeField(null=True)  # when someone last judged or finished it

    use = models.CharField(max_length=10, choices=Use, default=Use.CORPUS)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.SINGLE)
    # A double document has Readings instead.
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)

    priority = models.FloatField(default=0)
    leased_to = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    leased_until = models.DateTimeField(null=True)

    # These follow from other rows. They stand here so that an index or the census can answer for them.
    layer_flags = models.PositiveSmallIntegerField(default=0)  # its project's
    proposed_flags = models.PositiveSmallIntegerField(default=0)  # its ProposalSet's
    readers = models.PositiveSmallIntegerField(default=0)  # its Readings
    open_suspects = models.PositiveIntegerField(default=0)  # its Suspects that nobody has checked
    has_comments = models.BooleanField(default=False)
    is_repeat = models.BooleanField(default=False)  # see annotation.corpus.duplicates
    progress = models.GeneratedField(expression=PROGRESS, output_field=models.CharField(max_length=10), db_persist=True)
    pool = models.GeneratedField(expression=POOL, output_field=models.CharField(max_length=10), db_persist=True)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_document_of_a_name")]
        indexes = [
            # The queue's orders.
            models.Index(fields=["project", "pool", "-priority", "id"], name="pools_by_priority"),
            models.Index(fields=["project", "pool", "digest"], name="pools_at_random"),
            models.Index(fields=["assignee", "project", "pool", "name"], name="pools_by_person"),
            models.Index(fields=["leased_to", "project"], name="leases"),
            models.Index(
                fields=["project", "use", "progress", "judged_at", "id"],
                name="disputes",
                condition=Q(progress=Progress.DISPUTED),
            ),
            # The list's filters.
            models.Index(fields=["project", "use", "name"], name="documents_by_use"),
            models.Index(fields=["project", "use", "progress", "name"], name="documents_by_progress"),
            models.Index(fields=["batch", "project", "use", "name"], name="documents_by_import"),
            models.Index(fields=["project", "use", "name"], name="evaluation_set", condition=Q(is_evaluation=True)),
            models.Index(fields=["project", "use", "name"], name="doubles", condition=~Q(stage=Stage.SINGLE)),
            models.Index(fields=["project", "use", "name"], name="repeats", condition=Q(is_repeat=True)),
            models.Index(fields=["project", "use", "name"], name="unassigned", condition=IS_UNASSIGNED),
            models.Index(fields=["project", "use", "name"], name="commented", condition=Q(has_comments=True)),
            models.Index(fields=["project", "stage"], name="commented_by_stage", condition=Q(has_comments=True)),
            models.Index(fields=["project", "text_key"], name="documents_by_text"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def complete(self) -> Layer:
        return Layer(self.complete_flags)

    @staticmethod
    def syntax_facts(parsed: core.Document) -> dict[str, Any]:
        """The columns that follow from the syntax."""
        return {"syntax_key": parsed.syntax_key, "syntax": read_syntax(parsed) or "", "phrases": len(parsed.phrases)}

    @property
    def syntax_status(self) -> str:
        """Of syntax that came in KNP with no mark of ours, nobody here can say who made it."""
        return self.syntax or "imported"

    def knp_at(self, revision: int) -> str:
        if revision == self.text.revision:
            return self.text.knp
        return self.syntax_edits.get(revision=revision + 1).replaced[0]

    @property
    def is_private(self) -> bool:
        """Whether each person sees only their own work in it."""
        return self.stage == Stage.SEALED or self.use == Use.PRACTICE


class DocumentText(models.Model):
    """What was imported, as edits of its syntax have left it. Other rows name a phrase by its index in this."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="text")
    knp = models.TextField()
    revision = models.PositiveIntegerField(default=0)  # a reader may have fetched the Document before an edit
    record = models.JSONField(null=True)  # its line of the sidecar, or a record of the layers that its import inferred

    def __str__(self) -> str:
        return str(self.document_id)


class SearchTerms(models.Model):
    """What the database's full-text index finds a document by. See annotation.search.index."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    terms = models.TextField()

    class Meta:
        verbose_name_plural = "search terms"

    def __str__(self) -> str:
        return f"terms of document {self.document_id}"
