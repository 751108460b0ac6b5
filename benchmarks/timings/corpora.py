"""Corpora of any size, made from real documents under new ids."""

import random
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from pas_core.corpus.sources import open_corpus

MARKER = "鼈甲蝶"  # stands in one document of each corpus
REPEAT_EVERY = 20  # one document in so many has the text of the one before
_FIRST_WORD = re.compile(r"(\n\+ .*\n)")


class Corpus(NamedTuple):
    gold: Path  # a fifth of the documents, which come first by name
    open: Path  # the others, to be annotated
    upload: Path  # a zip of a further tenth


def real_documents(folders: Sequence[Path]) -> list[tuple[str, str]]:
    """Ids and texts, shuffled so that a small corpus has the same mixture as a large one."""
    with open_corpus(folders) as corpus:
        documents = [(document.name, document.knp) for _, document in corpus]
    random.Random(0).shuffle(documents)
    return documents


def name_of(number: int) -> str:
    return f"w{number // 1000:06}-{number:010}"


def write_corpus(documents: Sequence[tuple[str, str]], size: int, folder: Path) -> Corpus:
    corpus, copies = Corpus(folder / "gold", folder / "open", folder / "upload.zip"), _copies(documents, size // 2)
    for part, count in ((corpus.gold, size // 5), (corpus.open, size - size // 5)):
        for name, knp in islice(copies, count):
            (part / name[:7]).mkdir(parents=True, exist_ok=True)
            (part / name[:7] / f"{name}.knp").write_text(knp, encoding="utf-8")
    with zipfile.ZipFile(corpus.upload, "w") as archive:
        for name, knp in islice(copies, size // 10):
            archive.writestr(f"{name}.knp", knp)
    return corpus


def write_long(documents: Sequence[tuple[str, str]], sentences: int, folder: Path, count: int = 5) -> Path:
    """A few documents of about so many sentences, each a run of real ones with their relations."""
    folder.mkdir(parents=True)
    rest = cycle(documents)
    for name in map(name_of, range(count)):
        texts, written = [], 0
        while written < sentences:
            old, knp = next(rest)
            sids = re.findall(r"(?m)^# S-ID:(\S+)", knp)
            new = {sid: f"{name}-{number:04}" for number, sid in enumerate(sids, written + 1)}
            texts.append(re.sub(rf"{old}[-\d]+", lambda found: new.get(found[0], ""), knp))  # noqa: B023
            written += len(sids)
        (folder / f"{name}.knp").write_text(_FIRST_WORD.sub(r"\g<1>0", "".join(texts), count=1), encoding="utf-8")
    return folder


def _copies(documents: Sequence[tuple[str, str]], marked: int) -> Iterator[tuple[str, str]]:
    """Each begins with its number, or the cache of encodings and the check for repeats would know it again."""
    number = 0
    while True:
        source = number - (number % REPEAT_EVERY == REPEAT_EVERY - 1)
        old, knp = documents[source % len(documents)]
        prefix = MARKER if number == marked else source
        yield name_of(number), _FIRST_WORD.sub(rf"\g<1>{prefix}", knp.replace(old, name_of(number)), count=1)
        number += 1
