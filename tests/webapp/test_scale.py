"""No request makes the database work harder for a larger project. SQLite counts its steps, so nothing is timed."""

import uuid

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.urls import reverse

from annotation.corpus.listing import Show
from annotation.models import Census, Completion, Judgement, Queue, Visit
from pas_core.knp.marks import Rels
from tests.knp_samples import CAT, sentence
from tests.support import import_text
from tests.webapp.api_queries import filter_query
from tests.webapp.furnished import furnish
from tests.webapp.test_access import ROWS
from tests.webapp.test_queries import QUERY, WITHOUT_ROWS

MORE = 1500  # documents of each kind
SEARCHES = [{"text": "猫"}, {"text": "鯨"}, {"lemma": "鯨"}, {"relation": "ノ"}, {"text": "猫", "relation": "ノ"}]


def grow(project, user, numbers):
    """Gold comes first by name, where the lists and the queue have to get past it. The user has worked on all of it."""
    import_text(project, "".join(sentence(f"a{number}-1", CAT) for number in numbers), "gold.knp")
    worked = [{"document": each, "annotator": user} for each in project.imports.last().documents.all()]
    import_text(project, "".join(sentence(f"b{number}-1") for number in numbers), "open.knp", rels=Rels.IGNORE)
    slot = {"project": project, "phrase": 2, "relation": "ニ", "revision": 1, "value": []}
    project.retrain_mark = Judgement.objects.bulk_create(Judgement(**each, **slot) for each in worked)[-1].pk
    project.save(update_fields=["retrain_mark"])
    Completion.objects.bulk_create(Completion(**each, layer_flags=1) for each in worked)
    Visit.objects.bulk_create(Visit(**each, phrases=[]) for each in worked)
    Census.objects.fold()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no such count")
def test_a_larger_project_costs_no_request_a_step_for_each_document(project, admin, signed_in):
    ids, owner = furnish(project, admin), User.objects.get(username="site-admin")
    client, api = signed_in(owner), f"/api/v1/projects/{project.pk}"

    def measure():
        steps = {}

        def ask(name, send, *arguments):
            ticks = []
            connection.ensure_connection()
            connection.connection.set_progress_handler(lambda: ticks.append(1), 20)
            response = send(*arguments)
            connection.connection.set_progress_handler(None, 0)
            assert response.status_code in (200, 201, 204), name
            steps[name] = 20 * len(ticks)
            return response

        def post(name, path, **body):
            return ask(name, client.post, f"{api}/{path}/", body, "application/json")

        for (name, method), (parts, _) in ROWS.items():
            if method == "get" and name not in WITHOUT_ROWS:
                query = {} if name.endswith("-list") else {"document": ids["document"], **QUERY}
                url = reverse(name, args=[ids[part] for part in parts.split()])
                ask(name, client.get, url, filter_query(url, query))
        for query in [*({"show": show} for show in Show.values), {"name": "nowhere"}, {"assignee": "annotator-1"}]:
            ask(str(query), client.get, f"{api}/documents/", {**query, "page_size": 5})
        for query in SEARCHES:
            ask(str(query), client.get, f"{api}/search/phrases/", query)
        for queue in reversed(Queue.values):
            served = post(queue, "queue/next", queue=queue)
        address = f"documents/{served.json()['document']['id']}"
        changes = [{"phrase": 0, "relation": "ガ", "targets": []}]
        post("judge", f"{address}/judge", key=uuid.uuid4().hex, changes=changes)
        post("finish", f"{address}/finish", key=uuid.uuid4().hex, discard_proposals=True)
        post("leave", f"{address}/leave")
        return steps

    grow(project, owner, range(MORE, 2 * MORE))
    measure()  # the first time asks for jobs, and takes up what `furnish` left half done
    small = measure()
    grow(project, owner, range(2 * MORE, 3 * MORE))
    large = measure()
    assert min(small["documents"], small["judge"]) > 0
    assert {name: (small[name], large[name]) for name in small if large[name] - small[name] > 2 * MORE} == {}
