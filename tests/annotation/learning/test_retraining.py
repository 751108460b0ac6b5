import pytest

from annotation import jobs
from annotation.learning import checkpoints, retraining
from annotation.learning.proposing import outdated
from annotation.learning.retraining import retrain_job, training_documents
from annotation.learning.schedule import request_retrain
from annotation.models import Document, Job, Judgement, ProposalSet
from annotation.projects import save_project
from annotation.review.finishing import flag_unfit
from pas_core.corpus.demo import demo_knp
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, CORE_CASES, Layer, layer_of
from pas_core.review import sampling
from pas_core.slots import Target
from tests.support import demo, document, import_text, run_jobs, set_slot, state

pytestmark = pytest.mark.slow


def retrain(project, watcher=lambda *_: None):
    return jobs.run_here(project, Job.Kind.TRAIN, retrain_job, watcher)


def wrong_slots(project):
    """The core slots of the demo where the proposal is not the demo's label, with that label."""
    wrong = {}
    for gold in read_knp(demo()):
        if not document(project, gold.name).is_evaluation:
            proposed = proposed_slots(state(project, gold.name).proposals)
            for key in {**gold.slots, **proposed}:
                labels = [t.text if t.phrase is None else t.phrase for t in gold.slots.get(key, ())] or [None]
                first = next((t.text if t.phrase is None else t.phrase for t in proposed.get(key, ())), None)
                if key[1] in CORE_CASES and first not in labels:
                    wrong[gold.name, *key] = gold.slots.get(key, ())
    return wrong


@pytest.fixture
def corrected(project, admin):
    import_text(project, demo(), rels=Rels.IGNORE)
    run_jobs()
    corrections = wrong_slots(project)
    for slot, targets in corrections.items():
        set_slot(project, admin, *slot, targets)
    return corrections


def test_a_retrain_moves_the_proposals_toward_the_corrections(project, corrected):
    request_retrain(project)
    run_jobs()
    assert len(corrected) > 10
    assert len(corrected.keys() - wrong_slots(project).keys()) > len(corrected) / 4
    assert set(ProposalSet.objects.values_list("version", flat=True)) == {1}


def test_a_retrain_changes_no_judgement_and_names_those_it_learned_from(project, corrected):
    def judged():
        return list(Judgement.objects.order_by("pk").values()), [state(project, n).labels for n, *_ in corrected]

    before = judged()
    retrain(project)
    run_jobs()
    assert judged() == before
    assert sorted(project.live_version.trained_on["judgements"]) == [row["id"] for row in before[0]]


def test_a_retrain_does_not_pay_for_the_encoder_again(project, corrected, monkeypatch):
    scorer = checkpoints.load(project.versions.get().checkpoint)
    monkeypatch.setattr(type(scorer), "encode", lambda *_: pytest.fail("a document was encoded twice"))
    assert retrain(project)["version"] == 1


def test_a_model_goes_live_with_the_head_of_the_queue_and_the_rest_follows(project, corrected, monkeypatch):
    monkeypatch.setattr(retraining, "QUEUE_HEAD", 3)
    head = set(Document.objects.order_by("-priority").values_list("pk", flat=True)[:3])
    retrain(project)
    assert set(ProposalSet.objects.filter(version=1).values_list("pk", flat=True)) == head
    assert outdated(project).count() == 17
    run_jobs()
    assert not outdated(project).exists()


def test_a_cancelled_retrain_leaves_no_version(project, corrected):
    with pytest.raises(jobs.Stopped):
        retrain(project, lambda *_: [jobs.cancel(job) for job in project.jobs.filter(state=Job.State.RUNNING)])
    project.refresh_from_db()
    assert (project.versions.count(), project.live_version.number) == (1, 0)
    assert project.jobs.get(kind=Job.Kind.TRAIN).state == Job.State.CANCELLED


def test_evaluation_documents_are_scored_and_never_trained_on_nor_are_unfit_ones(project, admin):
    import_text(project, demo())
    held = Document.objects.get(is_evaluation=True)
    unfit = Document.objects.filter(is_evaluation=False).first()
    set_slot(project, admin, held.name, 0, "ノ", ())
    flag_unfit(unfit, admin, "garbled")
    scores = retrain(project)["scores"]
    trained_on = project.live_version.trained_on["documents"]
    assert set(Document.objects.exclude(pk__in=trained_on)) == {held, unfit}
    assert (scores["documents"], scores["new"].keys()) == (1, scores["previous"].keys())


def test_guesses_are_not_trained_on(project):
    import_text(project, demo_knp())
    with pytest.raises(InputError, match="nothing to learn from"):
        retrain(project)


def test_the_sample_of_older_work_is_bounded(project, admin, monkeypatch):
    monkeypatch.setattr(sampling, "RECENT_DOCUMENTS", 2)
    monkeypatch.setattr(sampling, "OLDER_DOCUMENTS", 3)
    import_text(project, demo(12))
    for name in ("demo-03", "demo-07", "demo-05"):
        set_slot(project, admin, name, 0, "ノ", ())
    chosen = training_documents(project)
    assert (chosen[:2], len(set(chosen))) == ([document(project, "demo-05").pk, document(project, "demo-07").pk], 5)


def test_imported_proposals_stand_until_the_project_has_a_model_of_its_own(project, admin):
    import_text(project, demo_knp())
    run_jobs()
    last = state(project, "demo-20")
    assert (proposed_slots(last.proposals), str(last.proposal_set)) == (last.parsed.slots, "imported")
    assert any(proposal.candidates for proposal in last.proposals.values())
    set_slot(project, admin, Document.objects.filter(is_evaluation=False)[0].name, 2, "ガ", (Target(None, "著者"),))
    retrain(project)
    assert str(state(project, "demo-20").proposal_set) == "v1"


def test_switching_on_a_layer_brings_its_proposals(project, admin):
    def layers():
        run_jobs()
        return {layer_of(relation) for n in range(1, 6) for _, relation in state(project, f"demo-0{n}").proposals}

    import_text(project, demo(5), rels=Rels.IGNORE)
    assert layers() == {Layer.CORE}
    project.layer_flags = ALL_LAYERS.value
    save_project(project, admin)
    assert layers() == set(Layer)
