"""Input past each limit, at its real size, in a process that has little memory and processor time."""

import gzip
import struct
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from pas_core import limits
from pas_core.corpus.sources import open_corpus
from pas_core.errors import InputError
from tests.knp_samples import noun, sentence
from tests.text_samples import JUMANPP

pytestmark = pytest.mark.slow

CAPPED = """
import resource, sys
from pathlib import Path
from pas_core.corpus.sources import TextOptions, open_corpus
from pas_core.errors import InputError
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[2]),) * 2)
resource.setrlimit(resource.RLIMIT_FSIZE, (2**20,) * 2)
for path in sorted(Path(sys.argv[1]).iterdir()):
    try:
        with open_corpus([path], text=TextOptions()) as corpus:
            print(path.name, "was read:", len(list(corpus)))
    except InputError as error:
        print(error)
"""
LONG_COMMENT = f"# {'x' * 90_000}\n"


def tar_header(size, kind=tarfile.REGTYPE, name="x.knp"):
    header = tarfile.TarInfo(name)
    header.size, header.type = size, kind
    return header.tobuf(tarfile.GNU_FORMAT)


def zip_listing(entries, size=0):
    entry = struct.pack("<4s6H3L5H2L", b"PK\1\2", *[0] * 8, size, 1, *[0] * 6) + b"x"
    return entry * entries + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 0, 0, len(entry) * entries, 0, 0)


def past_the_limits():
    yield "line.knp", [b"# " + b"x" * limits.LINE_CHARACTERS], "line is longer"
    yield "id.knp", [sentence("d" * 201).encode()], "id needs 1 to 200"
    yield "sentence.knp", [b"# S-ID:d-1\n* -1D\n", f"{noun('猫')}\n".encode() * 20_000], "longer than 20,000 lines"
    yield "wide-sentence.knp", [LONG_COMMENT.encode()] * 112, "longer than 10,000,000 characters"
    yield "document.knp", (sentence(f"d-{n}").encode() for n in range(20_000)), "longer than 250,000 lines"
    wide = ((LONG_COMMENT * 100 + sentence(f"d-{n}")).encode() for n in range(12))
    yield "wide-document.knp", wide, "longer than 100,000,000 characters"
    yield "members.zip", [zip_listing(limits.ARCHIVE_MEMBERS + 1)], "more than 500,000 members"
    yield "large.zip", [zip_listing(3, 2**32 - 2)], "more than 8 GiB"
    yield "large.tar", [tar_header(limits.ARCHIVE_BYTES + 1)], "more than 8 GiB"
    yield "name.tar", [tar_header(0, name="a/" * 500 + "x.knp")], "name is longer"
    yield "sparse.tar", [tar_header(0, tarfile.GNUTYPE_SPARSE)], "sparse"
    zeros = [gzip.compress(bytes(2**24))] * 64
    for kind in (tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME):
        yield f"header-{kind.decode()}.tar.gz", [gzip.compress(tar_header(2**30, kind)), *zeros], "header is longer"


def text_past_the_limits():
    """Where a file is far past a limit, reading or escaping all of it would break a cap."""
    blank = " " * (limits.BLANK_CHARACTERS + 1)
    yield "blank.txt", [f"猫{blank}犬".encode()], "blank stretch of more than 20,000"
    yield "blank.csv", [f"text\n猫{blank}\n".encode()], "blank stretch of more than 20,000"
    yield "escaped-blank.txt", ["猫".encode(), "\u3000".encode() * 10_001], "more than 90,000 characters once escaped"

    row = "line 2: the row is longer than 10,000,000 characters"
    yield "row.csv", [b"text\n", b"x" * limits.ROW_CHARACTERS, b"\n"], row
    yield "row.jsonl", [b'\n{"text": "', b"x" * limits.ROW_CHARACTERS, b'"}'], row
    cell = b'"' + (b"x" * 999 + b"\n") * 4000 + b'"'
    yield "row-of-many-lines.csv", [b"text,b,c\n", b",".join([cell] * 3)], row
    yield "columns.csv", [b"text", b"," * 9_000_000, b"\nx\n"], "more than 16,384 columns"
    yield "nested.jsonl", [b'{"text": "x", "a": ', b"[" * 100, b"]" * 100, b"}"], "nested more than 100 deep"
    other = "more than 90,000 characters once escaped"
    yield "other-columns.jsonl", [b'{"text": "x", "a": "', b" " * 30_000, b'"}'], other
    yield "other-columns.csv", [b"text,a\nx,", b"%" * 9_000_000], other

    word = f"{JUMANPP.splitlines()[0]}\n".encode()
    yield "sentence.jumanpp", [word] * (limits.JUMANPP_CHARACTERS + 1), "longer than 2,000 characters"
    yield "homographs.jumanpp", [word, (b"@ " + word) * limits.SENTENCE_LINES], "longer than 20,000 lines"
    yield "comments.jumanpp", [word, b"EOS\n", *[LONG_COMMENT.encode()] * 112], "longer than 10,000,000 characters"
    yield "line.jumanpp", [word, b"x" * (limits.LINE_CHARACTERS + 1)], "line is longer"
    yield "id.jumanpp", [b"# S-ID:" + b"d" * 201 + b"\n", word], "id needs 1 to 200"
    sentences = (b"# S-ID:d-%d\n%sEOS\n" % (n, word * 100) for n in range(1000))
    yield "document.jumanpp", sentences, "longer than 250,000 lines"


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(("inputs", "seconds"), [(past_the_limits, 20), (text_past_the_limits, 8)])
def test_input_past_each_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, inputs, seconds):
    causes = {}
    for name, pieces, cause in inputs():
        causes[name] = cause
        with (tmp_path / name).open("wb") as file:
            file.writelines(pieces)
    command = [sys.executable, "-c", CAPPED, tmp_path, str(seconds)]
    output = subprocess.run(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True, check=True)
    for name in causes:
        (tmp_path / name).unlink()
    for (name, cause), message in zip(sorted(causes.items()), output.stdout.splitlines(), strict=True):
        assert message.startswith(f"{name}: ")
        assert cause in message


def test_a_zip_whose_expansion_cannot_be_bounded_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "c.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("x.knp", sentence())
    with pytest.raises(InputError, match="Deflate"), open_corpus([tmp_path / "c.zip"]):
        pass


def test_archives_and_their_folders_count_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 3)
    paths = [tmp_path / "a.tar", tmp_path / "b.tar"]
    for path in paths:
        path.write_bytes(tar_header(0, tarfile.DIRTYPE, "folder") + tar_header(0) + bytes(1024))
    with pytest.raises(InputError, match=r"b\.tar: .* more than 3 members"), open_corpus(paths):
        pass
