"""The official splits of KWDLC and the Wikipedia Annotated Corpus, from checkouts of their repositories."""

import argparse
from pathlib import Path

from pas_core.document import Document
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS
from pas_core.slots import Labels


def checkout(argument: str) -> Path:
    """An argparse type."""
    if not (Path(argument, "knp").is_dir() and Path(argument, "id").is_dir()):
        raise argparse.ArgumentTypeError(f"{argument} is not a corpus's checkout, with the folders knp and id")
    return Path(argument)


def split_files(corpus: Path, split: str) -> list[Path]:
    """KWDLC has several splits, of which `split_for_pas` is the one that papers on this task use."""
    lists = corpus / "id" / "split_for_pas"
    names = ((lists if lists.is_dir() else corpus / "id") / f"{split}.id").read_text(encoding="utf-8").split()
    files = {file.stem: file for file in (corpus / "knp").rglob("*.knp")}
    return [files[name] for name in names]


def split_documents(corpus: Path, split: str) -> list[Document]:
    files = split_files(corpus, split)
    return [document for file in files for document in read_knp(file.read_text(encoding="utf-8"), file.stem)]


def gold(corpus: Path) -> list[tuple[Document, Labels]]:
    return [(document, Labels(document.slots, ALL_LAYERS)) for document in split_documents(corpus, "train")]
