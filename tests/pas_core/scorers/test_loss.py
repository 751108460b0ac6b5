import pytest
import torch

from pas_core.relations import NO_LAYERS, Layer
from pas_core.scorers.neural.encoding import describe
from pas_core.scorers.neural.head.batch import FIXED, collate
from pas_core.scorers.neural.learning.loss import collate_answers, lessons, loss
from pas_core.slots import Labels, Target

DOG, CAT, PET, RUN, LATER = range(5)
GA = 0  # its index among the relations


@pytest.fixture
def pull(fitted, parsed):
    """The loss's gradient at the final scores, negated: [phrases, candidates, relations]. Above 0 means "raise"."""
    encoding = describe(parsed([("犬", 3), ("猫", 3), ("動物", 3), ("散歩", -1)], [("公園", -1)]))

    def gradient(slots, complete=NO_LAYERS):
        head = fitted.head.with_relations([])
        scores = []
        head.register_forward_hook(lambda module, inputs, output: scores.append(output))
        taught = list(lessons(encoding, Labels(slots, complete), head.relations))
        batch = collate([lesson.window for lesson in taught])
        total = loss(head, batch, collate_answers(taught, batch))
        ((rows, _, final, _),) = scores
        (scored,) = torch.autograd.grad(total, final)
        return -torch.zeros(5, *final.shape[1:]).index_copy(0, rows, scored).mT

    return gradient


def node(phrase):
    return len(FIXED) + phrase


def touched(gradient):
    return {tuple(slot) for slot in gradient.abs().sum(1).nonzero().tolist()}


def test_an_unjudged_slot_adds_nothing_to_the_loss(pull):
    assert touched(pull({(RUN, "ガ"): (Target(DOG, "犬"),)})) == {(RUN, GA)}


def test_a_slot_judged_empty_pulls_toward_no_argument(pull):
    gradient = pull({(RUN, "ガ"): ()})
    assert touched(gradient) == {(RUN, GA)}
    assert gradient[RUN, 0, GA] > 0


def test_in_a_complete_layer_every_slot_of_that_layer_counts_and_no_other(pull):
    assert touched(pull({}, Layer.CORE)) == {(phrase, case) for phrase in range(5) for case in range(4)}


def test_a_document_with_no_judgement_gives_no_lesson(fitted, demo):
    assert not list(lessons(describe(demo[0]), Labels(), fitted.head.relations))


@pytest.mark.parametrize(
    ("slots", "also_right"),
    [
        ({(RUN, "ガ"): (Target(DOG, "犬"),), (PET, "="): (Target(DOG, "犬"),)}, node(PET)),
        ({(RUN, "ガ"): (Target(DOG, "犬"),), (DOG, "="): (Target(None, "著者"),)}, FIXED.index("著者")),
        ({(RUN, "ガ"): (Target(DOG, "犬"), Target(CAT, "猫", "？"))}, node(CAT)),
        ({(RUN, "ガ"): (Target(DOG, "犬"), Target(None, "なし", "？"))}, 0),
    ],
    ids=["another mention", "its exophor", "a listed alternative", "empty when optional"],
)
def test_every_right_answer_is_spared_what_a_wrong_one_gets(pull, slots, also_right):
    as_wrong = pull({(RUN, "ガ"): (Target(DOG, "犬"),)})[RUN, also_right, GA]
    assert as_wrong < 0
    assert pull(slots)[RUN, also_right, GA] > as_wrong


@pytest.mark.parametrize("target", [Target(LATER, "公園"), Target(None, "世間")], ids=["later sentence", "free text"])
def test_an_answer_that_is_no_candidate_is_not_learned_as_empty(pull, target):
    assert touched(pull({(RUN, "ガ"): (target,), (CAT, "ガ"): ()})) == {(CAT, GA)}
