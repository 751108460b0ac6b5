import pytest

from pas_core.knp.reader import read_knp
from pas_core.relations import Layer
from pas_core.scorers.interface import Example
from pas_core.scorers.registry import load_model, train_model
from pas_core.slots import Labels, Target

pytestmark = pytest.mark.slow

BY_SOMEONE = Labels({(0, "ガ"): (Target(None, "不特定:人"),)}, Layer.CORE)


def sentence(*suffixes):
    words = ["調査 調査 調査 名詞 6 サ変名詞 2 * 0 * 0", "し し する 動詞 2 * 0 サ変動詞 16 基本連用形 8"]
    words += [f"{word} {word} {word} 接尾辞 14 動詞性接尾辞 7 * 0 * 0" for word in suffixes]
    return read_knp("\n".join(["# S-ID:made-1", "* -1D", "+ -1D", *words, "EOS"]))[0]


@pytest.fixture(scope="module")
def impersonal():
    """It has only read text that speaks to nobody."""
    return train_model(
        [(sentence(*suffixes), BY_SOMEONE) for suffixes in ([], ["いる"], ["れる", "いる"])], encoder=None
    )


@pytest.mark.parametrize(
    ("suffixes", "actor"),
    [([], "不特定:人"), (["ます"], "著者"), (["いたす"], "著者"), (["くださる", "ます"], "読者")],
    ids=["plain", "polite", "humble", "respectful"],
)
def test_a_model_that_has_met_no_honorific_goes_by_grammar(impersonal, propose, suffixes, actor):
    (proposals,) = propose(impersonal, [sentence(*suffixes)], Layer.CORE)
    assert proposals[0, "ガ"].targets[0].text == actor


def test_judgements_overrule_grammar_and_the_saved_model_remembers_that(impersonal, propose, tmp_path):
    polite = sentence("ます")
    impersonal.retrain([Example(next(impersonal.encode([polite])), BY_SOMEONE)] * 200).save(tmp_path)
    (proposals,) = propose(load_model(tmp_path), [polite], Layer.CORE)
    assert proposals[0, "ガ"].targets[0].text == "不特定:人"
