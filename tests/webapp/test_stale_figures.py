"""Nothing that an earlier model, an earlier set of layers or earlier gold produced is passed off as current."""

import pytest
from django.urls import reverse

from annotation.corpus.exporting import counts_of, export_corpus
from annotation.corpus.rendering import Form
from annotation.learning.schedule import request_comparison
from annotation.learning.versions import pin_version, starter_of
from annotation.models import Document, Job, ProposalSet
from annotation.projects import save_project
from annotation.team.reverting import plan_revert, revert_work
from pas_core.corpus.sidecar import SIDECAR
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.proposals import Proposal, proposed_slots
from pas_core.relations import CORE_CASES, Layer
from tests.quality import annotate_document, import_documents, measure_project, populate_project, store_proposals
from tests.support import demo, import_text, run_jobs, set_slot, state
from tests.team import change, exophor
from tests.webapp.page_loading import load_page

pytestmark = pytest.mark.slow


@pytest.fixture
def client(project, admin, signed_in):
    return signed_in(admin)


def get_page(client, project, name):
    return load_page(client, reverse(name, args=[project.pk])).text


def get_rows(client, project, resource):
    return client.get(f"/api/v1/projects/{project.pk}/{resource}/").json()["results"]


def create_version(project, number):
    """A version with the starter's weights."""
    return project.versions.create(number=number, checkpoint=starter_of(project).checkpoint)


def test_after_a_rollback_no_export_has_the_rejected_versions_proposals(project, tmp_path):
    documents = import_documents(project, 3)
    run_jobs()
    project.live_version = create_version(project, 1)
    project.save(update_fields=["live_version"])
    for document in documents:
        store_proposals(document, {(2, "ガ"): Proposal(exophor("却下"), 0.9)}, version=1)
    pin_version(project.live_version)
    assert ProposalSet.objects.filter(version=1).count() == 3

    pin_version(starter_of(project))
    assert counts_of(project).awaiting_proposals == 3
    with pytest.raises(InputError, match="no proposals yet"):
        export_corpus(project, Form.WITH_PROPOSALS, tmp_path / "early")
    run_jobs()
    assert export_corpus(project, Form.WITH_PROPOSALS, tmp_path / "late")["documents"] == 3
    assert "却下" not in (tmp_path / "late/d.knp").read_text()
    assert '"v1"' not in (tmp_path / "late" / SIDECAR).read_text()


def add_layer(project, admin):
    project.layer_flags = (Layer.CORE | Layer.NOUNS).value
    save_project(project, admin, reopen=True)


@pytest.mark.parametrize(
    "change_project",
    [
        add_layer,
        lambda project, _: import_documents(project, 1, "e"),
        lambda project, _: change(project, "exclude", "d1"),
        lambda project, _: pin_version(create_version(project, 1)),
        lambda project, admin: revert_work(plan_revert(project, admin, project.created_at, None, admin)),
    ],
    ids=["layer", "import", "exclusion", "pin", "revert"],
)
def test_an_estimate_is_withdrawn_until_the_changed_project_is_measured(project, admin, client, change_project):
    populate_project(project, 3)
    annotate_document(Document.objects.get(name="d0"), admin)
    measure_project(project)
    assert "what the model expects" in get_page(client, project, "overview")
    change_project(project, admin)
    page = get_page(client, project, "overview")
    assert ("what the model expects" in page, "no longer applies" in page) == (False, True)
    assert get_rows(client, project, "measurements")[0]["freshness"] == "outdated"
    run_jobs()
    assert "what the model expects" in get_page(client, project, "overview")
    assert get_rows(client, project, "measurements")[0]["freshness"] == "current"


def test_a_measurement_of_an_earlier_release_is_not_shown(project, client):
    populate_project(project, 3)
    project.measurements.create(effort=0.1, figures={"measured": [97.4, 95, 99], "target": 90})
    assert "97.4" not in get_page(client, project, "overview")
    run_jobs()
    assert "what the model expects" in get_page(client, project, "overview")


@pytest.fixture
def scored(project, client):
    """Ten gold evaluation documents, and two versions that were made before any was finished."""
    create_version(project, 1)
    import_text(project, demo(10), rels=Rels.GOLD)
    Document.objects.update(is_evaluation=True)
    get_page(client, project, "versions")
    run_jobs()
    return project


def test_every_version_is_scored_once_evaluation_documents_are_finished(scored, client):
    page, rows = get_page(client, scored, "versions"), get_rows(client, scored, "models")
    assert "No evaluation document" not in page
    assert [row["current_scores"]["documents"] for row in rows] == [10, 10]
    assert page.count(f"<strong>{rows[0]['current_scores']['total']}</strong>") == 2
    assert scored.jobs.filter(kind=Job.Kind.SCORE).count() == 1


def test_scores_against_gold_that_has_changed_are_withdrawn_and_computed_again(scored, admin, client):
    request_comparison(scored, [0, 1], admin)
    run_jobs()
    assert 'id="comparison"' in get_page(client, scored, "versions")
    before = get_rows(client, scored, "models")[0]["current_scores"]["total"]
    for phrase, relation in proposed_slots(state(scored).proposals):
        if relation in CORE_CASES:
            set_slot(scored, admin, "demo-01", phrase, relation, ())

    page = get_page(client, scored, "versions")
    assert (f"<strong>{before}</strong>" in page, "Not yet scored" in page) == (False, True)
    assert ('id="comparison"' in page, "Compare again" in page) == (False, True)
    assert get_rows(client, scored, "models")[0]["current_scores"] is None
    run_jobs()
    assert get_rows(client, scored, "models")[0]["current_scores"]["total"] < before
