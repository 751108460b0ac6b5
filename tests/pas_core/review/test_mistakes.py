from pas_core.knp.reader import read_knp
from pas_core.proposals import Annotated, Proposal
from pas_core.relations import NO_LAYERS, Layer
from pas_core.review.mistakes import suspects
from pas_core.slots import Labels, Target
from tests.knp_samples import sentence

(DOCUMENT,) = read_knp(sentence())
FISH, AUTHOR, READER = (Target(1, "魚"),), (Target(None, "著者"),), (Target(None, "読者"),)
SURE = Proposal(AUTHOR, 0.97, (("著者", 0.97), ("読者", 0.02)))


def suspected(slots, proposal=SURE, complete=NO_LAYERS):
    found = suspects(Annotated(DOCUMENT, Labels(slots, complete), {(2, "ニ"): proposal}), Layer.CORE)
    return [(each.slot[1], each.suggestion, each.rule) for each in found]


def test_a_confident_disagreement_is_suspect_and_a_mild_one_is_not():
    assert suspected({(2, "ニ"): READER}) == [("ニ", AUTHOR, "")]
    assert suspected({(2, "ニ"): READER}, Proposal(AUTHOR, 0.6, (("著者", 0.6), ("読者", 0.4)))) == []


def test_another_mention_of_the_same_entity_is_no_disagreement():
    assert suspected({(2, "ニ"): FISH}) != [] == suspected({(2, "ニ"): FISH, (1, "="): AUTHOR})


def test_a_missing_argument_is_suspect_only_in_finished_work():
    assert (suspected({}), suspected({}, complete=Layer.CORE)) == ([], [("ニ", AUTHOR, "")])


def test_a_breach_of_the_guideline_is_suspect_even_if_the_model_agrees():
    assert suspected({(2, "ニ"): AUTHOR + READER}) == [("ニ", None, "missing-mode")]
