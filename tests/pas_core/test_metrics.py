import pytest

from pas_core.knp.reader import read_knp
from pas_core.metrics import PROTOCOLS, Score
from tests.knp_samples import CAT, rel, sentence

FISH, NEXT_CAT = rel("ヲ", "魚", "d-1", 1), rel("ガ", "猫", "d-2", 0)


def counts(gold, predicted, protocol="all", second_cat=""):
    """Right, predicted and gold, by kind, for tags on the verb of the second sentence."""

    def document(tags, coreference=""):
        return read_knp(sentence() + sentence("d-2", tags).replace("+ 2D", f"+ 2D {coreference}", 1))[0]

    score = Score(PROTOCOLS[protocol])
    score.add(document(gold), document(gold, second_cat).slots, document(predicted).slots)
    return [
        {kind: n for (_, kind), n in counter.items() if n} for counter in (score.right, score.predicted, score.gold)
    ]


def test_arguments_are_counted_by_how_they_stand_to_the_predicate():
    tags = NEXT_CAT + rel("ヲ", "魚", "d-2", 1) + rel("ニ", "猫", "d-1", 0) + rel("ガ２", "著者")
    assert counts(tags, tags) == [{"overt": 1, "dep": 1, "zero_endophora": 1, "exophora": 1}] * 3


def test_a_wrong_argument_is_both_a_false_guess_and_a_miss():
    assert counts(NEXT_CAT, rel("ガ", "読者")) == [{}, {"exophora": 1}, {"overt": 1}]


@pytest.mark.parametrize("link", ["=", "=構", "=≒"])
def test_another_mention_of_the_entity_is_right(link):
    assert counts(NEXT_CAT, CAT)[0] == {}
    assert counts(NEXT_CAT, CAT, second_cat=rel(link, "猫", "d-1", 0))[0] == {"zero_endophora": 1}


def test_an_exophor_is_right_for_a_phrase_that_names_it_whatever_its_number():
    assert counts(NEXT_CAT, rel("ガ", "不特定:人"), second_cat=rel("=", "不特定:人１"))[0] == {"exophora": 1}


def test_any_listed_target_is_right_but_only_the_first_guess_is_scored():
    gold = rel("ガ", "著者") + rel("ガ", "読者", mode="？")
    assert counts(gold, rel("ガ", "読者"))[0] == {"exophora": 1}
    assert counts(gold, CAT + rel("ガ", "読者", mode="？"))[0] == {}


def test_optional_arguments_and_those_outside_the_protocol_are_not_missed():
    assert counts(FISH + rel("ヲ", "なし", mode="？") + rel("ガ", "不特定:物"), "") == [{}, {}, {}]
    assert counts(FISH + rel("ガ", "不特定:人"), FISH, "2016") == [{}, {}, {}]


def test_f1_is_out_of_a_hundred():
    (gold,), (guess,) = read_knp(sentence(tags=CAT + FISH)), read_knp(sentence(tags=CAT))
    score = Score()
    score.add(gold, gold.slots, guess.slots)
    assert (score.row()["total"], score.row()["case"], score.row(["ガ"])["total"]) == (66.7, 0, 100)
