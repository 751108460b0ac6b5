"""What holds for each of the papers' systems."""

import json
import random
from dataclasses import replace

import pytest

from pas_core.errors import InputError
from pas_core.proposals import dump_proposals, load_proposals, proposed_slots
from pas_core.relations import ALL_LAYERS, Layer, layer_of
from pas_core.scorers.interface import Example
from pas_core.scorers.light.outline import CASES
from pas_core.scorers.registry import load_model, starter_folder, train_model
from pas_core.slots import Labels, Target

pytestmark = pytest.mark.slow

READER = (Target(None, "読者"),)


@pytest.fixture(scope="module", params=["ouchi2015", "shibata2016", "yoshino2013"])
def system(request):
    return request.param


@pytest.fixture(scope="module")
def starter(system):
    return load_model(starter_folder(system))


def test_it_can_overfit_a_few_documents(system, demo_gold, demo, propose, f1):
    assert f1(demo, propose(train_model(demo_gold * 3, system, epochs=25), demo)) > 75


def test_its_starter_analyses_text_that_it_has_not_seen(starter, demo, propose, f1):
    assert f1(demo, propose(starter, demo)) > 55


def test_gold_tags_never_reach_it(starter, demo):
    bare = [replace(document, name="other", slots={}, lines=[], memos={}) for document in demo]
    assert list(starter.encode(bare)) == list(starter.encode(demo))


def test_a_document_gets_the_same_answers_alone_as_among_others(starter, demo, propose):
    alone = [proposed_slots(propose(starter, [document])[0]) for document in demo]
    assert alone == [proposed_slots(each) for each in propose(starter, demo)]


def test_a_proposal_leads_with_its_answer_and_survives_storage(starter, demo, propose):
    for document, proposals in zip(demo, propose(starter, demo), strict=True):
        assert load_proposals(dump_proposals(proposals)) == proposals
        for (phrase, _), (targets, confidence, candidates) in proposals.items():
            answer = (targets[0].text if targets[0].is_exophor else targets[0].phrase) if targets else None
            assert candidates[0] == (answer, confidence)
            assert len(dict(candidates)) == len(candidates)
            for other in filter(lambda other: isinstance(other, int), dict(candidates)):
                assert other != phrase
                assert document.phrases[other].sentence <= document.phrases[phrase].sentence
            if isinstance(answer, int):
                assert targets[0].text == document.phrases[answer].target_string


def test_it_is_less_sure_of_its_wrong_answers_than_of_its_right_ones(starter, demo, propose):
    confidences = {True: [], False: []}
    for document, proposals in zip(demo, propose(starter, demo, Layer.CORE), strict=True):
        for key, (targets, confidence, _) in proposals.items():
            confidences[[t[:2] for t in targets] == [t[:2] for t in document.slots.get(key, ())[:1]]].append(confidence)
    right, wrong = (sum(confidences[each]) / len(confidences[each]) for each in (True, False))
    assert right > wrong + 0.15


@pytest.mark.parametrize("layer", Layer, ids=lambda layer: layer.names[0])
def test_a_relation_that_it_does_not_analyse_is_doubted_and_not_passed_as_empty(starter, demo, propose, layer):
    found = list(zip(demo, propose(starter, demo, layer), strict=True))
    assert {layer_of(relation) for _, proposals in found for _, relation in proposals} == {layer}
    gold = [(key, proposals) for document, proposals in found for key in document.slots if layer_of(key[1]) == layer]
    assert sum(key in proposals for key, proposals in gold) > 0.5 * len(gold)


def test_it_learns_from_a_few_judged_slots_and_takes_no_other_for_empty(starter, demo):
    encodings = list(starter.encode(demo))
    before = list(starter.propose(encodings, Layer.CORE))
    omitted = [
        [key for key, targets in document.slots.items() if key[1] == "ガ" and targets[0].is_exophor]
        for document in demo
    ]
    examples = [Example(e, Labels(dict.fromkeys(keys, READER))) for e, keys in zip(encodings, omitted, strict=True)]
    after = list(starter.retrain(examples).propose(encodings, Layer.CORE))

    def readers(found):
        return sum(
            proposed_slots(each).get(k) == READER for each, keys in zip(found, omitted, strict=True) for k in keys
        )

    def objects(found):
        return sum(relation in CASES[1:] for each in found for _, relation in proposed_slots(each))

    assert readers(before) < 0.4 * sum(map(len, omitted)) < 0.6 * sum(map(len, omitted)) < readers(after)
    assert objects(after) > 0.85 * objects(before)
    assert list(starter.propose(encodings, Layer.CORE)) == before


def test_a_retrain_on_nothing_changes_nothing(starter, demo, propose):
    (encoding,) = starter.encode(demo[:1])
    for examples in ([], [Example(encoding, Labels())]):
        assert propose(starter.retrain(examples), demo) == propose(starter, demo)


def test_training_can_be_cancelled(system, demo_gold):
    def progress(stage, done, total):
        if stage == "Training" and done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_model(demo_gold, system, progress=progress)


def test_it_is_saved_as_safetensors_and_json_and_comes_back(system, demo_gold, demo, propose, f1, tmp_path):
    model = train_model(demo_gold, system, epochs=3)
    model.save(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
    assert json.loads((tmp_path / "model.json").read_text("utf-8"))["system"] == system
    for ours, theirs in zip(propose(model, demo), propose(load_model(tmp_path), demo), strict=True):
        assert all(theirs[key].targets == each.targets for key, each in ours.items() if 0.7 < each.confidence < 0.97)

    (tmp_path / "weights.safetensors").write_bytes(b"")
    with pytest.raises(InputError, match="damaged or incomplete"):
        load_model(tmp_path)


def verbs(parsed, *sentences):
    document = parsed(*sentences)
    for phrase in document.phrases:
        phrase.morphemes[0] = phrase.morphemes[0]._replace(pos="動詞")
    return document


@pytest.mark.parametrize(
    "sentences",
    [[[]], [[], [("走る", -1)], []], [[("見る", 1), ("聞く", 2), ("言う", 0)]], [[("寝る", 0)]], [[("\u3000", -1)]]],
    ids=["no phrases", "empty sentences", "a cycle", "its own head", "only a space"],
)
def test_an_odd_document_keeps_its_place_among_the_others(starter, demo, parsed, propose, sentences):
    odd = verbs(parsed, *sentences)
    first, middle, last = propose(starter, [demo[0], odd, demo[0]])
    assert proposed_slots(first) == proposed_slots(last) != {}
    assert proposed_slots(middle) == proposed_slots(propose(starter, [odd])[0])
    assert all(phrase < len(odd.phrases) and 0 <= each.confidence <= 1 for (phrase, _), each in middle.items())
    assert starter.retrain([Example(next(starter.encode([odd])), Labels({}, ALL_LAYERS))])


def test_every_predicate_of_a_very_long_sentence_is_analysed(starter, parsed, propose):
    (proposals,) = propose(
        starter, [verbs(parsed, [*[("走る", at + 1) for at in range(999)], ("止まる", -1)])], Layer.CORE
    )
    assert {phrase for phrase, relation in proposals if relation == "ガ"} == set(range(1000))


def scrambled(document):
    rng = random.Random(0)
    phrases = [
        replace(
            phrase,
            head=rng.choice([-1, *document.sentences[phrase.sentence].phrases]),
            dependency=rng.choice("DPIA"),
            bunsetsu=rng.randrange(3),
        )
        for phrase in document.phrases
    ]
    return replace(document, phrases=phrases)


def test_only_yoshino2013_learns_and_answers_the_same_when_the_dependencies_are_scrambled(system, demo_gold, propose):
    answers = [
        propose(train_model(examples[:14], system, epochs=2), [document for document, _ in examples])
        for examples in (demo_gold, [(scrambled(document), labels) for document, labels in demo_gold])
    ]
    assert any(map(proposed_slots, answers[0]))
    assert (answers[0] == answers[1]) == (system == "yoshino2013")
