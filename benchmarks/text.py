"""From plain text: the accuracy of syntax and arguments on a corpus's dev split, and the speed of `tenioha analyze`."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import rhoknp
from rhoknp.utils.reader import chunk_by_document

from benchmarks.accuracy import score
from benchmarks.harness.markdown import table
from benchmarks.harness.spans import Spanned, argument_score, plain_text, unit_f1
from benchmarks.harness.splits import checkout, split_documents, split_files
from benchmarks.harness.stopwatch import BASELINE_HELP, RATE_COLUMNS, baseline_rate, copied, rate_row, timed
from pas_core.document import Document
from pas_core.knp.headers import original_offsets, original_text
from pas_core.knp.reader import read_knp
from pas_core.metrics import COLUMNS, Score
from pas_core.relations import Layer
from pas_core.scorers.registry import load_model
from pas_core.tuning import tune_process


def written(documents: Sequence[Document], folder: Path) -> Path:
    folder.mkdir()
    for document in documents:
        (folder / f"{document.name}.txt").write_text(plain_text(document)[0], encoding="utf-8")
    return folder


def read_back(text: Path, knp: Path) -> list[Document]:
    """Stops unless the text comes back exactly, and rhoknp finds the same documents and morphemes in the output."""
    documents = read_knp(knp.read_text(encoding="utf-8"))
    if "".join(map(original_text, documents)) != text.read_text(encoding="utf-8-sig"):
        raise SystemExit(f"the text of {text} does not come back")
    with knp.open(encoding="utf-8") as file:
        theirs = map(rhoknp.Document.from_knp, chunk_by_document(file))
        found = [(each.doc_id, [m.text for m in each.morphemes], len(each.base_phrases)) for each in theirs]
    if found != [(d.name, [m.surface for p in d.phrases for m in p.morphemes], len(d.phrases)) for d in documents]:
        raise SystemExit(f"rhoknp reads something else in the analysis of {text}")
    return documents


def accuracy(golds: Sequence[Document], texts: Path, out: Path) -> None:
    pairs = []
    for gold in golds:
        (guess,) = read_back(texts / f"{gold.name}.txt", out / f"{gold.name}.knp")
        pairs.append((Spanned(gold, plain_text(gold)[1]), Spanned(guess, original_offsets(guess))))
    table(("Unit", "F1"), *[(name, f"{f1:.1f}") for name, f1 in unit_f1(pairs).items()])
    model = load_model()
    from_gold = score(list(zip(golds, model.propose(model.encode(golds), Layer.CORE), strict=True)))
    table(
        ("Arguments from", *COLUMNS),
        ("Gold syntax", *from_gold.row().values()),
        ("Plain text", *Score.of(argument_score(*pair) for pair in pairs).row().values()),
    )
    print(f"rhoknp read all {len(pairs):,} documents, and each gave its text back.\n")


def long_texts(files: Sequence[Path], scratch: Path) -> None:
    rows = []
    for at, file in enumerate(files):
        seconds = timed("analyze", file, "--out", scratch / str(at))
        documents = read_back(file, next((scratch / str(at)).iterdir()))
        counts = sum(len(original_text(d)) for d in documents), len(documents), sum(len(d.sentences) for d in documents)
        rows.append((file.name, *[f"{count:,}" for count in counts], f"{seconds:.0f}"))
    table(("Read by rhoknp, and restored exactly", "Characters", "Documents", "Sentences", "Seconds"), *rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.text", description=__doc__)
    parser.add_argument("corpus", type=checkout)
    parser.add_argument("--baseline", type=Path, help=BASELINE_HELP)
    parser.add_argument("--speed-only", action="store_true", help="leave out accuracy")
    parser.add_argument("--long", type=Path, nargs="+", default=[], metavar="TXT", help="other text to read back")
    parser.add_argument("--split", default="dev", help="default: dev; on train, loading weighs less in the speed")
    arguments = parser.parse_args()
    if arguments.speed_only and not arguments.baseline:
        parser.error("--speed-only needs --baseline")
    golds = split_documents(arguments.corpus, arguments.split)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        texts = written(golds, scratch / "texts")
        seconds = timed("analyze", texts, "--out", scratch / "analysed")
        if arguments.baseline:
            knp = copied(split_files(arguments.corpus, arguments.split), scratch / "knp")
            baseline = baseline_rate(arguments.baseline, knp)
            table(
                RATE_COLUMNS,
                rate_row("Baseline", len(golds), len(golds) / baseline, baseline),
                rate_row("`tenioha analyze` on plain text", len(golds), seconds, baseline),
            )
        if not arguments.speed_only:
            accuracy(golds, texts, scratch / "analysed")
        if arguments.long:
            long_texts(arguments.long, scratch)


if __name__ == "__main__":
    tune_process()
    main()
