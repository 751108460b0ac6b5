"""A project's model versions."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.learning import checkpoints
from annotation.learning.schedule import request_proposals
from annotation.models import Document, ModelVersion, Project, ProposalSet
from pas_core.corpus.demo import demo_knp
from pas_core.errors import InputError
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS
from pas_core.scorers.manifest import read_manifest
from pas_core.scorers.registry import DEFAULT_SYSTEM, load_model, starter_folder, train_model
from pas_core.slots import Labels


def starter_of(project: Project) -> ModelVersion:
    """Version 0. The project gets its own copy, so that an upgrade of Tenioha does not change what it names."""
    if version := project.versions.filter(number=0).first():
        return version
    checkpoint = _store_starter(project.system)
    with transaction.atomic():
        version = project.versions.get_or_create(number=0, defaults={"checkpoint": checkpoint})[0]
        Project.objects.filter(pk=project.pk, live_version=None).update(live_version=version)
    return version


def _store_starter(system: str) -> str:
    """The site's own starter serves the projects of its system, and those that name none."""
    folder = settings.TENIOHA_STARTER
    if not folder or (system and system != read_manifest(folder)[0]):
        folder = starter_folder(system or DEFAULT_SYSTEM)
    if not folder:  # a system that ships no model begins with the little that the demo teaches
        demo = [(document, Labels(document.slots, ALL_LAYERS)) for document in read_knp(demo_knp())]
        return checkpoints.store(train_model(demo, system))
    load_model(folder)  # a folder that is no model is refused before it becomes the project's for good
    return checkpoints.store_folder(folder)


def usable_versions(project: Project) -> QuerySet[ModelVersion]:
    """Without those that a purge has withdrawn, or that were pruned."""
    return project.versions.exclude(checkpoint="").defer("trained_on")


def pin_version(version: ModelVersion) -> None:
    """Put it live, whether it is an older one or one that the gate held back, and keep retrains from replacing it."""
    project = Project.objects.filter(pk=version.project_id)
    with transaction.atomic():
        replaced = project.exclude(live_version=version).values_list("live_version__number", flat=True).first()
        _discard_rejected_proposals(version, replaced)  # documents are locked before their project
        project.update(live_version=version, is_pinned=True)
        _discard_rejected_proposals(version, replaced)  # those that a worker saved in between
        if not usable_versions(version.project).filter(pk=version.pk).exists():
            raise InputError(_("This version's files are gone."))
        request_proposals(version.project)


def _discard_rejected_proposals(pinned: ModelVersion, replaced_number: int | None) -> None:
    """Delete the proposals of the version that was live, and of all that are newer than `pinned`.

    Their documents then await proposals, so no export, estimate or annotator gets a rejected model's.
    """
    if replaced_number is not None:
        is_rejected = Q(version=replaced_number) | Q(version__gt=pinned.number)
        rejected = ProposalSet.objects.filter(is_rejected, document__project=pinned.project_id)
        Document.objects.filter(pk__in=rejected.values("pk")).update(proposed_flags=0)
        rejected.delete()


def unpin(project: Project) -> None:
    """The live version stays until a retrain passes the gate."""
    Project.objects.filter(pk=project.pk).update(is_pinned=False)


def live_version_of(project: Project) -> ModelVersion:
    """Read afresh, with the project's layers, because a long job outlives both."""
    starter = starter_of(project)
    project.refresh_from_db()
    return project.live_version or starter
