"""A project with one of everything, for the tests that go through every URL."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.accounts.invitations import invite
from annotation.accounts.tokens import create_token
from annotation.corpus.exporting import request_export
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from annotation.models import Project, Role
from annotation.releases.publishing import request_release
from annotation.team.agreement import refresh_agreement
from annotation.team.comments import add_comment
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from pas_core.knp.marks import Rels
from tests.support import demo, document, import_text, run_jobs
from tests.team import annotate, change, exophor, member


def furnish(project, admin):
    """Returns the ids that go in the paths."""
    first, other = member(project, "annotator-1"), member(project, "annotator-2")
    member(project, "reviewer-1", Role.REVIEWER)
    User.objects.create_user("outsider")
    User.objects.create_superuser("site-admin")
    import_text(project, demo(2))
    import_text(project, demo(6).removeprefix(demo(2)), "open.knp", rels=Rels.IGNORE)
    change(project, Action.PRACTICE, "demo-02")
    change(project, Action.DOUBLE, "demo-03", "demo-04")
    for user, name in ((first, "著者"), (other, "読者")):
        annotate(project, user, {(2, "ガ"): exophor(name)}, "demo-03")
    annotate(project, other, {}, "demo-02")
    revert = plan_revert(project, other, timezone.now() - timedelta(hours=1), None, admin)
    revert_work(revert)
    undo_revert(revert, admin)
    job = request_export(project, Form.COMPLETE, admin)
    request_release(project, admin, "v1")
    run_jobs()
    refresh_agreement(project)
    run_jobs()
    deleted = Project.objects.create(name="Deleted", deleted_at=timezone.now())
    for each in project.memberships.all():
        deleted.memberships.create(user=each.user, role=each.role)
    return {
        "deleted": deleted.pk,
        "project": project.pk,
        "document": document(project).pk,
        "practised": document(project, "demo-02").pk,
        "batch": project.imports.last().pk,
        "version": 0,
        "job": job.pk,
        "membership": other.memberships.get(project=project).pk,
        "other": other.pk,
        "secret": invite(project, Role.ANNOTATOR),
        "invitation": project.invitations.get().pk,
        "token": create_token(first, "a script")[0].pk,
        "question": add_comment(document(project), first, (2, "ガ"), "誰？", "key", is_question=True).pk,
        "release": project.releases.get().pk,
        "revert": revert.pk,
        "attempt": document(project, "demo-02").attempts.get().pk,
        "table": "people",
    }
