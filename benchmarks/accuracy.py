"""A model's accuracy and calibration on a corpus's dev split, by protocol and by relation."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness.markdown import table
from benchmarks.harness.splits import checkout, split_documents
from pas_core.document import Document
from pas_core.entities import Entities, referent
from pas_core.metrics import COLUMNS, PROTOCOLS, Protocol, Score
from pas_core.proposals import Proposals, answer_of, proposed_slots
from pas_core.relations import ALL_LAYERS, EXOPHORS, RELATIONS, Layer, layer_of
from pas_core.scorers.registry import load_model
from pas_core.slots import Targets
from pas_core.tuning import tune_process

Results = Sequence[tuple[Document, Proposals]]
FREQUENT = 30  # gold slots that a relation needs for a row of its own
BINS = 10


def score(results: Results, protocol: Protocol = PROTOCOLS["all"]) -> Score:
    total = Score(protocol)
    for document, proposals in results:
        total.add(document, document.slots, proposed_slots(proposals))
    return total


def confidences(results: Results, layers: Layer) -> Iterator[tuple[float, bool, bool]]:
    """Each listed proposal's confidence, whether it is right, and whether it has a target."""
    for document, proposals in results:
        entities = Entities(document.slots)
        for key, (targets, confidence, _) in proposals.items():
            if layer_of(key[1]) in layers:
                right = entities.right_answers(document.slots.get(key, ()))
                yield confidence, answer_of(targets) in right, bool(targets)


def calibration_error(results: Results, layers: Layer = Layer.CORE, with_targets_only: bool = False) -> float:
    """Expected calibration error. The slots that are surely empty are not listed, and so cannot flatter it."""
    rows = [row[:2] for row in confidences(results, layers) if row[2] or not with_targets_only]
    confidence, right = np.array(rows).T
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(rows))


def mark_f1(results: Results, marks: Callable[[Targets], set[object]]) -> float:
    """F1 of whatever `marks` finds in a slot's targets."""
    both = seen = 0
    for document, proposals in results:
        for key in document.slots.keys() | proposals.keys():
            gold = marks(document.slots.get(key, ()))
            proposed = marks(proposals[key].targets if key in proposals else ())
            both, seen = both + len(gold & proposed), seen + len(gold) + len(proposed)
    return 200 * both / max(1, seen)


def several(targets: Targets) -> set[object]:
    return {(referent(target), targets[1].mode) for target in targets if len(targets) > 1}


def approximate(targets: Targets) -> set[object]:
    return {referent(target) for target in targets if target.approximate}


def relation_rows(results: Results) -> Iterator[tuple[object, ...]]:
    counts = Counter(relation for document, _ in results for _, relation in document.slots)
    for layer, relations in RELATIONS.items():
        total = score(results, Protocol(relations, EXOPHORS))
        groups = {relation: [relation] for relation in relations if counts[relation] >= FREQUENT}
        for name, group in (groups | {f"**all {layer.names[0]}**": list(relations)}).items():
            yield name, sum(counts[relation] for relation in group), f"{total.f1(cases=group):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("corpus", type=checkout)
    parser.add_argument("--model", type=Path, help="default: the starter")
    arguments = parser.parse_args()
    documents, model = split_documents(arguments.corpus, "dev"), load_model(arguments.model)
    results = list(zip(documents, model.propose(model.encode(documents), ALL_LAYERS), strict=True))

    table(("Protocol", *COLUMNS), *[(name, *score(results, p).row().values()) for name, p in PROTOCOLS.items()])
    table(("Relation", "Gold slots", "F1"), *relation_rows(results))
    table(
        ("Layer", "Calibration error", "Of proposals with a target"),
        *[
            (*each.names, *[f"{calibration_error(results, each, only):.3f}" for only in (False, True)])
            for each in Layer
        ],
    )
    print(f"F1 of the targets of slots with several, each with its mode: {mark_f1(results, several):.1f}")
    print(f"F1 of the targets marked ≒: {mark_f1(results, approximate):.1f}")


if __name__ == "__main__":
    tune_process()
    main()
