"""The `--json` output of commands, a release, the CSV files and stored results, against tests/golden/."""

import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import get_commands, load_command_class
from django.urls import reverse

from annotation.corpus.managing import Action
from annotation.models import Document
from annotation.releases.publishing import request_release
from annotation.review.measuring import measure_if_stale
from annotation.syntax.editing import edit_syntax
from annotation.team.agreement import refresh_agreement
from pas_core.editing.edits import Edit, Kind
from pas_core.knp.marks import Rels
from tests.golden_files import GOLDEN_DIRECTORY, assert_matches_golden, describe_types
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import annotate, change, exophor, member

pytestmark = pytest.mark.slow


@pytest.fixture
def corpus_directory(tmp_path):
    directory = tmp_path / "corpus"
    directory.mkdir()
    (directory / "demo.knp").write_text(demo(6))
    (directory / "notes.docx").write_text("")
    return directory


def test_every_command_with_json_output_has_a_golden_file():
    command_names = [name for name, app in get_commands().items() if app == "webapp"]
    parsers = {name: load_command_class("webapp", name).create_parser("tenioha", name) for name in command_names}
    expected = {name for name, parser in parsers.items() if "--json" in parser.format_usage()}
    assert {path.stem for path in (GOLDEN_DIRECTORY / "commands").iterdir()} == expected


def test_import_corpus_and_export_corpus(tenioha, corpus_directory, tmp_path):
    import_report = json.loads(tenioha("import_corpus", "P", corpus_directory, "--json"))
    for key in ("evaluation", "reserved"):  # evaluation documents are drawn at random
        import_report[key] = describe_types(import_report[key])
    assert_matches_golden("commands/import_corpus.json", import_report)
    export_report = json.loads(tenioha("export_corpus", "P", tmp_path / "output", "--json"))
    assert_matches_golden("commands/export_corpus.json", export_report)


def test_evaluate(tenioha, corpus_directory, tmp_path):
    predicted_path = tmp_path / "predicted.knp"
    predicted_path.write_text(demo(6).replace('<rel type="ヲ"', '<rel type="ニ"'))
    scores = json.loads(tenioha("evaluate", corpus_directory, predicted_path, "--json"))
    assert_matches_golden("commands/evaluate.json", scores)


@pytest.mark.slow
def test_simulate(tenioha, corpus_directory):
    output = tenioha("simulate", corpus_directory, "--strategy", "whole_documents_fixed", "--seeds", "1", "--json")
    assert_matches_golden("commands/simulate.json", describe_types(json.loads(output)))


@pytest.mark.slow
def test_retrain_and_the_stored_version(tenioha, project):
    import_text(project, demo(14), rels=Rels.GOLD)
    Document.objects.update(is_evaluation=False)
    Document.objects.filter(name__gt="demo-04").update(is_evaluation=True)
    assert_matches_golden(
        "commands/retrain.json", describe_types(json.loads(tenioha("retrain", project.name, "--json")))
    )
    trained_on = project.versions.get(number=1).trained_on
    assert_matches_golden("stored/trained_on.json", {key: len(ids) for key, ids in sorted(trained_on.items())})


def test_a_stored_measurement(project):
    import_text(project, demo(2), rels=Rels.IGNORE)
    run_jobs()
    measure_if_stale(project)
    run_jobs()
    figures = project.measurements.latest("pk").figures
    assert_matches_golden("stored/measurement_keys.json", sorted(figures))


def test_a_stored_syntax_edit(project, admin):
    import_text(project, demo(1))
    edit_syntax(document(project), admin, Edit(Kind.LEMMA, 0, 0, "語"), 0, "key", unlock=True)
    assert_matches_golden("stored/syntax_edit.json", dict(sorted(document(project).syntax_edits.get().edit.items())))


@pytest.fixture
def annotated_project(project):
    """One imported gold document, and one that two users have annotated."""
    import_text(project, demo(1))
    import_text(project, demo(2).removeprefix(demo(1)), "open.knp", rels=Rels.IGNORE)
    annotators = [member(project, "first"), member(project, "second")]
    change(project, Action.DOUBLE, "demo-02")
    Document.objects.update(is_evaluation=False, is_blind=False)  # both are drawn at random
    for annotator in annotators:
        annotate(project, annotator, {(2, "ガ"): exophor("著者")}, "demo-02")
    return project


def read_release(project, user, name):
    request_release(project, user, name)
    run_jobs()
    with default_storage.open(project.releases.get(name=name).file) as file, zipfile.ZipFile(file) as archive:
        return {path: archive.read(path).decode() for path in archive.namelist()}


def test_a_release(annotated_project, admin):
    read_release(annotated_project, admin, "v1")
    set_slot(annotated_project, admin, "demo-01", 2, "ガ", exophor("読者"))
    files = read_release(annotated_project, admin, "v2")
    assert_matches_golden("release/layout.json", list(files))
    for name in ("corpus.jsonl", "statistics.json", "changes.json"):
        assert_matches_golden(f"release/{name}", files[f"test-v2/{name}"])


def test_the_csv_files(annotated_project, admin, signed_in):
    refresh_agreement(annotated_project)
    run_jobs()
    client = signed_in(admin)
    tables = {}
    for name in ("progress", "people", "days", "agreement"):
        response = client.get(reverse("dashboard_csv", args=[annotated_project.pk, name]))
        lines = response.getvalue().decode("utf-8-sig").splitlines()
        tables[name] = lines[:1] if name in ("people", "days") else lines  # those rows depend on the clock
    assert_matches_golden("csv.json", tables)
