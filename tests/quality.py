"""A synthetic project with known gold and stored proposals, so that no test depends on a model's output."""

import random
import uuid

from annotation.document_loader import load_document_state, load_document_states
from annotation.models import Document, ModelVersion, ProposalSet
from annotation.review.finishing import finish_document
from annotation.review.judging import Change, Shown, judge
from annotation.review.measuring import measure_if_stale
from annotation.review.priorities import reprioritise
from pas_core.knp.marks import Rels
from pas_core.metrics import Score
from pas_core.proposals import Proposal, dump_proposals, filled_in
from pas_core.relations import Layer
from tests.knp_samples import sentence
from tests.support import import_text, run_jobs
from tests.team import exophor

GOLD = {(phrase, case): exophor("著者") for phrase in range(3) for case in ("ガ", "ヲ", "ニ")}


def import_documents(project, count, prefix="d"):
    """Import `count` documents with distinct texts and no labels, and return them. No job is run."""
    project.retrain_every = 0
    project.save(update_fields=["retrain_every"])
    texts = [sentence(f"{prefix}{index}-1").replace("猫", f"猫{prefix}{index}") for index in range(count)]
    import_text(project, "".join(texts), f"{prefix}.knp", rels=Rels.IGNORE)
    return list(Document.objects.filter(name__startswith=prefix).order_by("pk"))


def store_proposals(document, proposals, version=0):
    ProposalSet(document=document, version=version, layer_flags=Layer.CORE.value, data=dump_proposals(proposals)).save()
    Document.objects.filter(pk=document.pk).update(proposed_flags=Layer.CORE.value)
    reprioritise(document)


def populate_project(project, count, prefix="d", confidence=0.97):
    """Import documents in each of which one or two of the nine proposals are wrong, for an F1 of 83.3."""
    rng = random.Random(0)
    for index, document in enumerate(import_documents(project, count, prefix)):
        wrong_slots = dict.fromkeys(rng.sample(list(GOLD), 1 + index % 2), exophor("読者"))
        store_proposals(document, {key: Proposal(value, confidence) for key, value in (GOLD | wrong_slots).items()})


def annotate_document(document, user, accepts_proposals=False, sends_shown=True):
    """Judge every slot and finish, with gold or, if `accepts_proposals`, with any proposal that is shown."""
    state = load_document_state(document).seen_by(user)
    changes = []
    for key, targets in GOLD.items():
        proposal = state.proposals.get(key)
        label = proposal and ModelVersion.label_of(state.proposal_set.version)
        shown = Shown(proposal.targets, proposal.confidence, label) if proposal and sends_shown else None
        changes.append(Change(*key, proposal.targets if proposal and accepts_proposals else targets, shown=shown))
    judge(document, user, changes, uuid.uuid4().hex)
    finish_document(document, user, Layer.CORE, uuid.uuid4().hex, discard_proposals=True)


def finish_audits(user):
    for document in Document.objects.filter(is_evaluation=True).unfinished():
        annotate_document(document, user)


def compute_export_f1():
    score = Score()
    for state in load_document_states(list(Document.objects.values_list("pk", flat=True))):
        score.add(state.parsed, GOLD, {**state.labels.slots, **filled_in(state.labels, state.proposals, Layer.CORE)})
    return score.f1()


def measure_project(project):
    """Bring the measurement up to date, and return it."""
    project.refresh_from_db()
    measure_if_stale(project)
    run_jobs()
    project.refresh_from_db()
    return project.measurements.latest("pk")


def set_target(project, target):
    project.target = target
    project.save(update_fields=["target"])
