import json
import tempfile
import uuid
from pathlib import Path

import pytest
import rhoknp
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.corpus.exporting import export_corpus
from annotation.corpus.rendering import Form
from annotation.models import Project, ProposalSet
from annotation.models.judgements import MEMO
from annotation.review.finishing import finish_document, flag_unfit
from annotation.review.judging import Shown
from pas_core.corpus.sidecar import SIDECAR
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.slots import Target
from tests.knp_samples import CAT, rel, relations, sentence, targets
from tests.support import demo, document, import_paths, import_text, run_jobs, set_slot, state
from tests.team import create_project, finish

pytestmark = pytest.mark.slow

READER = (Target(None, "読者"),)


def exported(project, out, form=Form.COMPLETE):
    export_corpus(project, form, out)
    return "".join(path.read_bytes().decode() for path in sorted(out.rglob("*.knp")))


def provenance(out):
    records = map(json.loads, (out / SIDECAR).read_text().splitlines())
    return {(slot["sid"], slot["id"], slot["relation"]): slot for record in records for slot in record["slots"]}


def reimported(out):
    project = Project.objects.create(name=uuid.uuid4().hex)
    import_paths(project, out)
    return project


def test_untouched_gold_comes_back_byte_for_byte(project, tmp_path):
    import_text(project, demo())
    assert exported(project, tmp_path) == demo()


def test_a_correction_changes_one_tag_of_gold(project, admin, tmp_path):
    import_text(project, sentence(tags=CAT + rel("ヲ", "魚", "d-1", 1)))
    set_slot(project, admin, "d", 2, "ガ", READER)
    assert exported(project, tmp_path) == sentence(tags=rel("ガ", "読者") + rel("ヲ", "魚", "d-1", 1))


def test_by_default_only_finished_and_fit_documents_go_out(project, admin, tmp_path):
    import_text(project, demo(4), rels=Rels.IGNORE)
    for name in ("demo-01", "demo-02"):
        finish(project, admin, name)
    flag_unfit(document(project, "demo-02"), admin, "not Japanese")
    set_slot(project, admin, "demo-03", 2, "ガ", READER)
    result = export_corpus(project, Form.COMPLETE, tmp_path)
    assert (result["documents"], result["left_out"]) == (1, 3)
    assert [d.name for d in read_knp((tmp_path / "corpus.knp").read_text())] == ["demo-01"]


def test_a_document_finished_in_one_layer_does_not_come_back_as_gold_in_all(project, admin, tmp_path):
    import_text(project, sentence(tags=CAT), rels=Rels.PARTIAL)
    finish_document(document(project, "d"), admin, Layer.CORE, "key")
    export_corpus(project, Form.COMPLETE, tmp_path)
    (tmp_path / SIDECAR).unlink()
    labels = state(reimported(tmp_path), "d").labels
    assert (labels.get(2, "ガ"), labels.get(2, "ヲ"), labels.get(1, "ノ")) == ((Target(0, "猫"),), (), None)


def test_partial_holds_only_what_was_judged(project, admin, tmp_path):
    import_text(project, demo(2), rels=Rels.IGNORE)
    run_jobs()
    set_slot(project, admin, "demo-01", 2, "ガ", READER)
    assert [d.slots for d in read_knp(exported(project, tmp_path, Form.PARTIAL))] == [{(2, "ガ"): READER}, {}]


def test_proposals_fill_only_the_gaps_and_never_pass_for_judgements(project, admin, tmp_path):
    import_text(project, demo(1), rels=Rels.IGNORE)
    run_jobs()
    proposed = proposed_slots(state(project).proposals)
    confirmed, corrected, emptied, *rest = proposed
    for key, value in ((confirmed, proposed[confirmed]), (corrected, READER), (emptied, ())):
        set_slot(project, admin, "demo-01", *key, value, Shown(proposed[key], 0.9, "starter"))

    (written,) = read_knp(exported(project, tmp_path, Form.WITH_PROPOSALS))
    assert written.slots == {corrected: READER, **{key: proposed[key] for key in (confirmed, *rest)}}
    origins = [provenance(tmp_path)[*written.address(phrase), case] for phrase, case in (confirmed, corrected, rest[0])]
    assert [(o["status"], o.get("by"), o["model"]) for o in origins] == [
        ("confirmed", "admin", "starter"),
        ("corrected", "admin", "starter"),
        ("proposed", None, "starter"),
    ]

    copy = reimported(tmp_path)
    assert state(copy).labels == state(project).labels
    assert list(proposed_slots(state(copy).proposals)) == rest
    export_corpus(copy, Form.WITH_PROPOSALS, tmp_path / "again")
    assert provenance(tmp_path / "again") == provenance(tmp_path)

    (tmp_path / SIDECAR).unlink()
    assert state(reimported(tmp_path / "corpus.knp")).labels.slots == {}


def test_a_sidecar_does_not_speak_for_a_file_that_was_edited_since(project, admin, tmp_path):
    import_text(project, demo(1), rels=Rels.IGNORE)
    run_jobs()
    set_slot(project, admin, "demo-01", 2, "ガ", READER)
    (tmp_path / "corpus.knp").write_text(exported(project, tmp_path, Form.WITH_PROPOSALS).replace("読者", "著者"))
    copy = reimported(tmp_path)
    assert state(copy).labels.slots == {}
    assert copy.imports.get().report["changed_since_sidecar"] == 1


def test_with_proposals_is_refused_while_a_document_has_none(project, tmp_path):
    import_text(project, demo(2), rels=Rels.IGNORE)
    with pytest.raises(InputError, match="2 documents have no proposals"):
        export_corpus(project, Form.WITH_PROPOSALS, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_an_argument_of_knp_that_was_corrected_is_gone_for_other_readers_too(project, admin, tmp_path):
    import_text(project, sentence(tags="<用言:動><格解析結果:見る/みる:動1:ガ/C/猫/0/0/d-1>"))
    set_slot(project, admin, "d", 2, "ガ", READER)
    verb = rhoknp.Document.from_knp(exported(project, tmp_path, Form.PARTIAL)).base_phrases[2]
    assert ([str(argument) for argument in verb.pas.get_arguments("ガ")], verb.features) == (["読者"], {"用言": "動"})


def test_two_files_of_one_name_stay_two(project, tmp_path):
    for name in "de":
        import_text(project, sentence(f"{name}-1", rel("ガ", "著者")))
    export_corpus(project, Form.COMPLETE, tmp_path)
    assert sorted(path.name for path in tmp_path.glob("*.knp")) == ["corpus-2.knp", "corpus.knp"]


def test_an_export_replaces_an_earlier_one_and_nothing_else(project, admin, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/corpus.knp").write_text(sentence())
    import_paths(project, tmp_path / "in")
    with pytest.raises(InputError, match="would be overwritten"):
        export_corpus(project, Form.PARTIAL, tmp_path / "in")
    assert [(path.name, path.read_text()) for path in (tmp_path / "in").iterdir()] == [("corpus.knp", sentence())]

    out = tmp_path / "out"
    assert exported(project, out, Form.PARTIAL)
    assert exported(project, out, Form.COMPLETE) == ""
    (out / "corpus.knp").write_text(exported(project, out, Form.PARTIAL).replace("+ -1D", f"+ -1D {CAT}"))
    with pytest.raises(InputError, match="has been changed since"):
        export_corpus(project, Form.PARTIAL, out)


edits = st.lists(
    st.tuples(st.booleans(), st.integers(0, 5), relations | st.just(MEMO), st.none() | targets(6)), max_size=8
)


@settings(max_examples=40)
@given(edits, st.sampled_from(list(Rels)), st.sampled_from([None, Layer.CORE, ALL_LAYERS]), st.sampled_from(list(Form)))
def test_any_run_of_edits_exported_and_imported_again_gives_the_same_slots(admin, annotator, edits, rels, layers, form):
    project = create_project(admin, annotator)
    project.layer_flags = (layers or Layer.CORE).value
    project.save()
    first = sentence(tags=f'<文末>{CAT}{rel("=≒", "著者")}{rel("ヲ", "犬", "gone-1", 4)}<memo text="CO"/>')
    import_text(project, first + sentence("d-2", CAT + rel("ガ", "著者", mode="?")), rels=rels)
    if form is Form.WITH_PROPOSALS:
        run_jobs()
    for by_admin, phrase, relation, value in edits:
        set_slot(project, admin if by_admin else annotator, "d", phrase, relation, value)
    if layers or form is Form.COMPLETE:
        finish(project, admin, "d")

    with tempfile.TemporaryDirectory() as out:
        export_corpus(project, form, Path(out))
        before, after = state(project, "d"), state(reimported(Path(out)), "d")
    assert after.labels == before.labels
    assert after.memos == {phrase: memo for phrase, memo in before.memos.items() if memo}
    assert after.parsed.phrases == before.parsed.phrases


def test_fails_when_proposals_are_deleted_during_an_export_with_proposals(project, tmp_path):
    import_text(project, demo(2), rels=Rels.IGNORE)
    run_jobs()

    def delete_proposals(*_):
        ProposalSet.objects.all().delete()
        project.documents.update(proposed_flags=0)

    with pytest.raises(InputError, match="2 documents have no proposals yet"):
        export_corpus(project, Form.WITH_PROPOSALS, tmp_path, delete_proposals)
    assert not list(tmp_path.rglob("*.knp"))
