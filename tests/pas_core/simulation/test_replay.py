import random

import pytest

from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS, CORE_CASES
from pas_core.scorers.registry import load_model
from pas_core.simulation.project import Project
from pas_core.simulation.replay import Conditions, Point, gold_samples, reaching, replay, simulate
from pas_core.simulation.strategies import STRATEGIES
from pas_core.slots import Labels


@pytest.fixture(scope="module")
def model(small_model):
    return load_model(small_model)


@pytest.fixture(scope="module")
def gold(model):
    return gold_samples([(each, Labels(each.slots, ALL_LAYERS)) for each in read_knp(demo_knp())], model)


def test_effort_counts_the_predicates_shown_and_every_reading(gold, model):
    project = Project(gold[:1], model, random.Random(0))
    (text,) = project.texts
    project.review(text, [2])
    project.review(text, [3, 4])
    assert project.effort == pytest.approx((3 + 0.2 * text.size) / (len(text.predicates) + 0.1 * text.size))


def test_reading_everything_gives_the_gold_unless_the_annotator_errs(gold, model):
    def f1_at_the_end(error_rate):
        strategy = STRATEGIES["whole_documents_fixed"]
        return list(simulate(gold, model, strategy, 1, Conditions(error_rate=error_rate), until=100))[-1].export_f1

    assert f1_at_the_end(0) == 100
    assert 50 < f1_at_the_end(0.3) < 85


@pytest.mark.parametrize("name", STRATEGIES)
def test_each_strategy_runs_from_no_effort_until_the_export_passes_95(gold, model, name):
    curve = list(simulate(gold, model, STRATEGIES[name]._replace(retrains=False), 2, Conditions()))
    assert (curve[0].effort, curve[0].reviewed) == (0, 0)
    assert curve[-2].export_f1 <= 95 < curve[-1].export_f1
    assert [point.effort for point in curve] == sorted({point.effort for point in curve})


def test_knowing_the_errors_beats_doubting_which_beats_reading_in_turn(gold, model):
    def effort(name):
        return reaching(list(simulate(gold, model, STRATEGIES[name]._replace(retrains=False), 3, Conditions())), 92)

    assert effort("oracle") < effort("default") < effort("whole_documents")


def test_a_retrain_sees_only_what_was_reviewed_and_nothing_that_is_held_out(gold, model, monkeypatch):
    taught = []
    monkeypatch.setattr(type(model), "retrain", lambda self, examples, seed: taught.append(examples) or self)
    states = replay(gold, model, STRATEGIES["default"], 0, Conditions())
    project = next(project for point, project in states if point.effort > 0.3)
    assert len(project.texts) == 16
    judged = {text.gold.encoding: text.labels for text in project.texts if text.labels.slots}
    assert all(judged[example.encoding] is example.labels for example in taught[-1])
    assert {relation for example in taught[-1] for _, relation in example.labels.slots} == set(CORE_CASES)


def test_a_level_is_reached_between_two_points():
    curve = [Point(0, 0, 70, 70), Point(0.2, 0.1, 90, 74)]
    assert (reaching(curve, 85), reaching(curve, 60), reaching(curve, 91)) == (
        pytest.approx((0.15, 0.075, 85, 73)),
        curve[0],
        None,
    )
