"""Checks against other people's corpora and tools. They need `--shared`."""

import json
import re
import subprocess
import sys

import pytest
from django.core.management import CommandError

from annotation.models import Document
from benchmarks.harness.splits import split_files

pytestmark = pytest.mark.slow


def knp_files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.knp")}


@pytest.mark.parametrize("name", ["kwdlc", "wac", "jcre3"])
def test_a_gold_corpus_comes_back_byte_for_byte(tenioha, corpora, name, tmp_path):
    report = json.loads(tenioha("import_corpus", name, corpora / name, "--json"))
    assert [row["rels"] for row in report["decided"]] == ["gold"]
    assert report["first_sentence_only"] == report["evaluation"] == 0
    dev_ids = next((corpora / name).glob("id/**/dev.id")).read_text().split()
    assert (report["splits"]["dev"], sum(report["splits"].values())) == (len(dev_ids), report["documents"])
    assert not Document.objects.trainable().filter(name__in=dev_ids).exists()
    tenioha("export_corpus", name, tmp_path)
    original = knp_files(corpora / name / "knp")
    assert len(original) == report["documents"] > 80
    assert knp_files(tmp_path / "knp") == original


def cases(shared, kind):
    expected = json.loads((shared / "knp-cases/expected.json").read_text())
    found = [(shared / "knp-cases" / name, result) for name, result in expected.items() if name.startswith(kind)]
    assert found
    return found


def test_odd_files_give_their_counts_and_come_back(tenioha, shared, tmp_path):
    for path, counts in cases(shared, "ok/"):
        report = json.loads(tenioha("import_corpus", path.stem, path, "--rels", "gold", "--json"))
        assert {key: report[key] for key in counts} == counts, path.name
        tenioha("export_corpus", path.stem, tmp_path / path.stem)
        allowed = [path.read_bytes()]
        if path.stem in ("crlf", "bom", "blank-lines"):
            allowed.append("".join(f"{line}\n" for line in path.read_text("utf-8-sig").split("\n") if line).encode())
        assert (tmp_path / path.stem / path.name).read_bytes() in allowed, path.name


def test_broken_files_are_refused_with_their_line(tenioha, shared):
    for path, result in (case for case in cases(shared, "bad/") if case[0].stem != "jumanpp-only"):
        with pytest.raises(CommandError, match=rf"line {result['line']}\b" if result["line"] else path.name):
            tenioha("import_corpus", "P", path)
    assert not Document.objects.exists()


def test_the_output_of_jumanpp_imports_with_its_own_morphemes(tenioha, shared, tmp_path):
    path = shared / "knp-cases/bad/jumanpp-only.knp"
    tenioha("import_corpus", "P", path)
    tenioha("export_corpus", "P", tmp_path, "--partial")
    given, exported = (
        [line for line in file.read_text("utf-8").splitlines() if not line.startswith(("#", "* ", "+ "))]
        for file in (path, tmp_path / path.name)
    )
    assert exported == given
    assert Document.objects.get().phrases > 1


@pytest.mark.encoder
def test_the_starter_reaches_its_score_and_evaluate_agrees_with_the_outside_scorer(
    tenioha, settings, shared, corpora, tmp_path
):
    settings.TENIOHA_STARTER = None
    gold, bare, out = (tmp_path / name for name in ("gold", "bare", "out"))
    gold.mkdir()
    bare.mkdir()
    for path in split_files(corpora / "kwdlc", "dev"):
        (gold / path.name).write_text(path.read_text())
        (bare / path.name).write_text(re.sub(r"<rel .*?/>", "", path.read_text()))
    tenioha("analyze", bare, "--out", out)
    command = [sys.executable, shared / "tools/score_pas.py", gold, out, "--json"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    ours = json.loads(tenioha("evaluate", gold, out, "--json"))
    assert theirs["all"]["total"] == pytest.approx(80.1, abs=0.3)  # the README's figure; precision differs by machine
    for protocol, row in theirs.items():
        assert ours[protocol] == pytest.approx(row, abs=0.1001)
