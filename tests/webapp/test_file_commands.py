"""Commands lose no file, and say what they left out."""

import json

import pytest
from django.core.management import CommandError

from pas_core.corpus.sidecar import SIDECAR
from pas_core.knp.marks import add_unfit_mark
from tests.knp_samples import CAT, sentence
from tests.pas_core.corpus.test_sources import pack
from tests.support import demo


@pytest.fixture
def input_directory(tmp_path):
    return pack(tmp_path / "in", {"a.knp": sentence(tags=CAT), "b.knp": sentence("e-1"), "notes.docx": ""})


def test_analyze_keeps_an_output_that_was_corrected_by_hand(tenioha, input_directory, tmp_path):
    tenioha("analyze", input_directory, "--out", tmp_path / "out")
    corrected = (tmp_path / "out/b.knp").read_text().replace("+ -1D", '+ -1D <rel type="ニ" target="読者"/>')
    (tmp_path / "out/b.knp").write_text(corrected)
    with pytest.raises(CommandError, match=r"b\.knp has been changed"):
        tenioha("analyze", input_directory, "--out", tmp_path / "out")
    assert (tmp_path / "out/b.knp").read_text() == corrected


def test_analyze_replaces_its_own_unedited_output_and_keeps_that_of_other_inputs(tenioha, input_directory, tmp_path):
    tenioha("analyze", input_directory, "--out", tmp_path / "out")
    for name in "ab":
        (input_directory / f"{name}.knp").write_text(sentence(f"new{name}-1"))
        tenioha("analyze", input_directory / f"{name}.knp", "--out", tmp_path / "out")
    assert [f"new{name}-1" in (tmp_path / f"out/{name}.knp").read_text() for name in "ab"] == [True, True]
    assert "Skipped" not in tenioha("import_corpus", "P", tmp_path / "out")


def test_analyze_says_that_it_replaced_the_tags_of_its_input(tenioha, input_directory, tmp_path):
    assert "1 of them had rel tags" in tenioha("analyze", input_directory, "--out", tmp_path / "tagged")
    assert "rel tags" not in tenioha("analyze", input_directory / "b.knp", "--out", tmp_path / "untagged")


@pytest.mark.parametrize("command", ["import_corpus P {0}", "analyze {0} --out {1}", "evaluate {0} {0}"])
def test_a_command_lists_the_files_that_it_skipped(tenioha, input_directory, tmp_path, command):
    arguments = [part.format(input_directory, tmp_path / "out") for part in command.split()]
    assert "Skipped (not a type that is read): notes.docx" in tenioha(*arguments)


def test_text_beside_a_knp_directory_is_listed(tenioha, tmp_path):
    pack(tmp_path, {"knp/a.knp": sentence(), "b.txt": "猫。", "c.csv": "text\n犬。"})
    report = json.loads(tenioha("import_corpus", "P", tmp_path, "--json"))
    assert report["skipped_files"] == [{"reason": "beside_knp", "count": 2, "names": ["b.txt", "c.csv"]}]


def test_an_exports_files_can_be_named_one_by_one_with_their_sidecar(tenioha, input_directory, tmp_path):
    tenioha("import_corpus", "P", input_directory)
    tenioha("export_corpus", "P", tmp_path / "out", "--partial")
    paths = [tmp_path / "out" / name for name in (SIDECAR, "a.knp", "b.knp")]
    assert "as the sidecar says" in tenioha("import_corpus", "Q", *paths)


@pytest.mark.parametrize(("options", "expected"), [([], 2), (["--ignore-splits"], 4)])
def test_train_leaves_out_test_texts_and_unfit_documents(tenioha, tmp_path, options, expected):
    files = {
        "knp/demo.knp": demo(3),
        "knp/copy.knp": demo(1).replace("demo-", "copy-"),
        "knp/spam.knp": add_unfit_mark(sentence(tags=CAT)),
        "id/test.id": "demo-01\n",
    }
    arguments = ["train", pack(tmp_path / "in", files), "--out", tmp_path / "model", "--system", "yoshino2013"]
    assert f"Trained on {expected} of 5 documents" in tenioha(*arguments, *options)
    assert not list((tmp_path / "model").glob(".*"))
