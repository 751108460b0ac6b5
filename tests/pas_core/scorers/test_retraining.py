from dataclasses import replace

import pytest

from pas_core.proposals import proposed_slots
from pas_core.relations import Layer
from pas_core.scorers.interface import Example
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.head.chances import Curve
from pas_core.scorers.neural.learning.calibration import calibrate
from pas_core.scorers.neural.learning.loss import lessons
from pas_core.scorers.registry import load_model, starter_folder
from pas_core.slots import Labels, Target

pytestmark = pytest.mark.slow


@pytest.fixture(params=["shipped", "fitted"])
def model(request):
    return request.getfixturevalue(request.param)


def emptiness(proposals, key):
    return dict(proposals[key].candidates).get(None, 0) if key in proposals else 1


def test_a_retrain_on_a_few_corrections_moves_proposals_toward_them_and_spares_the_rest(model, demo, f1):
    encodings = list(model.encode(demo))
    before = list(model.propose(encodings, Layer.CORE))
    keys = [min(proposed_slots(each), key=lambda key: abs(each[key].confidence - 0.5)) for each in before[:3]]
    judged = [Labels({**proposed_slots(each), key: ()}) for each, key in zip(before, keys, strict=False)]
    retrained = model.retrain(list(map(Example, encodings, judged)))
    after = list(retrained.propose(encodings, Layer.CORE))

    for old, new, key in zip(before, after, keys, strict=False):
        assert emptiness(new, key) > emptiness(old, key) + 0.2
    assert f1(demo[3:], after[3:]) > f1(demo[3:], before[3:]) - 6
    assert retrained.encoding_key == model.encoding_key
    assert list(model.propose(encodings, Layer.CORE)) == before


def test_a_retrain_learns_a_relation_that_the_model_did_not_have(fitted, demo):
    (encoding,) = fitted.encode(demo[:1])
    slots = {(2, "ニカコツケテ"): (Target(1, demo[0].phrases[1].target_string),)}
    retrained = fitted.retrain([Example(encoding, Labels(slots, Layer.CASES))] * 15)
    assert dict(next(retrained.propose([encoding], Layer.CASES))[2, "ニカコツケテ"].candidates).get(1, 0) > 0.1


def coin_tosses(parsed, model, judged):
    """Documents whose answer only memorising can get right, with these labels made of that answer."""
    documents = [parsed([(f"甲{n}", 2), (f"乙{n}", 2), (f"丙{n}", -1)]) for n in range(60)]
    answers = [{(2, "ガ"): (Target(int(document.syntax_key[0], 16) % 2, "語"),)} for document in documents]
    return [Example(encoding, judged(slots)) for encoding, slots in zip(model.encode(documents), answers, strict=True)]


def test_a_retrained_model_is_unsure_of_what_it_could_only_memorise(fitted, parsed):
    examples = coin_tosses(parsed, fitted, Labels)
    retrained = fitted.retrain(examples[:45])
    unseen = [each[2, "ガ"] for each in retrained.propose([e.encoding for e in examples[45:]], Layer.CORE)]
    assert retrained.calibration != fitted.calibration
    assert sum(proposal.candidates[0][1] for proposal in unseen) / len(unseen) < 0.7


def test_only_text_that_is_judged_throughout_recalibrates_no_argument(fitted, parsed):
    partly, wholly = (
        fitted.retrain(coin_tosses(parsed, fitted, judged)).calibration[Layer.CORE]
        for judged in (Labels, lambda slots: Labels(slots, Layer.CORE))
    )
    assert partly.empty_temperature == partly.temperature
    assert wholly.empty_temperature != wholly.temperature


def test_a_head_does_not_learn_the_doubt_that_its_calibration_adds(fitted, parsed):
    """Three in four of these judgements agree, so that is how sure the calibrated model should become."""
    warm = replace(fitted, calibration={Layer.CORE: Curve(temperature=2, empty_temperature=2)})
    (encoding,) = warm.encode([parsed([("甲", 1), ("乙", -1)])])
    examples = [Example(encoding, Labels({(1, "ガ"): () if n % 4 else (Target(0, "甲"),)})) for n in range(16)]
    (proposals,) = warm.retrain(examples).propose([encoding], Layer.CORE)
    assert emptiness(proposals, (1, "ガ")) == pytest.approx(0.75, abs=0.1)


def test_a_few_slips_hardly_move_a_fitted_calibration(shipped, shipped_encodings, demo):
    def curve(slips):
        unseen = [
            lesson
            for encoding, document in zip(shipped_encodings[:4], demo, strict=False)
            for lesson in lessons(
                Encoding.from_bytes(encoding), Labels(document.slots | slips, Layer.CORE), shipped.head.relations
            )
        ]
        return calibrate(shipped.head, unseen, shipped.calibration)[Layer.CORE]

    slipped = curve({(phrase, "ガ"): (Target(None, "後文"),) for phrase in (2, 4)})
    assert slipped == pytest.approx(curve({}), abs=0.05)


def test_a_few_documents_hardly_move_the_curves_of_a_light_system(demo_gold):
    model = load_model(starter_folder("yoshino2013"))
    retrained = model.retrain([Example(next(model.encode([document])), labels) for document, labels in demo_gold])
    assert 0 < abs(retrained.curves - model.curves).max() < 0.1


def test_a_retrain_on_nothing_changes_nothing(fitted, demo):
    encodings = list(fitted.encode(demo))
    for examples in ([], [Example(encodings[0], Labels())]):
        same = fitted.retrain(examples)
        assert list(same.propose(encodings, Layer.CORE)) == list(fitted.propose(encodings, Layer.CORE))


def test_a_retrain_reports_each_step_and_can_be_cancelled(fitted, demo_gold):
    steps = []

    def progress(stage, done, total):
        steps.append((done, total))
        if stage == "Training" and done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted.retrain([Example(next(fitted.encode([d])), labels) for d, labels in demo_gold], progress)
    assert [done for done, _ in steps[-4:]] == [0, 1, 2, 3]
    assert steps[-1][1] > 3
