"""No list or dashboard makes more queries for having more rows."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotation.accounts.invitations import invite
from annotation.accounts.tokens import create_token
from annotation.corpus.managing import Action
from annotation.models import Activity, Project, Role, Suspect
from annotation.releases.publishing import request_release
from annotation.review.mistakes import recount_suspects
from annotation.team.agreement import refresh_agreement
from annotation.team.comments import add_comment, answer_question
from annotation.team.reverting import plan_revert, revert_work, undo_revert
from pas_core.knp.marks import Rels
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import annotate, change, exophor, member
from tests.webapp.api_queries import filter_query
from tests.webapp.furnished import furnish
from tests.webapp.test_access import ROWS

QUERY = {"phrase": 2, "relation": "ガ", "lemma": "くれる", "table": "people", "at": 0, "revision": 0}
WITHOUT_ROWS = {"api-schema", "api-browser", "javascript-catalog"}


def grow(project, owner, number):
    """Another row in every list."""
    first, second = member(project, f"first-{number}"), member(project, f"second-{number}", Role.REVIEWER)
    gold, practice, double, assigned = (f"{kind}{number}-01" for kind in ("gold", "practice", "double", "assigned"))
    for name in (gold, practice, double, assigned):
        rels = Rels.GOLD if name in (gold, practice) else Rels.IGNORE
        import_text(project, demo(1).replace("demo-01", name), f"{name}.knp", rels=rels)
    change(project, Action.PRACTICE, practice)
    change(project, Action.DOUBLE, double)
    change(project, Action.ASSIGN, assigned, people=[first])
    annotate(project, first, {}, practice)
    for user in (first, second):
        annotate(project, user, {(2, "ガ"): exophor(user.username)}, double)
        set_slot(project, user, "demo-01", 2, "ガ", exophor("読者"))
    for name in ("demo-01", gold):
        answer_question(add_comment(document(project, name), first, (2, "ガ"), "誰？", "key", True), second, "友達")
    revert = plan_revert(project, first, project.created_at, None, owner)
    revert_work(revert)
    undo_revert(revert, owner)
    invite(project, Role.ANNOTATOR, second)
    create_token(owner, "another")
    request_release(project, owner, f"r{number}")
    Activity.objects.create(project=project, annotator=first, day=timezone.now() - timedelta(number + 1), slots=1)
    Suspect.objects.create(
        project=project, document=document(project, gold), phrase=2, relation="ガ", value=[], suspicion=1
    )
    recount_suspects([document(project, gold).pk])
    project.versions.create(number=number + 1, checkpoint=project.versions.get(number=0).checkpoint)
    project.measurements.create(effort=10 + number, figures=project.measurements.last().figures)
    other = Project.objects.create(name=f"Other {number}")
    other.live_version = other.versions.create(number=0)
    other.save()
    other.memberships.create(user=first, role=Role.ADMIN)
    run_jobs()
    refresh_agreement(project)
    run_jobs()


def test_the_number_of_queries_does_not_grow_with_the_rows(project, admin, signed_in):
    ids, owner = furnish(project, admin), User.objects.get(username="site-admin")
    client = signed_in(owner)

    def measure():
        queries, rows = {}, {}
        for (name, method), (parts, _) in ROWS.items():
            if method == "get" and name not in WITHOUT_ROWS:
                url = reverse(name, args=[ids[part] for part in parts.split()])
                query = {"document": ids["document"]} | QUERY if not name.endswith("-list") else {}
                with CaptureQueriesContext(connection) as made:
                    response = client.get(url, filter_query(url, query))
                assert response.status_code == 200, name
                queries[name] = len(made)
                if name.endswith("-list"):
                    rows[name] = len(response.json()["results"])
        return queries, rows

    grow(project, owner, 0)
    few, rows_before = measure()
    for number in (1, 2):
        grow(project, owner, number)
    many, rows_after = measure()
    assert {name: (few[name], many[name]) for name in few if many[name] > few[name]} == {}
    assert [name for name in rows_before if rows_after[name] <= rows_before[name]] == []
