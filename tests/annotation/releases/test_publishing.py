import hashlib
import io
import json
import zipfile

import pytest
import rhoknp
from django.core.files.storage import default_storage
from rhoknp.utils.reader import chunk_by_document

from annotation.corpus.managing import Action
from annotation.models import Document
from annotation.releases.contents import path_of
from annotation.releases.publishing import request_release
from annotation.syntax.editing import edit_syntax
from pas_core.errors import InputError
from pas_core.knp.headers import with_metadata
from pas_core.knp.marks import Rels
from pas_core.knp.reader import read_knp
from pas_core.slots import Target
from tests.editing import KNP, boundary
from tests.support import demo, document, import_text, run_jobs, set_slot
from tests.team import annotate, change, exophor, finish, member

pytestmark = pytest.mark.slow


@pytest.fixture
def release(project, admin):
    def release(name, **options):
        """The files in it, without their one folder."""
        request_release(project, admin, name, **options)
        run_jobs()
        with default_storage.open(project.releases.get(name=name).file) as file, zipfile.ZipFile(file) as archive:
            return {path.removeprefix(f"test-{name}/"): archive.read(path).decode() for path in archive.namelist()}

    return release


def ids(files, split):
    return files.get(f"id/split_for_pas/{split}.id", "").split()


def test_rhoknp_reads_it_as_kwja_does_and_finds_the_arguments(project, annotator, release):
    import_text(project, demo(3))
    import_text(project, demo(5).removeprefix(demo(3)), "open.knp", rels=Rels.IGNORE)
    Document.objects.filter(name__in=["demo-02", "demo-03"]).update(is_evaluation=True)
    annotate(project, annotator, {(3, "ヲ"): (Target(2, "位置"),), (3, "ガ"): exophor("著者")}, "demo-04")
    files = release("v1")

    texts = [
        text for path, knp in files.items() if path.startswith("knp/") for text in chunk_by_document(io.StringIO(knp))
    ]
    documents = {document.doc_id: document for document in map(rhoknp.Document.from_knp, texts)}
    assert [path for path in files if path.startswith("knp/")] == [f"knp/demo/{name}.knp" for name in documents]
    assert ids(files, "train") == ["demo-01", "demo-04"]
    assert sorted([ids(files, "dev"), ids(files, "test")]) == [["demo-02"], ["demo-03"]]
    pas = documents["demo-04"].base_phrases[3].pas
    assert {case: list(map(str, pas.get_arguments(case))) for case in pas.cases} == {"ガ": ["著者"], "ヲ": ["位置を"]}
    assert files["knp/demo/demo-01.knp"] == demo(1)

    (everything, *_), records = json.loads(files["statistics.json"])["sizes"], files["corpus.jsonl"].splitlines()
    phrases = [phrase for document in documents.values() for phrase in document.base_phrases]
    assert (everything["base_phrases"], everything["rels"]) == (len(phrases), sum(len(p.rel_tags) for p in phrases))
    for record, original in zip(map(json.loads, records), documents.values(), strict=True):
        assert [phrase["text"] for phrase in record["phrases"]] == [phrase.text for phrase in original.base_phrases]
        slots = {(s["phrase"], s["relation"]): tuple(Target(**t) for t in s["targets"]) for s in record["slots"]}
        assert slots == read_knp(files[f"knp/demo/{record['id']}.knp"])[0].slots


def test_it_stays_as_it_was_and_the_next_says_what_changed(project, admin, release):
    import_text(project, demo(3))
    release("v1")
    set_slot(project, admin, "demo-01", 2, "ガ", exophor("読者"))
    change(project, Action.EXCLUDE, "demo-02")
    import_text(project, demo(4))
    changes = json.loads(release("v2")["changes.json"])
    assert [changes[key] for key in ("since", "added", "removed", "changed")] == [
        "v1",
        ["demo-04"],
        ["demo-02"],
        ["demo-01"],
    ]
    (slot,) = changes["slots"]
    assert (slot["phrase"], slot["relation"], slot["before"][0]["text"], slot["after"][0]["text"]) == (
        2,
        "ガ",
        "友達",
        "読者",
    )
    first = project.releases.get(name="v1")
    with default_storage.open(first.file) as file:
        assert hashlib.sha256(file.read()).hexdigest() == first.sha256
    with pytest.raises(InputError, match="never changes"):
        release("V1")


def test_an_edit_of_the_syntax_changes_the_document_but_none_of_its_slots(project, admin, release):
    import_text(project, KNP)
    release("v1")
    edit_syntax(document(project, "toss"), admin, boundary(2, "phrase"), 0, "key")
    release("v2")
    changes = project.releases.get(name="v2").changes
    assert (changes["changed"], changes["slots"]) == (1, 0)


def test_dev_and_test_stay_fixed_and_grow_only_when_asked(project, admin, release):
    import_text(project, demo(7), rels=Rels.IGNORE)
    evaluation = [f"demo-0{number}" for number in range(1, 7)]
    Document.objects.filter(name__in=evaluation).update(is_evaluation=True)
    import_text(project, demo(1).replace("demo-", "copy-"), "copy.knp")
    for name in (*evaluation[:2], "demo-07"):
        finish(project, admin, name)
    first = release("v1")
    for name in evaluation[2:]:
        finish(project, admin, name)
    second, third = release("v2"), release("v3", extend_splits=True)
    for split in ("dev", "test"):
        assert ids(first, split) == ids(second, split)
        assert set(ids(first, split)) < set(ids(third, split))
        assert len(ids(third, split)) == 3
    assert ids(second, "heldout") == ["copy-01", *evaluation[2:]]
    assert [ids(each, "train") for each in (first, second, third)] == [["demo-07"]] * 3


def test_it_gives_the_agreement_and_names_nobody(project, release):
    import_text(project, demo(1), rels=Rels.IGNORE)
    change(project, Action.DOUBLE, "demo-01")
    for name in ("person-1", "person-2"):
        annotate(project, member(project, name), {(2, "ガ"): exophor("著者")})
    files = release("v1")
    assert json.loads(files["statistics.json"])["agreement"][0]["f1"] == 100
    assert "| shown | ガ | 1 | 2 | 100.0 |" in files["README.md"]
    assert not any("person-" in text for text in files.values())


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("w201106-0000060050", "knp/w201106-00000/w201106-0000060050.knp"),
        ("wiki00010002", "knp/wiki0001/wiki00010002.knp"),
        ("news-12345", "knp/news-12/news-12345.knp"),
        ("7", "knp/documents/7.knp"),
        ("../../x", "knp/--..-x/--..-x.knp"),
    ],
)
def test_a_documents_place_follows_kwdlc_and_stays_inside(name, path):
    assert str(path_of(name)) == path


@pytest.mark.parametrize("name", ["", "../v1", "v 1", "v1\n", "v" * 61])
def test_a_name_that_no_folder_should_have_is_refused(project, release, name):
    with pytest.raises(InputError, match="name is 1 to 60"):
        release(name)


def test_a_row_with_a_huge_number_or_half_an_emoji_does_not_stop_a_release(project, release):
    header, rest = demo(1).split("\n", 1)
    import_text(project, with_metadata(header, {"id": 2**70, "title": "猫\ud83d"}) + "\n" + rest)
    assert json.loads(release("v1")["corpus.jsonl"])["metadata"] == {"id": 2**70, "title": "猫?"}
