"""Creating a project and changing its settings."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.translation import gettext_lazy

from annotation.corpus.uploads import upload_corpus
from annotation.errors import ConfirmationRequiredError
from annotation.learning.schedule import request_proposals
from annotation.models import Census, Job, Project, Role
from annotation.operations.deleting import undelete_project
from annotation.team.doubling import draw_doubles
from pas_core.corpus.demo import demo_knp
from pas_core.errors import InputError

SETTINGS = [
    *("name", "description", "layer_flags", "own_relations", "target", "retrain_every"),
    *("double_share", "unaided_share"),
]
DEMO = "Demo"
DEMO_DESCRIPTION = gettext_lazy(
    "Twenty short invented documents to try the workbench on. Their syntax and proposals are model-labelled: "
    "no linguist has checked them."
)


def check_name(name: str) -> str:
    if not name.strip() or len(name) > 100 or not name.replace("\u3000", " ").isprintable():
        raise InputError("a project's name needs 1 to 100 printable characters")
    return name


def find_project(name: str) -> Project:
    if project := Project.objects.filter(name=check_name(name)).first():
        return _unless_deleted(project)
    names = ", ".join(Project.objects.present().order_by("name").values_list("name", flat=True))
    raise InputError(
        f"there is no project named {name!r}; " + (f"the projects are {names}" if names else "there is none")
    )


def _unless_deleted(project: Project) -> Project:
    if project.deleted_at:
        raise InputError(
            f"the project {project.name!r} is deleted; the list of projects can bring it back, "
            f"and its name is taken, until {project.erased_at:%Y-%m-%d}"
        )
    return project


@contextmanager
def project_for_import(name: str, system: str = "") -> Iterator[Project]:
    """The project of this name. If it is new and the import fails, it does not stay behind empty."""
    project, is_new = Project.objects.get_or_create(name=check_name(name), defaults={"system": system})
    _unless_deleted(project)
    if system and system != project.system:
        raise InputError(f"the project {name!r} exists, and keeps the system that it began with")
    try:
        yield project
    except BaseException:
        if is_new:
            Project.objects.filter(pk=project.pk, imports=None).exclude(jobs__state__in=Job.ACTIVE).delete()
        raise


def count_reopened_documents(project: Project) -> int:
    """Count the complete documents that saving the project's `layer_flags` would make incomplete."""
    return Census.objects.of(project).complete().incomplete_in(project.layers).total()


def save_project(project: Project, user: User, reopen: bool = False) -> None:
    """Whoever creates a project is its admin. Other layers need other proposals.

    Without `reopen`, a new layer that makes complete documents incomplete raises ConfirmationRequiredError.
    """
    with transaction.atomic():
        if project.pk is None:
            project.save()
            project.memberships.create(user=user, role=Role.ADMIN)
        else:
            if not reopen and (count := count_reopened_documents(project)):
                raise ConfirmationRequiredError(
                    f"A new layer takes {count:,} complete documents out of the default export until they are "
                    "finished in it too. Nothing was saved. To confirm, set `reopen` to true."
                )
            # The rest of the row belongs to the worker, which may be putting a model live.
            share = Project.objects.values_list("double_share", flat=True).get(pk=project.pk)
            project.save(update_fields=SETTINGS)
            if project.double_share != share:
                draw_doubles(project, may_undraw=project.double_share < share)
            if project.imports.exists():
                request_proposals(project)


def create_demo(user: User) -> Project:
    with transaction.atomic():
        if project := Project.objects.filter(name=DEMO).first():
            if project.deleted_at:
                undelete_project(project)
            return project
        project = Project(name=DEMO, description=str(DEMO_DESCRIPTION), retrain_every=100)
        save_project(project, user)
        upload_corpus(project, user, [ContentFile(demo_knp().encode(), name="demo.knp")])
    return project
