import io
import tarfile
import zipfile
from pathlib import PurePosixPath

import pytest

from pas_core import limits
from pas_core.corpus.names import Names
from pas_core.corpus.sidecar import SIDECAR
from pas_core.corpus.sources import open_corpus
from pas_core.errors import InputError
from tests.knp_samples import sentence

FILES = {"b/two.KNP": sentence("two-1"), "a/one.knp": sentence("one-1"), "README.md": "x", "a/._one.knp": "\0"}


def read(*paths, **options):
    with open_corpus(paths, **options) as corpus:
        return [(str(file.name), document.name) for file, document in corpus]


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
    elif path.suffix == ".gz":
        with tarfile.open(path, "w:gz") as archive:
            for name, text in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
    else:
        for name, text in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
    return path


@pytest.mark.parametrize("name", ["folder", "c.zip", "c.tar.gz"])
def test_folders_and_archives_give_their_knp_files_in_order(tmp_path, name):
    assert read(pack(tmp_path / name, FILES)) == [("a/one.knp", "one"), ("b/two.KNP", "two")]


def test_a_file_named_twice_is_read_once_and_ids_select_documents(tmp_path):
    pack(tmp_path, FILES)
    assert read(tmp_path, tmp_path / "a/one.knp", ids={"one"}) == [("a/one.knp", "one")]


@pytest.mark.parametrize("encoding", ["euc-jp", "cp932", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    (tmp_path / "x.knp").write_text(sentence(), encoding=encoding)
    with pytest.raises(InputError, match=r"x\.knp: line [14]: the file is not UTF-8.*--encoding"):
        read(tmp_path)
    assert read(tmp_path, encoding=encoding) == [("x.knp", "d")]


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
@pytest.mark.parametrize("name", ["../x.knp", "/x.knp", "a\\..\\..\\x.knp"])
def test_a_member_outside_the_archive_is_refused(tmp_path, name, suffix):
    with pytest.raises(InputError, match="outside"):
        read(pack(tmp_path / f"c{suffix}", {name: sentence()}))


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    (tmp_path / "private.knp").write_text(sentence())
    with tarfile.open(tmp_path / "c.tar", "w") as archive:
        link = tarfile.TarInfo("x.knp")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private.knp")
        archive.addfile(link)
    with pytest.raises(InputError, match="is a link"):
        read(tmp_path / "c.tar")


@pytest.mark.parametrize(("limit", "cause"), [("ARCHIVE_BYTES", "unpacks to"), ("ARCHIVE_MEMBERS", "members")])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=cause):
        read(pack(tmp_path / "c.zip", FILES))


@pytest.mark.parametrize("name", ["c.zip", "c.tar.gz"])
def test_an_archive_that_was_cut_short_is_refused(tmp_path, name):
    path = pack(tmp_path / name, FILES)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"x.txt": ""}, "no .knp files"), ({"x.knp": ""}, "no KNP documents"), ({**FILES, SIDECAR: "[]"}, "line 1")],
)
def test_a_folder_with_nothing_to_read_says_why(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read(pack(tmp_path, files))


def test_output_names_never_collide_or_hold_what_a_file_system_refuses():
    names = Names(["a/x.knp"])
    wishes = ["a/X.txt", "a/x.knp", "a/x-2.knp", 'c:/"y".knp']
    assert [names.claim(PurePosixPath(w)) for w in wishes] == ["a/X-2.knp", "a/x-3.knp", "a/x-2-2.knp", "c_/_y_.knp"]
