from dataclasses import replace

import pytest

from pas_core.errors import InputError
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer, layer_of
from pas_core.scorers.neural.head.chances import Curve
from pas_core.scorers.registry import train_model
from pas_core.slots import Labels, Target

pytestmark = pytest.mark.slow


def test_the_model_can_overfit_a_few_documents(fitted, demo, propose, f1):
    assert f1(demo, propose(fitted, demo)) > 92


@pytest.mark.parametrize("layer", [Layer.CASES, Layer.NOUNS, Layer.COREFERENCE], ids=lambda layer: layer.names[0])
def test_it_learns_the_other_layers_too(fitted, demo, propose, layer):
    gold = {(at, key) for at, document in enumerate(demo) for key in document.slots if layer_of(key[1]) == layer}
    found = {(at, key) for at, each in enumerate(propose(fitted, demo, layer)) for key in proposed_slots(each)}
    assert len(gold & found) > 0.7 * len(gold | found)


def test_it_learns_several_targets_with_their_modes_and_marks(parsed, propose):
    document = parsed([("犬", 3), ("猫", 3), ("餌", 3), ("食事", -1)])
    slots = {
        (3, "ガ"): (Target(0, "犬"), Target(1, "猫", "OR")),
        (3, "ヲ"): (Target(2, "餌", approximate=True),),
        (2, "ノ"): (Target(None, "不特定:人1"),),
        (3, "ニ"): (Target(None, "読者"), Target(None, "なし", "？")),
    }
    model = train_model([(document, Labels(slots, ALL_LAYERS))], encoder=None)
    (proposals,) = propose(model, [document])
    found = proposed_slots(proposals)

    assert {target.phrase for target in found[3, "ガ"]} == {0, 1}
    assert [target.mode for target in found[3, "ガ"]] == ["", "OR"]
    assert found[3, "ヲ"] == slots[3, "ヲ"]
    assert found[2, "ノ"] == slots[2, "ノ"]
    assert found.get((3, "ニ"), ()) in ((), slots[3, "ニ"])


def test_training_reads_the_labels_and_never_the_documents_own_tags(demo_gold, demo, propose):
    bare = [(replace(document, slots={}, lines=[], memos={}), labels) for document, labels in demo_gold]
    tagged, untagged = (train_model(examples, encoder=None, epochs=2) for examples in (demo_gold, bare))
    assert propose(tagged, demo) == propose(untagged, demo)


def test_another_seed_gives_another_model(demo_gold, demo, propose):
    first, second = (train_model(demo_gold, encoder=None, epochs=1, seed=seed) for seed in (0, 1))
    assert propose(first, demo) != propose(second, demo)


def test_documents_with_nothing_judged_are_refused(demo):
    with pytest.raises(InputError, match="nothing to learn from"):
        train_model([(document, Labels()) for document in demo], encoder=None)


def test_a_large_corpus_is_calibrated_on_documents_that_are_set_aside(parsed):
    """The answer here is a coin toss that only memorising can get right."""
    documents = [parsed([(f"甲{n}", 2), (f"乙{n}", 2), (f"丙{n}", -1)]) for n in range(200)]
    examples = [
        (document, Labels({(2, "ガ"): (Target(int(document.syntax_key[0], 16) % 2, "語"),)}, Layer.CORE))
        for document in documents
    ]
    model = train_model(examples, encoder=None, epochs=2)
    assert set(model.calibration) == {Layer.CORE}
    assert model.calibration[Layer.CORE] != Curve()
