import pytest

from pas_core.corpus.meaning import decide, interpret
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.slots import Target
from tests.knp_samples import CAT, rel, sentence

FEATURE = "<格解析結果:見る/みる:動1:ガ/C/猫/0/0/d-1>"
SUBJECT = (Target(0, "猫"),)


@pytest.mark.parametrize(
    ("tags", "header", "rels"),
    [
        (CAT, "KNP:5.0", Rels.GOLD),
        ("", "KNP:5.0", Rels.PARTIAL),
        (CAT, "kwja:2.4.0", Rels.PROPOSALS),
        (FEATURE, "KNP:5.0", Rels.PROPOSALS),
        (CAT, "TENIOHA:proposals", Rels.PROPOSALS),
        (CAT, "TENIOHA:partial kwja:2.4.0", Rels.PARTIAL),
    ],
)
def test_tags_are_gold_unless_the_file_shows_otherwise(tags, header, rels):
    (document,) = read_knp(sentence(tags=tags, header=header))
    assert decide(document).rels is rels
    assert decide(document, Rels.IGNORE).rels is Rels.IGNORE


@pytest.mark.parametrize(
    ("rels", "tagged", "missing", "guessed"),
    [
        (Rels.GOLD, SUBJECT, (), None),
        (Rels.PARTIAL, SUBJECT, None, None),
        (Rels.PROPOSALS, None, None, SUBJECT),
        (Rels.IGNORE, None, None, None),
    ],
)
def test_each_kind_reads_a_tag_and_a_missing_tag_in_its_own_way(rels, tagged, missing, guessed):
    labels, guesses = interpret(read_knp(sentence(tags=CAT))[0], rels)
    assert (labels.get(2, "ガ"), labels.get(2, "ヲ"), guesses.get((2, "ガ"))) == (tagged, missing, guessed)


def test_a_layer_that_was_finished_stays_so_among_guesses():
    text = sentence(tags=CAT + rel("デ", "魚", "d-1", 1), header="TENIOHA:proposals TENIOHA-COMPLETE:core")
    labels, guesses = interpret(read_knp(text)[0], Rels.PROPOSALS)
    assert (labels.get(2, "ガ"), labels.get(2, "ヲ"), labels.get(2, "デ")) == (SUBJECT, (), None)
    assert list(guesses) == [(2, "デ")]
