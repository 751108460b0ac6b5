"""The argument prediction model."""

import tracemalloc
from dataclasses import replace
from itertools import product

import pytest

from pas_core.errors import InputError
from pas_core.knp.reader import read_knp
from pas_core.scorers.light.outline import outline
from pas_core.scorers.light.text import SPECIAL, Text
from pas_core.scorers.pa_graph.graphs import Graphs
from pas_core.scorers.registry import load_model, starter_folder, train_model
from pas_core.scorers.shibata2016 import pretraining
from pas_core.scorers.shibata2016.pretraining import train_preferences

pytestmark = pytest.mark.slow


def sentence(verb, *arguments):
    lines = ["# S-ID:made-1"]
    for noun, particle in arguments:
        lines += [f"* {len(arguments)}D", f"+ {len(arguments)}D", f"{noun} {noun} {noun} 名詞 6 普通名詞 1 * 0 * 0 NIL"]
        lines.append(
            f"{particle} {particle} {particle} 助詞 9 {'副助詞 2' if particle == 'も' else '格助詞 1'} * 0 * 0 NIL"
        )
    lines += ["* -1D", "+ -1D", f"{verb} {verb} {verb} 動詞 2 * 0 母音動詞 1 基本形 2 NIL", "EOS"]
    return read_knp("\n".join(lines))[0]


@pytest.fixture(scope="module")
def preferences():
    events = [("食べる", *pair) for pair in (("猫", "魚"), ("馬", "草"), ("客", "米"))]
    events += [("教える", *pair) for pair in product(("僕", "先生"), ("歌", "字"))]
    whole = [sentence(verb, (who, "が"), (what, "を")) for verb, who, what in events]
    halves = [sentence(verb, each) for verb, who, what in events for each in ((who, "が"), (what, "を"))]
    return train_preferences((whole + halves) * 100)[0]


def score(preferences, document, node, case):
    graphs = Graphs(Text([outline(document)]))
    node = SPECIAL.index(node) if node in SPECIAL else len(SPECIAL) + node
    return preferences.scores(graphs)[graphs.argument.tolist().index(node), case].item()


def test_it_learns_which_case_a_noun_fills(preferences):
    document = sentence("食べる", ("猫", "も"), ("魚", "も"), ("歌", "も"))
    subjects, objects = ([score(preferences, document, node, case) for node in range(3)] for case in (0, 1))
    assert subjects[0] > max(subjects[1:]) + 1
    assert objects[1] > max(objects[0], objects[2]) + 1


def test_the_other_arguments_tell_which_noun_to_expect(preferences):
    for eater, food in (("猫", 1), ("馬", 2)):
        document = sentence("食べる", (eater, "が"), ("魚", "も"), ("草", "も"))
        assert score(preferences, document, food, 1) > score(preferences, document, 3 - food, 1) + 1


def test_the_author_scores_as_the_best_of_the_nouns_for_oneself(preferences):
    document = sentence("教える", ("僕", "も"))
    author = score(preferences, document, "著者", 0)
    assert author == pytest.approx(score(preferences, document, 0, 0), abs=1e-4)
    assert author > score(preferences, document, "読者", 0) + 1


def test_it_reads_no_relation(demo):
    bare = [replace(document, slots={}, lines=[]) for document in demo]
    first, second = (train_preferences(documents, epochs=1)[0].arguments.vectors for documents in (demo, bare))
    assert first.equal(second)


def test_ten_times_the_text_and_the_words_take_no_more_memory(monkeypatch):
    for name, value in {"_VOCABULARY": 50, "_TALLIED": 200, "_CHUNK": 200, "_BLOCK": 100}.items():
        monkeypatch.setattr(pretraining, name, value)
    document = sentence("食べる", ("猫", "が"))

    def documents(count):
        for number in range(count):
            noun = document.phrases[0].morphemes[0]
            document.phrases[0].morphemes[0] = noun._replace(lemma=f"語{number // 2}")
            yield document

    def peak(count):
        tracemalloc.start()
        try:
            model, learned = train_preferences(documents(count), epochs=1)
            assert (learned, len(model.arguments.keys)) == (count, 51)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(3000)  # fills the dictionary's own cache, which has a bound of its own
    assert peak(3000) < 1.3 * peak(300)


def test_a_model_keeps_its_preferences_and_answers_by_them(preferences, demo_gold, demo, propose, tmp_path):
    preferences.save(tmp_path / "preferences")
    plain, knowing = (
        train_model(demo_gold, "shibata2016", epochs=1, preferences=p) for p in (None, tmp_path / "preferences")
    )
    knowing.save(tmp_path / "model")
    assert propose(plain, demo) != propose(knowing, demo)
    loaded = load_model(tmp_path / "model").ranker.preferences
    assert loaded.arguments.vectors.allclose(preferences.arguments.vectors, atol=1e-2)


def test_what_is_of_no_use_is_refused(parsed, demo_gold, preferences, tmp_path):
    preferences.save(tmp_path)
    with pytest.raises(InputError, match="no predicate has a dependent"):
        train_preferences([parsed([("犬", -1)])])
    with pytest.raises(InputError, match="ouchi2015 has no use for"):
        train_model(demo_gold, "ouchi2015", preferences=tmp_path)
    with pytest.raises(InputError, match="not what train_preferences writes"):
        train_model(demo_gold, "shibata2016", preferences=starter_folder("ouchi2015"))
    with pytest.raises(InputError, match="no system called 'preferences'"):
        load_model(tmp_path)
