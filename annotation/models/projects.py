from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from pas_core.relations import RELATIONS, Layer, layer_of
from pas_core.review.selection import DEFAULT_TARGET, DOUBTFUL

UNDELETE_WITHIN = timedelta(days=30)


class Role(models.TextChoices):
    """Each may do all that the ones before it may."""

    ANNOTATOR = "annotator", _("Annotator")
    REVIEWER = "reviewer", _("Reviewer")
    ADMIN = "admin", _("Admin")

    def covers(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class ProjectQuerySet(models.QuerySet["Project"]):
    def present(self) -> "ProjectQuerySet":
        return self.filter(deleted_at=None)

    def visible_to(self, user: User, least: Role = Role.ANNOTATOR) -> "ProjectQuerySet":
        return self.present().granting(user, least)

    def undeletable_by(self, user: User) -> "ProjectQuerySet":
        return self.filter(deleted_at__gt=timezone.now() - UNDELETE_WITHIN).granting(user, Role.ADMIN)

    def granting(self, user: User, least: Role) -> "ProjectQuerySet":
        if user.is_superuser:
            return self
        roles = [role for role in Role if role.covers(least)]
        return self.filter(memberships__user=user, memberships__is_active=True, memberships__role__in=roles)


class Project(models.Model):
    name = models.CharField(_("name"), max_length=100, unique=True)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    layer_flags = models.PositiveSmallIntegerField(default=Layer.CORE.value)
    own_relations = models.JSONField(default=list)  # types that the guideline does not have
    system = models.CharField(max_length=40, blank=True)  # of pas_core.scorers.registry; none for the site's starter
    retrain_every = models.PositiveIntegerField(default=400)  # judged slots; 0 for never
    retrain_mark = models.BigIntegerField(default=0)  # the last judgement when a retrain was last asked for
    live_version = models.ForeignKey("ModelVersion", models.SET_NULL, null=True, related_name="+")
    is_pinned = models.BooleanField(default=False)  # an admin chose the live version, and no retrain replaces it
    target = models.FloatField(default=DEFAULT_TARGET)  # F1 of the export with proposals
    bar = models.FloatField(default=DOUBTFUL)  # follows from the target: see pas_core.review.quality
    double_share = models.PositiveSmallIntegerField(default=0)  # percent of the documents to annotate
    unaided_share = models.PositiveSmallIntegerField(default=25)  # percent of those, shown without proposals
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True)  # nobody sees it, but nothing is gone until `erased_at`

    objects = ProjectQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        """Its documents keep a copy of its layers, from which the database works out whether they are complete."""
        if not self.pk or "layer_flags" not in (options.get("update_fields") or ["layer_flags"]):
            return super().save(**options)
        with transaction.atomic():
            self.documents.take_layers_of(self)  # documents are locked before their project
            super().save(**options)
            return self.documents.take_layers_of(self)  # of an import that was published in between

    @property
    def slug(self) -> str:
        """For the names of files."""
        return slugify(self.name, allow_unicode=True)[:50] or "corpus"

    @property
    def erased_at(self) -> datetime | None:
        return self.deleted_at + UNDELETE_WITHIN if self.deleted_at else None

    def role_of(self, user: User) -> Role | None:
        """The site's admin is an admin of every project."""
        if user.is_superuser:
            return Role.ADMIN
        role = self.memberships.filter(user=user, is_active=True).values_list("role", flat=True).first()
        return Role(role) if role else None

    def grants(self, user: User, least: Role) -> bool:
        role = self.role_of(user)
        return role is not None and role.covers(least)

    @property
    def layers(self) -> Layer:
        return Layer(self.layer_flags)

    @property
    def relations(self) -> list[str]:
        """The types that annotators are offered, layer by layer."""
        return [
            relation
            for layer in self.layers
            for relation in (*RELATIONS[layer], *(own for own in self.own_relations if layer_of(own) is layer))
        ]
