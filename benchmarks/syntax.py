"""Rebuilds the syntax heads from the train splits of KWDLC and WAC. The starter stays as it is."""

import argparse
from pathlib import Path

from benchmarks.harness.splits import checkout, split_documents
from benchmarks.starter import report, stage
from pas_core.scorers.neural.syntax.files import save_parser
from pas_core.scorers.neural.syntax.parser import Parser
from pas_core.scorers.neural.syntax.training import lessons, train_heads
from pas_core.scorers.registry import STARTER
from pas_core.text.pipeline import HEADS
from pas_core.tuning import tune_process


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.syntax", description=__doc__)
    parser.add_argument("kwdlc", type=checkout)
    parser.add_argument("wac", type=checkout)
    parser.add_argument("--out", type=Path, default=HEADS, help="default: the heads that ship")
    arguments = parser.parse_args()
    documents = [*split_documents(arguments.kwdlc, "train"), *split_documents(arguments.wac, "train")]
    reader = stage(STARTER).reader
    save_parser(Parser(reader, train_heads(list(lessons(reader, documents, report)), report)), arguments.out)


if __name__ == "__main__":
    tune_process()
    main()
