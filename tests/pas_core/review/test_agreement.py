import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

from pas_core.relations import ALL_LAYERS, Layer
from pas_core.review.agreement import Pair, Tally
from pas_core.slots import Labels, Target


def labels(slots):
    def target(each):
        return each if isinstance(each, Target) else Target(each, "句") if isinstance(each, int) else Target(None, each)

    return Labels(
        {key: tuple(map(target, value if isinstance(value, list) else [value])) for key, value in slots.items()}
    )


def pair(first, second, layers=Layer.CORE):
    return Pair(labels(first), labels(second), layers)


def test_a_small_case_worked_out():
    # 0友達が 1りんごを 2くれました。 3その 4りんごは … 9食べました。 Both say that 4 and 1 are one apple.
    both = {(2, "ガ"): 0, (2, "ヲ"): 1, (4, "="): 1}
    first = both | {(2, "ニ"): "著者", (9, "ガ"): "著者", (9, "ヲ"): 4}
    second = both | {(9, "ガ"): "読者", (9, "ヲ"): 1}
    tally = Tally.of(pair(first, second))

    # They give 5 and 4 arguments and share 3: ガ and ヲ of くれました, and ヲ of 食べました by different mentions.
    f1 = 100 * 2 * 3 / (5 + 4)
    # Two predicates in three cases are six slots:
    #                 ガ             ヲ         ニ
    #   くれました    -2, -2         -1, -1     著者, none
    #   食べました    著者, 読者     -5, -5     none, none
    # They differ in two. Of the 12 answers, none is given 3 times, 読者 once, and four others twice each.
    observed = 2 / 6
    expected = (12 * 12 - (3 * 3 + 1 + 4 * 2 * 2)) / (12 * 11)
    assert tally.figures() == (1, 9, round(f1, 1), round(1 - observed / expected, 3)) == (1, 9, 66.7, 0.627)
    # In ガ alone they differ in one of two slots, and 10 of the 12 ordered pairs of answers differ.
    assert tally.figures("ガ") == (1, 4, 50.0, round(1 - (1 / 2) / (10 / 12), 3))
    assert tally.figures("ヲ") == (1, 4, 100.0, 1.0)
    assert pair(first, second).differences() == [(2, "ニ"), (9, "ガ")]


answers = st.sampled_from(["著者", "読者", -1, -2, -3])
annotations = st.dictionaries(st.tuples(st.integers(3, 6), st.sampled_from(["ガ", "ヲ", "ニ"])), answers, min_size=1)


@given(st.lists(st.tuples(annotations, annotations), min_size=1, max_size=4))
def test_alpha_is_what_the_library_gives_for_the_plain_table_of_answers(documents):
    def placed(slots):
        return {key: key[0] + answer if isinstance(answer, int) else answer for key, answer in slots.items()}

    total = Tally()
    for first, second in documents:
        total.add(Tally.of(pair(placed(first), placed(second))))
    relations = {relation for both in documents for slots in both for _, relation in slots}
    for asked in (None, *relations):
        table = [
            (coder, f"{number} {phrase} {relation}", slots.get((phrase, relation), "none"))
            for number, both in enumerate(documents)
            for phrase in {phrase for slots in both for phrase, _ in slots}
            for relation in ([asked] if asked else relations)
            for coder, slots in enumerate(both)
        ]
        is_defined = len({answer for *_, answer in table}) > 1
        expected = pytest.approx(AnnotationTask(table).alpha(), abs=0.00051) if is_defined else None
        assert total.figures(asked).alpha == expected


@given(annotations, annotations)
def test_it_makes_no_difference_who_is_first(one, other):
    one, other = ({key: abs(v) if isinstance(v, int) else v for key, v in each.items()} for each in (one, other))
    assert Tally.of(pair(one, other)).figures() == Tally.of(pair(other, one)).figures()


def test_two_mentions_agree_only_when_both_people_link_them():
    first, second = {(9, "ヲ"): 4, (4, "="): 1}, {(9, "ヲ"): 1}
    assert pair(first, second, ALL_LAYERS).differences() == [(4, "="), (9, "ヲ")]
    assert pair(first, second | {(1, "="): 4}).differences() == []


def test_a_phrase_agrees_with_the_exophor_that_it_names():
    me = {(0, "="): "著者"}
    assert pair(me | {(2, "ガ"): 0}, me | {(2, "ガ"): "著者"}).differences() == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("不特定:人１", "不特定:人2"),
        ([0, Target(1, "句", "AND")], [0, Target(1, "句", "OR")]),
        ([0], [0, Target(None, "なし", "？")]),
    ],
)
def test_a_number_or_a_mode_goes_to_the_reviewer_but_does_not_lower_the_figures(one, other):
    found = pair({(2, "ガ"): one}, {(2, "ガ"): other})
    assert (found.differences(), Tally.of(found).figures().f1) == ([(2, "ガ")], 100.0)


def test_the_order_and_the_strings_of_targets_make_no_difference_but_a_near_match_does():
    assert not pair({(2, "ガ"): [0, Target(1, "a", "AND")]}, {(2, "ガ"): [1, Target(0, "b", "AND")]}).differences()
    assert Tally.of(pair({(2, "ガ"): 0}, {(2, "ガ"): Target(0, "句", approximate=True)})).figures().f1 == 0


def test_slots_that_both_were_given_are_not_agreement():
    found = pair({(2, "ガ"): 0, (2, "ヲ"): 1}, {(2, "ガ"): 0, (2, "ヲ"): "読者"})
    assert Tally.of(found, {(2, "ガ")}).figures()[1:3] == (2, 0.0)
