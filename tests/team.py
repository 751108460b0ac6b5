"""Short ways to do in a test what a team does."""

import uuid

from django.contrib.auth.models import User

from annotation.corpus.managing import change_documents
from annotation.models import Document, Line, Project, Role
from annotation.review.finishing import finish_document
from pas_core.relations import Layer, layer_of
from pas_core.slots import Target
from tests.support import set_slot, state


def member(project, name, role=Role.ANNOTATOR):
    user = User.objects.create_user(name)
    project.memberships.create(user=user, role=role)
    return user


def create_project(*members):
    """Create a project with a unique name, for a test that needs a new one for each generated example."""
    project = Project.objects.create(name=uuid.uuid4().hex)
    for user in members:
        project.memberships.create(user=user, role=Role.ADMIN)
    return project


def exophor(name):
    return (Target(None, name),)


def change(project, action, *names, people=()):
    return change_documents(project, Document.objects.all_of(project).filter(name__in=names), action, people)


def finish(project, user, name="demo-01"):
    """Finish with every unjudged slot empty. An untouched document cannot be finished, so it gets one empty slot."""
    current = state(project, name).seen_by(user)
    open_layers = project.layers & ~current.complete
    if (
        open_layers
        and not current.readings
        and not any(layer_of(key[1]) in open_layers for key in current.labels.slots)
    ):
        set_slot(project, user, name, 0, "ガ" if Layer.CORE in open_layers else "ノ", ())
    line = Line.of(current.document)
    finish_document(current.document, user, project.layers, uuid.uuid4().hex, line, unlock=True, discard_proposals=True)


def annotate(project, user, slots, name="demo-01"):
    """Judge these slots, and finish the document."""
    for (phrase, relation), targets in slots.items():
        set_slot(project, user, name, phrase, relation, targets)
    finish(project, user, name)
