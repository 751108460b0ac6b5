"""What an import inferred, and what an annotator flagged, survive an export and a further import."""

import re

import pytest

from annotation.corpus.exporting import export_corpus
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.learning.retraining import training_documents
from annotation.review.finishing import flag_unfit
from pas_core.corpus.sidecar import SIDECAR
from pas_core.relations import Layer
from tests.annotation.corpus.test_exporting import exported, reimported
from tests.knp_samples import CAT, sentence
from tests.support import demo, document, import_paths, import_text, run_jobs, state
from webapp.reports import import_lines

pytestmark = pytest.mark.slow


def test_a_corpus_with_only_coreference_tags_is_never_gold_in_the_other_layers(project, tmp_path):
    text = re.sub(r'<rel type="[^=].*?/>', "", demo())
    report = import_text(project, text)
    names = list(project.documents.filter(has_imported_slots=True).values_list("name", flat=True))
    assert {state(project, name).labels.complete for name in names} == {Layer.COREFERENCE}
    assert f"stay unjudged (documents: core {len(names)}, cases" in " ".join(import_lines(report))
    assert exported(project, tmp_path) == ""

    export_corpus(project, Form.PARTIAL, tmp_path)
    (tmp_path / SIDECAR).unlink()
    assert state(reimported(tmp_path), names[0]).labels == state(project, names[0]).labels


def test_a_document_with_tags_in_its_first_sentence_alone_is_reported(project):
    report = import_text(project, sentence(tags=CAT) + sentence("d-2") + demo(2))
    assert "Documents with tags in their first sentence alone: d." in import_lines(report)


@pytest.mark.parametrize("form", [Form.PARTIAL, Form.WITH_PROPOSALS])
@pytest.mark.parametrize("has_sidecar", [True, False])
def test_an_unfit_document_comes_back_unfit(project, admin, tmp_path, form, has_sidecar):
    import_text(project, demo(2))
    run_jobs()
    flag_unfit(document(project), admin, "spam\n<b>")
    export_corpus(project, form, tmp_path)
    if not has_sidecar:
        (tmp_path / SIDECAR).unlink()
    copy = reimported(tmp_path)
    assert [document(copy, name).progress for name in ("demo-01", "demo-02")] == ["unfit", "complete"]
    assert (document(copy).unfit_reason == "spam\n<b>") is has_sidecar
    assert training_documents(copy) == [document(copy, "demo-02").pk]
    assert import_paths(project, tmp_path)["already_there"] == 2
    assert undo_import(copy.imports.get()) == (2, 0)


def test_removing_an_imported_unfit_flag_restores_the_original_bytes(project, admin, tmp_path):
    import_text(project, demo(1))
    flag_unfit(document(project), admin, "spam")
    export_corpus(project, Form.PARTIAL, tmp_path / "flagged")
    copy = reimported(tmp_path / "flagged")
    copy.memberships.create(user=admin, role="admin")
    flag_unfit(document(copy), admin, "")
    assert exported(copy, tmp_path / "restored") == demo(1)
