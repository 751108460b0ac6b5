import pytest

from annotation.corpus import importing
from annotation.corpus.undoing import undo_import
from annotation.models import Document, Import, Job, Judgement
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.slots import Target
from tests.knp_samples import CAT, sentence
from tests.support import demo, document, import_text, set_slot, state

pytestmark = pytest.mark.slow


def many(count, prefix="n"):
    return "".join(sentence(f"{prefix}{number}-1") for number in range(count))


def test_the_report_says_what_was_read_and_decided(project):
    report = import_text(project, sentence(tags=CAT) + sentence("d-2") + sentence("e-1"))
    assert [report[key] for key in ("documents", "sentences", "base_phrases", "rels", "added")] == [2, 3, 9, 1, 2]
    assert [(row["rels"], row["documents"]) for row in report["decided"]] == [("gold", 1), ("partial", 1)]


def test_gold_is_read_from_the_text_and_not_copied_into_rows(project):
    import_text(project, sentence(tags=CAT))
    assert state(project, "d").labels.get(2, "ガ") == (Target(0, "猫"),)
    assert not Judgement.objects.exists()


def test_proposals_in_a_file_are_shown_at_once_and_are_no_labels(project):
    import_text(project, sentence(tags=CAT, header="kwja:2.4.0"))
    assert state(project, "d").proposals[2, "ガ"].targets == (Target(0, "猫"),)
    assert state(project, "d").labels.get(2, "ガ") is None


def test_importing_twice_adds_nothing_and_says_what_the_documents_stay(project):
    import_text(project, demo(3))
    report = import_text(project, demo(3).replace("\n", "\r\n"), rels=Rels.IGNORE)
    assert (report["added"], report["already_there"], report["already_there_as"]) == (0, 3, {"gold": 3})
    assert (Document.objects.count(), Import.objects.count()) == (3, 1)


def test_a_fault_after_many_sound_documents_imports_nothing(project):
    with pytest.raises(InputError, match="ends before EOS"):
        import_text(project, many(450) + "# S-ID:last-1\n")
    assert not Document.objects.exists()
    assert not Import.objects.exists()
    assert "ends before EOS" in project.jobs.get(state=Job.State.FAILED).error


def test_nobody_sees_an_import_until_it_is_whole(project, monkeypatch):
    seen = []
    monkeypatch.setattr(
        importing,
        "draw_from_import",
        lambda *_: seen.extend([Document.objects.count(), Document.objects.of(project).count()]) or 0,
    )
    import_text(project, many(3))
    assert (seen, Document.objects.of(project).count()) == ([3, 0], 3)


def test_what_a_killed_import_left_is_cleared_by_the_next(project):
    import_text(project, many(3))
    Import.objects.update(published=False)
    assert import_text(project, many(3))["added"] == 3
    assert (Document.objects.count(), Import.objects.count()) == (3, 1)


def test_the_same_id_with_other_contents_is_reported_and_never_overwritten(project):
    import_text(project, sentence(tags=CAT))
    with pytest.raises(InputError, match=r"other contents under these document ids: d\."):
        import_text(project, sentence("e-1") + sentence())
    assert Document.objects.count() == 1
    report = import_text(project, sentence("e-1") + sentence(), skip_conflicts=True)
    assert (report["added"], report["conflicts"]) == (1, ["d"])
    assert document(project, "d").text.knp == sentence(tags=CAT)


def test_undo_removes_the_documents_but_for_those_with_work(project, admin):
    import_text(project, demo(3))
    set_slot(project, admin, "demo-02", 0, "ガ", ())
    assert undo_import(project.imports.get()) == (2, 1)
    assert [d.name for d in Document.objects.all()] == ["demo-02"]
    assert import_text(project, demo(3))["added"] == 2


def test_one_document_in_twenty_is_drawn_for_evaluation_however_they_come(project):
    assert [import_text(project, many(count, f"n{count}x"))["evaluation"] for count in (15, 10, 60)] == [0, 1, 3]
    assert Document.objects.filter(is_evaluation=True).count() == 4
