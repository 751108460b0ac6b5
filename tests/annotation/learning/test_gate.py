import pytest

from annotation import jobs
from annotation.document_loader import load_document_state, parse_document
from annotation.learning.retraining import retrain_job
from annotation.learning.schedule import request_comparison
from annotation.learning.versions import pin_version, unpin
from annotation.models import Document, Job
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.knp.writer import write_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import CORE_CASES
from pas_core.slots import Target
from tests.support import demo, import_text, run_jobs, set_slot

pytestmark = pytest.mark.slow


def retrain(project):
    result = jobs.run_here(project, Job.Kind.TRAIN, retrain_job)
    run_jobs()
    project.refresh_from_db()
    return result


def proposals():
    return {each.name: proposed_slots(load_document_state(each).proposals) for each in Document.objects.all()}


def label(project, user, names):
    """With the demo's own arguments."""
    for each in Document.objects.filter(name__in=names):
        slots = parse_document(each).slots
        for phrase in {phrase for phrase, relation in slots if relation in CORE_CASES}:
            for case in CORE_CASES:
                set_slot(project, user, each.name, phrase, case, slots.get((phrase, case), ()))


def import_bad_labels(project):
    """As gold, in which every predicate's only argument is the reader."""
    texts = [
        write_knp(each, {(phrase, "ガ"): (Target(None, "読者"),) for phrase, _ in each.slots})
        for each in read_knp(demo())[10:]
    ]
    import_text(project, "".join("".join(texts).replace("demo-", f"{copy}-") for copy in "abcde"), "bad.knp")
    Document.objects.exclude(name__startswith="demo").update(is_evaluation=False)
    run_jobs()


KNOWN, NEW = ([f"demo-{number:02}" for number in numbers] for numbers in (range(1, 11), range(11, 21)))


@pytest.fixture(params=["evaluation documents", "stand-in"])
def by_evaluation(request, project):
    """Ten documents that the starter knows, as finished evaluation documents or unjudged, and ten new ones."""
    is_gold = request.param == "evaluation documents"
    import_text(project, demo(10), rels=Rels.GOLD if is_gold else Rels.IGNORE)
    import_text(project, demo(), "new.knp", rels=Rels.IGNORE)
    Document.objects.update(is_evaluation=False)
    Document.objects.filter(name__in=KNOWN).update(is_evaluation=is_gold)
    run_jobs()
    return is_gold


def test_a_model_trained_on_bad_labels_does_not_go_live(project, by_evaluation):
    import_bad_labels(project)
    before = proposals()
    result = retrain(project)
    assert (result["live"], result["gate"]["passes"], bool(result["gate"]["gains"])) == (False, False, by_evaluation), (
        result["gate"]
    )
    assert (project.versions.count(), project.live_version.number) == (2, 0)
    assert proposals() == before


def test_a_model_trained_on_good_labels_goes_live(project, admin, by_evaluation):
    label(project, admin, NEW)
    assert retrain(project)["live"]
    assert project.live_version.number == 1


@pytest.fixture
def retrained(project, admin):
    """Gives the starter's proposals, which version 1 has replaced."""
    import_text(project, demo(19), rels=Rels.IGNORE)
    run_jobs()
    before = proposals()
    label(project, admin, NEW)
    retrain(project)
    assert proposals() != before
    return before


def test_a_rollback_restores_the_proposals_and_holds_until_it_is_unpinned(project, retrained):
    pin_version(project.versions.get(number=0))
    run_jobs()
    assert proposals() == retrained
    assert (retrain(project)["live"], project.live_version.number) == (False, 0)
    assert proposals() == retrained
    unpin(project)
    assert (retrain(project)["live"], project.live_version.number) == (True, 3)


def test_a_comparison_lists_the_slots_where_two_versions_differ(project, admin, retrained):
    job = request_comparison(project, [0, 1], admin)
    run_jobs()
    job.refresh_from_db()
    assert (job.result["labels"], job.result["documents"]) == (["starter", "v1"], 0)
    assert job.result["differences"]
    for row in job.result["differences"]:
        name, key = Document.objects.get(pk=row["document"]).name, (row["phrase"], row["relation"])
        assert [target[1] for target in row["answers"][0]] == [t.text for t in retrained[name].get(key, ())]
        assert row["answers"][0][:1] != row["answers"][1][:1]


def test_a_comparison_does_not_list_the_proposals_of_blind_documents(project, admin, retrained):
    Document.objects.update(is_blind=True)
    job = request_comparison(project, [0, 1], admin)
    run_jobs()
    job.refresh_from_db()
    assert job.result["differences"] == []
