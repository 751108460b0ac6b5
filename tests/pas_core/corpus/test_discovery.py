"""No input file is lost: names are decoded, and whatever is skipped is listed."""

import io
import json
import os
import tarfile
import zipfile

import pytest

from pas_core.corpus.sidecar import SIDECAR
from pas_core.corpus.skipped import MAX_NAMES_PER_REASON
from pas_core.corpus.sources import open_corpus
from pas_core.errors import InputError
from tests.knp_samples import sentence
from tests.pas_core.corpus.test_sources import pack

# In cp932 the second byte of 表, 予 and ソ is 0x5C, the backslash.
NAMES = ["ソース/議事録.knp", "予定表.knp", "発表.knp", "資料.knp"]


class UnflaggedZipInfo(zipfile.ZipInfo):
    """Stores `comment` as the name's bytes without the UTF-8 flag, as Windows Explorer and macOS do."""

    def _encodeFilenameFlags(self):
        return self.comment, self.flag_bits


def pack_raw_names(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for index, (name, text) in enumerate(files.items()):
                entry = UnflaggedZipInfo(str(index))
                entry.comment = name
                archive.writestr(entry, text)
    elif path.suffix == ".tar":
        with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(os.fsdecode(name))
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
    else:
        pack(path, {os.fsdecode(name): text for name, text in files.items()})
    return path


def read_corpus(*paths):
    """Return the names of the files that gave documents, and the skipped names by reason."""
    with open_corpus(paths) as corpus:
        names = [str(file.name) for file, _ in corpus]
        return names, {group["reason"]: group["names"] for group in corpus.skipped.get_groups()}


@pytest.mark.parametrize("container", ["c.zip", "c.tar", "directory"])
@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_names_that_declare_no_encoding_are_decoded(tmp_path, container, encoding):
    files = {name.encode(encoding): sentence(f"d{index}-1") for index, name in enumerate(NAMES)}
    assert read_corpus(pack_raw_names(tmp_path / container, files)) == (NAMES, {})


def test_a_backslash_still_separates_the_parts_of_a_cp932_name(tmp_path):
    files = {"表\\".encode("cp932"): "", "表\\予定表.knp".encode("cp932"): sentence()}
    assert read_corpus(pack_raw_names(tmp_path / "c.zip", files)) == (["表/予定表.knp"], {})


def test_a_name_in_neither_encoding_is_still_read(tmp_path):
    assert read_corpus(pack_raw_names(tmp_path / "c.zip", {b"caf\x82.knp": sentence()}))[0] == ["café.knp"]


@pytest.mark.parametrize("container", ["c.zip", "c.tar.gz", "directory"])
def test_every_file_that_is_not_read_is_listed_with_its_reason(tmp_path, container):
    others = [
        "b.docx",
        "sub/c.knp.bak",
        "README",
        "more.zip",
        ".git/objects/1",
        ".git/HEAD",
        "sub/._a.knp",
        "empty.knp",
    ]
    assert read_corpus(pack(tmp_path / container, {"a.knp": sentence(), **dict.fromkeys(others, "")})) == (
        ["a.knp"],
        {
            "file_type": ["README", "b.docx", "sub/c.knp.bak"],
            "nested_archive": ["more.zip"],
            "no_documents": ["empty.knp"],
            "hidden": [".git", "sub/._a.knp"],
        },
    )


def test_a_symlinked_directory_is_listed(tmp_path):
    pack(tmp_path, {"in/a.knp": sentence(), "elsewhere/b.knp": sentence("e-1")})
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    with tarfile.open(tmp_path / "c.tar", "w") as archive:
        archive.add(tmp_path / "in", ".")
    assert read_corpus(tmp_path / "in") == read_corpus(tmp_path / "c.tar") == (["a.knp"], {"link": ["linked"]})


def test_the_error_for_a_directory_with_nothing_to_read_names_its_files(tmp_path):
    with pytest.raises(InputError, match=r"holds no \.knp files\. Skipped: a\.docx, b\.pdf"):
        read_corpus(pack(tmp_path, {"a.docx": "", "b.pdf": ""}))


def test_the_count_is_exact_when_the_list_of_names_is_truncated(tmp_path):
    files = {"a.knp": sentence(), **{f"{index}.png": "" for index in range(MAX_NAMES_PER_REASON + 5)}}
    with open_corpus([pack(tmp_path / "c.zip", files)]) as corpus:
        (group,) = corpus.skipped.get_groups()
    assert (group["count"], len(group["names"])) == (MAX_NAMES_PER_REASON + 5, MAX_NAMES_PER_REASON)


def test_a_sidecar_alone_is_no_corpus(tmp_path):
    with pytest.raises(InputError, match="no KNP documents"):
        read_corpus(pack(tmp_path, {SIDECAR: ""}) / SIDECAR)


@pytest.mark.parametrize(
    "fields", [{"complete": ["Core"]}, {"format": "1"}, {"unfit": "\0"}, {"unfit": True}, {"split": "Test"}]
)
def test_a_sidecar_with_an_invalid_value_is_rejected(tmp_path, fields):
    record = dict.fromkeys(("project", "document", "file", "sha256"), "x")
    record |= {"format": 1, "rels": "partial", "complete": ["core"], "slots": []}
    read_corpus(pack(tmp_path, {"a.knp": sentence(), SIDECAR: json.dumps(record)}))
    with pytest.raises(InputError, match="line 1: this is not a provenance record"):
        read_corpus(pack(tmp_path, {SIDECAR: json.dumps(record | fields)}))
