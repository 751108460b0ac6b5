"""The syntax heads, and text on its way through them."""

import io
import itertools
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import rhoknp
from hypothesis import given, settings
from hypothesis import strategies as st
from rhoknp.utils.reader import chunk_by_document

import pas_core
from benchmarks.harness.site import ROOT
from benchmarks.harness.spans import Spanned, argument_score, plain_text, unit_f1
from benchmarks.harness.splits import split_documents
from pas_core.corpus.analysis import analyses
from pas_core.corpus.demo import DEMO
from pas_core.corpus.sources import TextOptions, open_corpus, open_text
from pas_core.errors import InputError
from pas_core.knp.headers import original_offsets, original_text, read_metadata
from pas_core.knp.reader import read_knp
from pas_core.metrics import Score
from pas_core.scorers.interface import silent
from pas_core.scorers.neural.encoder.network import Encoder
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.syntax.files import load_parser, save_parser
from pas_core.scorers.neural.syntax.parser import Parser
from pas_core.scorers.neural.syntax.passages import even_batches
from pas_core.scorers.neural.syntax.training import lessons, train_heads
from pas_core.scorers.neural.syntax.trees import best_tree
from pas_core.text import pipeline
from pas_core.text.drafts import Text
from tests.knp_samples import sentence
from tests.text_samples import JUMANPP, awkward_texts

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def one_encoder(shipped, monkeypatch):
    """Spares the tests a second copy of the starter."""
    monkeypatch.setattr(pipeline, "load_model", lambda *_: shipped)


def is_tree(heads):
    arcs = list(enumerate(heads[:-1]))
    crosses = any(a < b < head_a < head_b for a, head_a in arcs for b, head_b in arcs)
    return heads[-1] == -1 and all(at < head < len(heads) for at, head in arcs) and not crosses


def compared(gold, guess):
    return Spanned(gold, plain_text(gold)[1]), Spanned(guess, original_offsets(guess))


@given(st.integers(1, 6), st.integers(0, 1000))
def test_the_decoder_finds_the_tree_that_trying_them_all_finds(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size))
    trees = [[*heads, -1] for heads in itertools.product(*[range(at + 1, size) for at in range(size - 1)])]
    best = max(filter(is_tree, trees), key=lambda heads: sum(scores[arc] for arc in enumerate(heads[:-1])))
    assert best_tree(scores) == best


def test_short_sentences_are_not_padded_to_the_length_of_a_long_one():
    assert list(even_batches([500, 2, 3, 400], 2000)) == [[1, 2], [3, 0]]


def test_the_heads_that_ship_are_at_most_4_mb():
    assert sum(file.stat().st_size for file in pipeline.HEADS.iterdir()) <= 4_000_000


def test_plain_text_gets_phrases_dependencies_and_arguments(shipped):
    (document,) = read_knp(pas_core.analyze_text(shipped, "太郎と花子が中古書店で本を買った。"))
    assert [(p.surface, p.bunsetsu, p.head, p.dependency) for p in document.phrases] == [
        ("太郎と", 0, 1, "P"),
        ("花子が", 1, 5, "D"),
        ("中古", 2, 3, "D"),
        ("書店で", 2, 5, "D"),
        ("本を", 3, 5, "D"),
        ("買った。", 4, -1, "D"),
    ]
    assert document.slots[5, "ヲ"][0].text == "本"
    assert [line for line in document.lines if line[0] == "*"] == ["* 1P", "* 4D", "* 4D", "* 4D", "* -1D"]


def test_a_word_in_latin_letters_can_be_a_target():
    (document,) = pas_core.parse_text('許可は "rwxrwxrwx" を表示します。')
    assert "rwxrwxrwx" in [phrase.target_string for phrase in document.phrases]


@settings(max_examples=6)
@given(texts=st.lists(awkward_texts, min_size=6, max_size=6))
def test_any_text_gives_trees_that_rhoknp_reads_and_comes_back(shipped, tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("texts") / "議事録.jsonl"
    path.write_text("".join(json.dumps({"text": text, "copy": text}) + "\n" for text in texts))
    with open_corpus([path], text=TextOptions()) as corpus:
        knp = "".join(knp for _, knp in analyses(corpus, shipped))
    ours = read_knp(knp)
    assert [original_text(d) for d in ours] == [read_metadata(d)["copy"] for d in ours] == texts
    theirs = [rhoknp.Document.from_knp(part) for part in chunk_by_document(io.StringIO(knp))]
    assert [(d.doc_id, d.text) for d in theirs] == [(d.name, d.surface) for d in ours]
    for each in (each for document in theirs for each in document.sentences):
        assert is_tree([phrase.parent_index for phrase in each.base_phrases])
        assert is_tree([bunsetsu.parent_index for bunsetsu in each.phrases])


def test_the_encoder_runs_once_and_gives_what_it_would_for_the_parsed_document(shipped, monkeypatch):
    passes, states = [], Encoder.states
    monkeypatch.setattr(Encoder, "states", lambda self, texts: passes.append(len(texts)) or states(self, texts))
    text = "栗（くり）が落ちた。りすが 実を隠した。"
    pas_core.analyze_text(shipped, text)
    assert passes == [1]
    with open_text(text) as corpus:
        ((_, document, encoding),) = corpus.entries(shipped)
    assert encoding == next(shipped.encode([document]))


def test_a_long_document_has_a_vector_for_each_phrase_like_the_scorers_own(shipped, demo):
    with open_text("".join(document.surface for document in demo[:14])) as corpus:
        ((_, document, encoding),) = corpus.entries(shipped)
    ours, theirs = (Encoding.from_bytes(e).vectors.astype(float) for e in (encoding, *shipped.encode([document])))
    assert len(document.surface) > 500
    assert np.median((ours * theirs).mean(1)) > 0.9


def test_a_model_with_no_encoder_gets_its_syntax_from_the_starter(fitted, demo):
    (document,) = read_knp(pas_core.analyze_text(fitted, demo[0].surface))
    assert len(document.phrases) > len(document.sentences)
    assert document.slots


def test_jumanpp_keeps_its_morphemes_line_for_line():
    (document,) = pas_core.parse_text(JUMANPP)
    assert [line for line in document.lines if line[0] not in "#*+"] == JUMANPP.splitlines()
    assert [phrase.surface for phrase in document.phrases][-3:] == ["落ちた", "@を", "見た"]
    assert original_text(document) == "栗がらが落ちた\n@を見た\n"


def test_an_archive_may_mix_formats_and_says_what_was_empty(tmp_path):
    files = {
        "a/x.txt": "猫だ。",
        "b.knp": sentence("k-1"),
        "c/x.txt": "犬だ。",
        "d.txt": " \n",
        "e.csv": "text,n\n,1\n鳥,2",
    }
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    told = []
    with open_corpus([tmp_path / "c.zip"], text=TextOptions(), progress=lambda *step: told.append(step)) as corpus:
        found = [(str(file.name), document.name) for file, document in corpus]
    assert found == [("a/x.txt", "x"), ("b.knp", "k"), ("c/x.txt", "x_v2"), ("e.csv", "e_2")]
    assert (corpus.empty, corpus.first_empty) == (2, ["d.txt", "e.csv: line 2"])
    assert told[-1] == ("Parsing the text", 7, 7)


def test_text_that_is_empty_says_so():
    with pytest.raises(InputError, match="there is no text"):
        pas_core.parse_text("\n")


def test_reading_knp_with_text_allowed_does_not_import_torch():
    script = (
        "import sys, pathlib; from pas_core.corpus.sources import *; from pas_core.text.dictionary import morphemes\n"
        "with open_corpus([pathlib.Path(sys.argv[1])], text=TextOptions()) as corpus: list(corpus), morphemes('猫')\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, DEMO], cwd=ROOT).returncode == 0


def test_new_heads_can_overfit_a_few_documents_and_fit_only_their_own_encoder(shipped, fitted, demo, tmp_path):
    taught = list(lessons(shipped.reader, demo[:4], silent))
    save_parser(Parser(shipped.reader, train_heads(taught, silent, epochs=40)), tmp_path)
    parsed = load_parser(tmp_path, shipped).parse([Text(d.name, plain_text(d)[0]).draft() for d in demo[:4]], silent)
    f1 = unit_f1([compared(gold, guess) for gold, (guess, _) in zip(demo, parsed, strict=False)])
    assert f1["Dependencies with type"] > 95
    assert load_parser(tmp_path, fitted) is None


def test_the_starter_reaches_its_scores_from_plain_text(shipped, corpora, tmp_path):
    golds = split_documents(corpora / "kwdlc", "dev")[::4]
    for at, gold in enumerate(golds):
        (tmp_path / f"{at:03}.txt").write_text(plain_text(gold)[0])
    with open_corpus([tmp_path], text=TextOptions()) as corpus:
        guesses = [read_knp(knp)[0] for _, knp in analyses(corpus, shipped, pas_core.Layer.CORE)]
    pairs = list(map(compared, golds, guesses))
    f1 = unit_f1(pairs)
    assert f1["Morphemes"] >= 96
    assert f1["Base phrases"] >= 93
    assert f1["Dependencies between base phrases"] >= 80
    assert Score.of(argument_score(*pair) for pair in pairs).f1() >= 72
