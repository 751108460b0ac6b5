import json
import os
import re
import socket
import subprocess
import sys
from contextlib import redirect_stderr
from importlib import import_module

import pytest
from django.core.management import CommandError

from annotation.learning import checkpoints
from annotation.learning.versions import starter_of
from annotation.models import Project
from benchmarks.harness.site import ROOT
from pas_core.knp.reader import read_knp
from pas_core.scorers import registry
from tests.knp_samples import CAT, sentence
from tests.support import demo, run_jobs, state

pytestmark = pytest.mark.slow


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus/part").mkdir(parents=True)
    (tmp_path / "corpus/part/demo.knp").write_text(demo(6))
    return tmp_path / "corpus"


def test_the_usage_has_a_line_for_each_command_and_none_of_djangos():
    said = subprocess.check_output([sys.executable, ROOT / "manage.py", "--help"], text=True)
    own = {file.stem for file in ROOT.glob("webapp/management/commands/[a-z]*.py")} - {"migrate"}
    assert set(re.findall(r"^  (\w+)  +[A-Z]", said, re.MULTILINE)) == own | {"changepassword", "spectacular"}


def test_an_import_says_when_it_made_a_project(tenioha, corpus):
    tenioha("import_corpus", "My corpus", corpus)
    assert "Created" not in tenioha("import_corpus", "My corpus", corpus)
    assert "Created the project “My Corpus”. The others are My corpus." in tenioha("import_corpus", "My Corpus", corpus)


def test_an_import_reports_what_it_read_and_comes_back_byte_for_byte(tenioha, corpus, tmp_path):
    report = json.loads(tenioha("import_corpus", "P", corpus, "--json"))
    text = demo(6)
    counted = (6, text.count("# S-ID"), text.count("\n+ "), text.count("<rel "))
    assert (report["documents"], report["sentences"], report["base_phrases"], report["rels"]) == counted
    assert "6 were in the project already" in tenioha("import_corpus", "P", corpus)
    tenioha("export_corpus", "P", tmp_path / "out")
    assert (tmp_path / "out/part/demo.knp").read_text() == text


def test_a_failed_import_leaves_no_new_project(tenioha, corpus):
    (corpus / "cut.knp").write_text(sentence()[:-4])
    with pytest.raises(CommandError, match=r"cut\.knp.*line 12"):
        tenioha("import_corpus", "P", corpus)
    assert not Project.objects.exists()


def test_the_default_export_says_what_it_left_out_and_proposals_need_no_worker(tenioha, corpus, tmp_path):
    tenioha("import_corpus", "P", corpus, "--rels", "ignore")
    said = tenioha("export_corpus", "P", tmp_path / "none")
    assert "Left out 6" in said
    assert "--with-proposals" in said
    tenioha("export_corpus", "P", tmp_path / "filled", "--with-proposals")
    filled = read_knp((tmp_path / "filled/part/demo.knp").read_text())
    assert [bool(document.slots) for document in filled] == [True] * 6


def test_retrain_needs_no_worker(tenioha, corpus):
    tenioha("import_corpus", "P", corpus)
    assert json.loads(tenioha("retrain", "P", "--json"))["learned"]["documents"] == 6
    with pytest.raises(CommandError, match="no project named 'Q'; the projects are P"):
        tenioha("retrain", "Q")


def test_a_model_trained_from_files_analyses_them_and_is_scored(tenioha, corpus, tmp_path):
    tenioha("train", corpus, "--out", tmp_path / "model", "--encoder", "none")
    tenioha("analyze", corpus, "--out", tmp_path / "out", "--model", tmp_path / "model")
    scores = json.loads(tenioha("evaluate", corpus, tmp_path / "out", "--json"))
    assert scores["all"]["total"] > 80
    assert scores["by_case"]["all"].keys() == {"ガ", "ヲ", "ニ", "ガ２"}


def test_analyze_does_not_read_the_tags_of_its_input(tenioha, tmp_path):
    for name, tags in (("bare", ""), ("tagged", CAT.replace("ガ", "ニ"))):
        (tmp_path / f"{name}.knp").write_text(sentence(tags=tags))
        tenioha("analyze", tmp_path / f"{name}.knp", "--out", tmp_path / name)
    bare, tagged = (read_knp((tmp_path / name / f"{name}.knp").read_text())[0] for name in ("bare", "tagged"))
    assert bare.slots == tagged.slots != {}


def test_a_simulation_gives_a_curve_for_each_strategy_asked_for(tenioha, corpus):
    curves = json.loads(tenioha("simulate", corpus, "--strategy", "oracle", "--seeds", "1", "--json"))
    assert list(curves) == ["oracle"]
    assert curves["oracle"][0].keys() == {"effort", "reviewed", "export_f1", "heldout_f1"}
    assert curves["oracle"][-1]["export_f1"] > 95
    with pytest.raises(CommandError, match="at least 5 gold documents"):
        tenioha("simulate", corpus, "--rels", "ignore")


def test_a_simulation_shows_progress_on_a_terminal_that_does_not_know_its_size(tenioha, corpus):
    screen, device = os.openpty()
    with os.fdopen(screen, "rb", buffering=0) as shown, os.fdopen(device, "w") as terminal, redirect_stderr(terminal):
        tenioha("simulate", corpus, "--strategy", "whole_documents_fixed", "--seeds", "1")
        print("done", file=terminal, flush=True)
        assert b"Strategy 1 of 1, whole_documents_fixed" in shown.readline()


def test_preferences_are_learned_and_a_papers_system_trains_on_them_and_analyses(tenioha, corpus, tmp_path):
    preferences, model, out = (tmp_path / name for name in ("preferences", "model", "out"))
    assert "predicate-argument structures" in tenioha("train_preferences", corpus, "--out", preferences)
    tenioha("train", corpus, "--system", "shibata2016", "--preferences", preferences, "--out", model, "--epochs", "30")
    tenioha("analyze", corpus, "--model", model, "--out", out)
    assert json.loads(tenioha("evaluate", corpus, out, "--json"))["all"]["total"] > 50


def test_a_project_starts_from_its_systems_starter_and_keeps_that_system(tenioha, corpus):
    tenioha("import_corpus", "P", corpus, "--system", "ouchi2015")
    assert checkpoints.load(starter_of(Project.objects.get()).checkpoint).system == "ouchi2015"
    with pytest.raises(CommandError, match="keeps the system"):
        tenioha("import_corpus", "P", corpus, "--system", "yoshino2013")


def test_a_new_system_needs_only_a_module_and_its_name(tenioha, corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "pas_core.scorers.another", import_module("pas_core.scorers.yoshino2013"))
    monkeypatch.setattr(registry, "SYSTEMS", (*registry.SYSTEMS, "another"))
    project = Project.objects.create(name="P", system="another")
    tenioha("import_corpus", "P", corpus, "--rels", "ignore")
    run_jobs()
    assert any(proposal.targets for proposal in state(project).proposals.values())


def test_no_output_overwrites_an_input(tenioha, corpus):
    with pytest.raises(CommandError):
        tenioha("analyze", corpus, "--out", corpus)
    assert (corpus / "part/demo.knp").read_text() == demo(6)


def run(data, *arguments):
    command = [sys.executable, ROOT / "manage.py", *arguments]
    return subprocess.run(command, env={**os.environ, "TENIOHA_DATA": str(data)}, capture_output=True, text=True)


def test_a_first_command_prepares_a_private_data_folder_and_prints_only_json(corpus, tmp_path):
    done = run(tmp_path / "data", "import_corpus", "P", corpus, "--json")
    assert (json.loads(done.stdout)["documents"], done.stderr) == (6, "")
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0


def test_a_failure_is_one_line_on_stderr(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run(tmp_path / "data", "serve", "--port", str(taken.getsockname()[1]))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "--port" in done.stderr


def test_the_web_process_never_imports_torch(tmp_path):
    script = "import sys, webapp.wsgi, webapp.urls, worker.tasks; sys.exit('torch' in sys.modules)"
    environment = {**os.environ, "TENIOHA_DATA": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", script], env=environment, cwd=ROOT).returncode == 0
