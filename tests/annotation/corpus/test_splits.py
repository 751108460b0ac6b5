"""Membership of dev and test follows the text, and no held-out text is trained on."""

import zipfile

import pytest
from django.core.files.storage import default_storage

from annotation.corpus.exporting import export_corpus
from annotation.corpus.rendering import Form
from annotation.corpus.undoing import undo_import
from annotation.learning.retraining import training_documents
from annotation.learning.schedule import request_retrain
from annotation.models import Document, Project
from annotation.models.splits import UNKNOWN_TEXT_KEY, TrainedText
from annotation.releases.publishing import request_release
from annotation.review.drawing import draw_more_evaluation
from pas_core.errors import InputError
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from tests.support import demo, import_paths, import_text, run_jobs
from webapp.reports import import_lines

pytestmark = pytest.mark.slow

DEMO = {document.name: document.knp for document in read_knp(demo())}
NAMES = list(DEMO)


def join_documents(names, prefix="demo"):
    return "".join(DEMO[name] for name in names).replace("demo-", f"{prefix}-")


def write_checkout(directory, names, id_directory="id/split_for_pas", **splits):
    (directory / "knp").mkdir(parents=True, exist_ok=True)
    (directory / "knp/demo.knp").write_text(join_documents(names))
    (directory / id_directory).mkdir(parents=True, exist_ok=True)
    for split, ids in splits.items():
        (directory / id_directory / f"{split}.id").write_text("".join(f"{name}\n" for name in ids))
    return directory


def get_training_names(project):
    return sorted(Document.objects.filter(pk__in=training_documents(project)).values_list("name", flat=True))


def get_evaluation_names(project):
    return sorted(project.documents.filter(is_evaluation=True).values_list("name", flat=True))


def make_release(project, admin, name="v1"):
    """Return the sorted document names of each non-empty split."""
    request_release(project, admin, name)
    run_jobs()
    splits = {}
    for entry in project.releases.get(name=name).entries.order_by("name"):
        splits.setdefault(entry.split, []).append(entry.name)
    return splits


def retrain(project):
    request_retrain(project)
    run_jobs()
    assert project.versions.filter(number=1).exists()


@pytest.mark.parametrize("prefix", ["demo", "renamed"])
def test_released_test_texts_stay_out_of_training_after_an_undo_and_a_second_import(project, admin, prefix):
    import_text(project, demo(5))
    Document.objects.filter(name__in=NAMES[:2]).update(is_evaluation=True)
    first = make_release(project, admin)
    undo_import(project.imports.get())
    report = import_text(project, join_documents(reversed(NAMES[:5]), prefix))

    expected = {split: [name.replace("demo", prefix) for name in names] for split, names in first.items()}
    assert get_training_names(project) == expected["train"]
    assert (report["reserved"], get_evaluation_names(project)) == (2, sorted(expected["dev"] + expected["test"]))
    assert make_release(project, admin, "v2") == expected
    assert project.releases.get(name="v2").changes["lost_from_dev_and_test"] == 0


def test_another_text_under_a_test_documents_id_is_not_in_test(project, admin):
    import_text(project, demo(2))
    Document.objects.filter(name="demo-01").update(is_evaluation=True)
    assert make_release(project, admin)["test"] == ["demo-01"]
    undo_import(project.imports.get())
    import_text(project, DEMO["demo-03"].replace("demo-03", "demo-01"))
    assert make_release(project, admin, "v2") == {"train": ["demo-01"]}


def test_a_second_import_in_another_order_keeps_the_first_draw(project):
    import_text(project, demo())
    drawn = get_evaluation_names(project)
    undo_import(project.imports.get())
    import_text(project, join_documents(reversed(NAMES)))
    assert get_evaluation_names(project) == drawn != []


def test_a_copy_of_an_evaluation_text_is_not_trained_on(project):
    import_text(project, demo())
    (drawn,) = get_evaluation_names(project)
    import_text(project, join_documents([drawn], "copy"), "copy.knp")
    retrain(project)
    trained_ids = project.versions.get(number=1).trained_on["documents"]
    untrained = project.documents.exclude(pk__in=trained_ids).values_list("name", flat=True)
    assert set(untrained) == {drawn, drawn.replace("demo", "copy")}


def test_a_text_that_a_model_was_trained_on_is_never_drawn(project):
    import_text(project, demo(19))
    retrain(project)
    old_id, text_key = project.documents.values_list("pk", "text_key").first()
    undo_import(project.imports.get())
    import_text(project, join_documents(NAMES[:19]) + join_documents(NAMES[:19], "copy"))
    assert get_evaluation_names(project) == []
    assert TrainedText.objects.get_document_ids(project, [text_key]) == {old_id}

    undo_import(project.imports.get(undone_at=None))
    import_text(project, demo(19), rels=Rels.IGNORE)
    with pytest.raises(InputError, match="No document is left"):
        draw_more_evaluation(project, 5)


def test_a_releases_own_zip_keeps_its_split_in_another_project(project, admin, tmp_path):
    import_text(project, demo(6) + join_documents(NAMES[:1], "copy"))
    Document.objects.filter(name__in=NAMES[:2]).update(is_evaluation=True)
    expected = make_release(project, admin)
    assert expected["heldout"] == ["copy-01"]
    with default_storage.open(project.releases.get().file) as file:
        (tmp_path / "release.zip").write_bytes(file.read())

    other = Project.objects.create(name="Other")
    import_paths(other, tmp_path / "release.zip")
    assert get_training_names(other) == expected["train"] == NAMES[2:6]
    assert get_evaluation_names(other) == NAMES[:2]
    assert make_release(other, admin) == expected


@pytest.mark.parametrize("id_directory", ["id", "id/split_for_pas"])
def test_a_checkouts_id_lists_replace_the_random_draw(project, admin, tmp_path, id_directory):
    names = NAMES + [name.replace("demo", "more") for name in NAMES[3:]]
    splits = {"train": names[3:], "dev": NAMES[:2], "test": NAMES[2:3]}
    write_checkout(tmp_path, NAMES, id_directory, **splits)
    (tmp_path / "knp/more.knp").write_text(join_documents(NAMES[3:], "more"))
    report = import_paths(project, tmp_path)
    assert "The corpus's own split is kept (train 34, dev 2, test 1)" in " ".join(import_lines(report))
    assert (get_training_names(project), get_evaluation_names(project)) == (splits["train"], NAMES[:3])
    assert make_release(project, admin) == splits


def test_the_lists_for_predicate_argument_structure_supersede_the_general_ones(project, tmp_path):
    write_checkout(tmp_path, NAMES[:3], "id", test=NAMES[:1])
    write_checkout(tmp_path, NAMES[:3], test=NAMES[1:2])
    report = import_paths(project, tmp_path)
    assert get_training_names(project) == ["demo-01", "demo-03"]
    assert [group["names"] for group in report["skipped_files"]] == [["id/test.id"]]


def test_a_text_that_is_listed_in_two_splits_is_only_in_the_stricter_one(project, admin, tmp_path):
    write_checkout(tmp_path, NAMES[:2], train=["demo-02", "a-01"], dev=["b-01"], test=["demo-01"])
    (tmp_path / "knp/copies.knp").write_text(join_documents(NAMES[:1], "a") + join_documents(NAMES[:1], "b"))
    assert import_paths(project, tmp_path)["split_conflicts"] == 2
    assert make_release(project, admin) == {"train": ["demo-02"], "test": ["demo-01"], "heldout": ["a-01", "b-01"]}


def test_id_lists_apply_to_documents_that_were_imported_without_them(project, admin, tmp_path):
    write_checkout(tmp_path, NAMES[:4], test=NAMES[:1], dev=NAMES[3:4])
    import_text(project, demo(3))
    retrain(project)
    import_paths(project, tmp_path / "knp")
    report = import_paths(project, tmp_path)
    assert (report["added"], report["split_already_trained"]) == (0, 1)
    assert (get_training_names(project), get_evaluation_names(project)) == (NAMES[1:3], ["demo-04"])
    assert make_release(project, admin) == {"train": NAMES[1:3], "test": ["demo-01"], "dev": ["demo-04"]}


def test_ignore_splits_drops_an_undone_split_unless_it_was_released(project, admin, tmp_path):
    with zipfile.ZipFile(tmp_path / "first.zip", "w") as archive:
        archive.writestr("demo.knp", demo(1))
        archive.writestr("test.id", "\ufeffdemo-01\r\n")
    import_paths(project, tmp_path / "first.zip")
    make_release(project, admin)
    checkout = write_checkout(tmp_path / "checkout", NAMES[:3], test=NAMES[:2])
    import_paths(project, checkout)
    for batch in project.imports.all():
        undo_import(batch)
    import_paths(project, checkout, ignore_splits=True)
    assert get_training_names(project) == NAMES[1:3]


def test_a_reservation_whose_text_an_upgrade_could_not_find_applies_by_name(project):
    project.reserved_texts.create(text_key=UNKNOWN_TEXT_KEY, document_name="demo-01", split="test")
    import_text(project, demo(2) + join_documents(NAMES[:1], "copy"))
    assert (get_training_names(project), get_evaluation_names(project)) == (["demo-02"], ["demo-01"])


def test_an_export_carries_dev_and_test_to_another_project(project, admin, tmp_path):
    import_text(project, demo(4) + join_documents(NAMES[:1], "copy"))
    Document.objects.filter(name__in=NAMES[:2]).update(is_evaluation=True)
    expected = make_release(project, admin)
    export_corpus(project, Form.COMPLETE, tmp_path)
    other = Project.objects.create(name="Other")
    import_paths(other, tmp_path)
    assert get_training_names(other) == NAMES[2:4]
    assert make_release(other, admin) == expected


def test_listed_test_ids_that_match_no_document_are_reported(project, tmp_path):
    report = import_paths(project, write_checkout(tmp_path, NAMES[:2], train=["demo-09"], test=["demo-01.knp"]))
    assert "1 ids in the dev, test and heldout lists match no document of this import." in import_lines(report)
