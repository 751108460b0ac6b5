from dataclasses import replace

import pytest

from pas_core.proposals import dump_proposals, load_proposals
from pas_core.relations import ALL_LAYERS, Layer, layer_of
from pas_core.scorers.registry import train_model
from pas_core.slots import Labels, Target

pytestmark = pytest.mark.slow


def test_gold_tags_never_reach_the_model(shipped, shipped_encodings, demo):
    bare = [replace(document, name="other", slots={}, lines=[], memos={}) for document in demo]
    assert list(shipped.encode(bare)) == shipped_encodings


@pytest.mark.parametrize("layer", Layer, ids=lambda layer: layer.names[0])
def test_only_the_layers_asked_for_are_proposed(fitted, demo, propose, layer):
    assert {layer_of(relation) for each in propose(fitted, demo, layer) for _, relation in each} == {layer}


def test_a_proposal_leads_with_its_best_candidate_and_survives_storage(fitted, demo, propose):
    for document, proposals in zip(demo, propose(fitted, demo), strict=True):
        assert load_proposals(dump_proposals(proposals)) == proposals
        for targets, confidence, candidates in proposals.values():
            answers, shares = zip(*candidates, strict=True)
            assert 0 <= confidence <= 1
            assert list(shares) == sorted(shares, reverse=True)
            if answers[0] is None or shares[0] >= 0.55:
                assert bool(targets) == (answers[0] is not None)
            if targets and isinstance(answers[0], int):
                assert targets[0][:2] == (answers[0], document.phrases[answers[0]].target_string)


def test_a_slot_that_is_surely_filled_gets_a_target_however_evenly_the_candidates_split(parsed, propose):
    document = parsed([("犬", 5), ("猫", 5), ("鳥", 5), ("馬", 5), ("牛", 5), ("食事", -1)])
    model = train_model([(document, Labels({(5, "ガ"): (Target(at, "語"),)})) for at in range(5)], encoder=None)
    targets, confidence, _ = propose(model, [document], Layer.CORE)[0][5, "ガ"]
    assert targets
    assert confidence < 0.35


def test_no_phrase_takes_itself_or_a_later_sentence(demo_gold, demo, propose):
    guessing = train_model(demo_gold, encoder=None, epochs=1)
    links = [
        (document.phrases[phrase], document.phrases[answer])
        for document, proposals in zip(demo, propose(guessing, demo), strict=True)
        for (phrase, _), proposal in proposals.items()
        for answer in [*dict(proposal.candidates), *[target.phrase for target in proposal.targets]]
        if isinstance(answer, int)
    ]
    assert len(links) > 500
    assert all(other is not phrase and other.sentence <= phrase.sentence for phrase, other in links)


def test_a_document_gets_the_same_answers_alone_as_among_others(shipped, shipped_encodings, demo, propose):
    together = next(shipped.propose(shipped_encodings, Layer.CORE))
    (alone,) = propose(shipped, demo[:1], Layer.CORE)
    for key in together.keys() & alone.keys():
        assert alone[key].confidence == pytest.approx(together[key].confidence, abs=0.06)
    sure = {key for key, proposal in together.items() if proposal.targets and proposal.confidence > 0.7}
    assert sure
    assert all(alone[key].targets[0] == together[key].targets[0] for key in sure)


@pytest.mark.parametrize(
    "sentences",
    [
        [[]],
        [[], [("犬", -1)], []],
        [[("犬", 1), ("猫", 2), ("鳥", 0)]],
        [[("犬", 0)]],
        [[("\u3000", -1)]],
        [[("🐕" * 700, 1), ("散歩", -1)]],
    ],
    ids=["no phrases", "empty sentences", "a cycle", "its own head", "only a space", "a huge word"],
)
def test_an_odd_document_keeps_its_place_among_the_others(shipped, demo, parsed, propose, sentences):
    odd = parsed(*sentences)
    first, middle, last = propose(shipped, [demo[0], odd, demo[0]], ALL_LAYERS)
    assert first.keys() & last.keys()
    assert all(phrase < len(odd.phrases) and 0 <= each.confidence <= 1 for (phrase, _), each in middle.items())


def test_proposals_stream_before_the_input_ends(fitted, demo):
    def endless():
        while True:
            yield from demo

    assert next(fitted.propose(fitted.encode(endless()), Layer.CORE))
