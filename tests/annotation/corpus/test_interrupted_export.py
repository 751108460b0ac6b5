"""An export that is killed while it moves its files leaves a directory that the next export accepts."""

import itertools
import shutil
from pathlib import Path

import pytest

from annotation.corpus.exporting import export_corpus
from annotation.corpus.managing import Action
from annotation.corpus.rendering import Form
from pas_core.corpus.output import stage_output
from pas_core.errors import InputError
from tests.knp_samples import rel, sentence
from tests.support import import_text, set_slot
from tests.team import change, exophor


def read_tree(directory):
    return {str(path.relative_to(directory)): path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def export_with_snapshots(project, output_directory, monkeypatch):
    """Export, and return a copy of the directory from before each rename and deletion, as SIGKILL would leave it."""
    snapshots, numbers = [], itertools.count()

    def snapshot_before(operation):
        def run(path, *arguments, **options):
            snapshots.append(shutil.copytree(output_directory, output_directory.with_name(f"killed-{next(numbers)}")))
            return operation(path, *arguments, **options)

        return run

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", snapshot_before(Path.replace))
        patch.setattr(Path, "unlink", snapshot_before(Path.unlink))
        export_corpus(project, Form.COMPLETE, output_directory)
    assert len(snapshots) >= 3
    return snapshots


@pytest.fixture
def corpus(project):
    for name in "abc":
        import_text(project, sentence(f"{name}-1", rel("ガ", "著者")), f"{name}.knp")


@pytest.mark.parametrize("has_earlier_export", [False, True])
@pytest.mark.usefixtures("corpus")
def test_the_next_export_succeeds_after_a_kill_at_any_step(project, admin, tmp_path, monkeypatch, has_earlier_export):
    if has_earlier_export:
        export_corpus(project, Form.COMPLETE, tmp_path / "out")
    for name in "ab":
        set_slot(project, admin, name, 2, "ガ", exophor("読者"))
    change(project, Action.EXCLUDE, "c")
    snapshots = export_with_snapshots(project, tmp_path / "out", monkeypatch)

    change(project, Action.EXCLUDE, "a")
    export_corpus(project, Form.COMPLETE, tmp_path / "expected")
    for snapshot in snapshots:
        export_corpus(project, Form.COMPLETE, snapshot)
        assert read_tree(snapshot) == read_tree(tmp_path / "expected"), snapshot.name


@pytest.mark.usefixtures("corpus")
def test_a_file_that_was_edited_after_the_kill_is_kept(project, tmp_path, monkeypatch):
    snapshot = export_with_snapshots(project, tmp_path / "out", monkeypatch)[2]
    (snapshot / "a.knp").write_text(sentence("a-1"))
    with pytest.raises(InputError, match=r"a\.knp has been changed"):
        export_corpus(project, Form.COMPLETE, snapshot)
    assert (snapshot / "a.knp").read_text() == sentence("a-1")


@pytest.mark.usefixtures("corpus")
def test_the_draft_of_a_running_command_is_not_removed(project, tmp_path):
    with stage_output(tmp_path) as draft:
        draft.append("x.knp", "text")
        export_corpus(project, Form.COMPLETE, tmp_path)
        assert (draft.folder / "x.knp").read_text() == "text"
