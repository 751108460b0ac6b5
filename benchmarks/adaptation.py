"""What a retrain on a few judged predicates gains in a new domain, and what it costs in the model's own.

Gold stands in for the annotator, who judges the doubtful predicates of random training documents in the core cases.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.accuracy import calibration_error, score
from benchmarks.harness.markdown import table
from benchmarks.harness.splits import checkout, split_documents
from pas_core.document import Document
from pas_core.metrics import Protocol
from pas_core.relations import ALL_LAYERS, CORE_CASES, EXOPHORS, RELATIONS, Layer
from pas_core.review.selection import plan_review
from pas_core.scorers.interface import Example, Scorer
from pas_core.scorers.registry import load_model
from pas_core.slots import Labels
from pas_core.tuning import tune_process

PREDICATES = (100, 300, 1000, 3000)
OTHER_LAYERS = Protocol(tuple(relation for layer in ~Layer.CORE for relation in RELATIONS[layer]), EXOPHORS)


def reviewed(model: Scorer, documents: Sequence[Document], predicates: int) -> Iterator[Example]:
    """Document after document, until so many predicates are judged."""
    for document in documents:
        (encoding,) = model.encode([document])
        (proposals,) = model.propose([encoding], Layer.CORE)
        phrases = list(plan_review(proposals, Labels(), Layer.CORE, len(document.phrases)).doubts)[:predicates]
        slots = {(phrase, case): document.slots.get((phrase, case), ()) for phrase in phrases for case in CORE_CASES}
        yield Example(encoding, Labels(slots))
        if not (predicates := predicates - len(phrases)):
            return


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.adaptation", description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("own", type=checkout, help="the corpus that the model was trained on")
    parser.add_argument("new", type=checkout, help="a corpus that it has never seen")
    arguments = parser.parse_args()
    model, pool = load_model(arguments.model), split_documents(arguments.new, "train")
    random.Random(0).shuffle(pool)
    tests = [split_documents(corpus, "dev") for corpus in (arguments.new, arguments.own)]
    encodings = [list(model.encode(documents)) for documents in tests]

    def figures(scorer: Scorer) -> tuple[str, ...]:
        new, own = (
            list(zip(documents, scorer.propose(encoded, ALL_LAYERS), strict=True))
            for documents, encoded in zip(tests, encodings, strict=True)
        )
        f1s = score(new).f1(), score(new, OTHER_LAYERS).f1(), score(own).f1()
        return *[f"{f1:.1f}" for f1 in f1s], f"{calibration_error(new):.3f}"

    rows: list[tuple[object, ...]] = [(0, *figures(model), "")]
    for predicates in PREDICATES:
        examples, started = list(reviewed(model, pool, predicates)), time.perf_counter()
        retrained = model.retrain(examples)
        taken = time.perf_counter() - started
        rows.append((predicates, *figures(retrained), f"{taken:.1f}"))
    table(
        ("Judged predicates", "New domain", "Its unjudged layers", "Own domain", "Calibration error", "Seconds"), *rows
    )


if __name__ == "__main__":
    tune_process()
    main()
