from importlib import import_module

import pytest
from django.apps import apps

from annotation import jobs
from annotation.document_loader import load_document_state
from annotation.learning.retraining import retrain_job
from annotation.models import Document, Job, Visit
from annotation.review import measuring
from annotation.review.audits import load_audit_sample
from pas_core.knp.marks import Rels
from pas_core.proposals import Proposal
from pas_core.review.sampling import Status
from tests.quality import (
    GOLD,
    annotate_document,
    compute_export_f1,
    finish_audits,
    import_documents,
    measure_project,
    populate_project,
    set_target,
    store_proposals,
)
from tests.support import demo, import_text, set_slot
from tests.team import exophor

pytestmark = pytest.mark.slow


@pytest.fixture
def corpus(project):
    """Sixty documents, of which the first measurement has made thirty audits."""
    populate_project(project, 60)
    measure_project(project)
    return project


def get_sighted_documents():
    return Document.objects.filter(is_evaluation=False).order_by("pk")


def test_the_estimate_finds_the_f1_of_the_export(corpus, admin):
    assert measure_project(corpus).figures["measured"] is None
    finish_audits(admin)
    latest = measure_project(corpus)
    value, low, high = latest.figures["measured"]
    assert low < compute_export_f1() < high
    assert value == pytest.approx(compute_export_f1(), abs=1.5)
    assert latest.effort == 0.5
    assert [measurement.effort for measurement in corpus.measurements.order_by("pk")] == [0, 0.5]


@pytest.mark.parametrize("sends_shown", [True, False])
@pytest.mark.parametrize("accepts_proposals", [True, False])
def test_the_estimate_tells_accepted_errors_from_corrected_ones(corpus, admin, accepts_proposals, sends_shown):
    set_target(corpus, 95)
    finish_audits(admin)
    for document in get_sighted_documents():
        annotate_document(document, admin, accepts_proposals, sends_shown)
    figures = measure_project(corpus).figures
    assert figures["measured"][0] == pytest.approx(compute_export_f1(), abs=1.5)
    assert figures["anchoring"]["is_evident"] == accepts_proposals
    assert figures["status"] == (Status.EXHAUSTED if accepts_proposals else Status.REACHED)


@pytest.mark.parametrize("sends_shown", [True, False])
def test_a_model_that_has_learned_the_accepted_proposals_does_not_raise_the_estimate(project, admin, sends_shown):
    """The starter's proposals are real here. Whatever they are, the estimate of a finished corpus must not move."""
    import_documents(project, 60)
    measure_project(project)
    finish_audits(admin)
    for document in get_sighted_documents():
        annotate_document(document, admin, True, sends_shown)
    before = measure_project(project).figures["measured"]

    jobs.run_here(project, Job.Kind.TRAIN, retrain_job)
    project.live_version = project.versions.get(number=1)
    project.save(update_fields=["live_version"])
    for state in map(load_document_state, Document.objects.all()):
        store_proposals(state.document, {key: Proposal(t, 1.0) for key, t in state.labels.slots.items()}, version=1)
    assert measure_project(project).figures["measured"] == pytest.approx(before, abs=0.01)
    assert project.jobs.filter(kind=Job.Kind.MEASURE).latest("pk").needs_model


def test_sighted_and_imported_evaluation_documents_are_no_audits(corpus, admin):
    sighted, shown, blind = Document.objects.filter(is_evaluation=True)[:3]
    Document.objects.filter(pk__in=[sighted.pk, shown.pk]).update(is_blind=False)
    for document in Document.objects.filter(pk__in=[sighted.pk, shown.pk, blind.pk]):
        annotate_document(document, admin)
    Document.objects.filter(pk=shown.pk).update(is_blind=True)
    import_text(corpus, demo(1), "gold.knp", rels=Rels.GOLD)
    Document.objects.filter(name="demo-01").update(is_evaluation=True, is_blind=True)
    set_slot(corpus, admin, "demo-01", 2, "ガ", exophor("読者"))
    assert [state.document for state in load_audit_sample(corpus).states] == [blind]


def test_a_later_import_needs_its_own_audits_and_they_are_weighted_by_its_size(corpus, admin):
    finish_audits(admin)
    populate_project(corpus, 40, "e")
    assert load_audit_sample(corpus).progress == (30, 2, 0)
    finish_audits(admin)
    sample = load_audit_sample(corpus)
    assert (sorted(sample.weights), sample.progress.is_complete) == ([2] * 30 + [20] * 2, True)
    Document.objects.filter(name__startswith="e", is_evaluation=True).update(unfit_reason="spam")
    assert not load_audit_sample(corpus).progress.is_complete


def test_a_small_project_is_not_turned_into_audits(project):
    populate_project(project, 40)
    assert (measure_project(project).figures["audits_missing"], get_sighted_documents().count()) == (28, 38)


def test_the_target_sets_the_bar_and_the_order_of_the_queue(project):
    """One document has a very doubtful predicate and two mildly doubtful ones. The other has three in between."""
    confidences = {"d0": (0.5, 0.95, 0.95), "d1": (0.7, 0.7, 0.7)}
    for document in import_documents(project, 2):
        slots = [(phrase, "ガ") for phrase in range(3)]
        store_proposals(
            document, {s: Proposal(GOLD[s], c) for s, c in zip(slots, confidences[document.name], strict=True)}
        )

    def plan_for_target(target):
        set_target(project, target)
        predicate_count = measure_project(project).figures["predicates_left"]
        return predicate_count, project.bar, list(Document.objects.order_by("-priority").values_list("name", flat=True))

    (modest_count, high_bar, modest_order), (keen_count, low_bar, keen_order) = map(plan_for_target, (80, 100))
    assert (modest_count, modest_order) == (1, ["d0", "d1"])
    assert (keen_count, keen_order) == (6, ["d1", "d0"])
    assert high_bar > 0.6 > 0.1 > low_bar


def test_nothing_is_measured_twice_and_a_large_project_is_sampled(corpus, monkeypatch):
    count = corpus.jobs.count()
    measure_project(corpus)
    assert corpus.jobs.count() == count
    monkeypatch.setattr(measuring, "SAMPLE_DOCUMENTS", 7)
    set_target(corpus, 99)
    measure_project(corpus)
    assert corpus.jobs.filter(kind=Job.Kind.MEASURE).latest("pk").result == {"documents": 7}


def test_an_upgrade_makes_only_the_unseen_evaluation_documents_blind(project, admin):
    populate_project(project, 4)
    Document.objects.exclude(name="d3").update(is_evaluation=True)
    annotate_document(Document.objects.get(name="d0"), admin)
    Visit.objects.create(document=Document.objects.get(name="d1"), annotator=admin, phrases=[])
    import_module("annotation.migrations.0010_blind_audits").blind_unseen_audits(apps, None)
    assert [document.name for document in Document.objects.filter(is_blind=True)] == ["d2"]
