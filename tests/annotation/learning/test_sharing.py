from collections import deque

import pytest

from annotation import jobs
from annotation.cancelling import cancel_job
from annotation.learning import sharing
from annotation.learning.proposing import outdated, propose_job
from annotation.models import Job, ProposalSet
from annotation.operations.health import report_alive
from pas_core.knp.marks import Rels
from tests.support import at_once, demo, import_text


@pytest.fixture
def runs(project, monkeypatch):
    """Three workers have each taken a part of one job."""
    monkeypatch.setattr(sharing, "WORTH_A_WORKER", 5)
    import_text(project, demo(), rels=Rels.IGNORE)
    for name in ("a", "b", "c"):
        report_alive(name, ["model"])
    report_alive("d", ["short"])
    sharing.call_for_help(project, 20)
    return [jobs.claim(job.pk) for job in project.jobs.filter(kind=Job.Kind.PROPOSE).order_by("part")]


def claim_all(run, project):
    return sharing.claim_batch(run, deque(outdated(project).values_list("pk", flat=True)), 20, outdated(project))


def test_no_document_is_claimed_by_two_parts(project, runs):
    assert sorted(map(len, at_once(lambda part: claim_all(runs[part], project), 3))) == [0, 0, 20]


def test_what_a_stopped_part_had_claimed_is_done_by_another(project, runs):
    claim_all(runs[1], project)
    cancel_job(runs[1].job)
    runs[0].perform(propose_job)
    assert (runs[0].job.result, ProposalSet.objects.count()) == ({"documents": 20}, 20)


def test_cancelling_the_job_cancels_its_parts(project, runs):
    cancel_job(runs[0].job)
    assert [job.state for job in project.jobs.filter(kind=Job.Kind.PROPOSE)] == ["cancelled"] * 3
