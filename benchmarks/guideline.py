"""How often each guideline rule fires on gold. A rule that fires often there would teach annotators to ignore it."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.harness.markdown import table
from pas_core.corpus.sources import open_corpus, read_ids
from pas_core.document import Document
from pas_core.errors import InputError
from pas_core.guideline import RULES, Guideline
from pas_core.relations import CORE_CASES


def fired(document: Document) -> Counter[str]:
    """For each rule, the slots that break it. As in gold, a predicate's core case with no tag is judged empty."""
    predicates = {phrase for phrase, relation in document.slots if relation in CORE_CASES}
    slots = {(phrase, case): () for phrase in predicates for case in CORE_CASES} | document.slots
    guideline = Guideline(document, slots)
    return Counter(rule for key in slots for rule in {breach.rule for breach in guideline.check(*key)})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.guideline", description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a KNP file, or a folder of them")
    parser.add_argument("--ids", metavar="FILE", type=Path, help="keep the documents that this file lists")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    kept = filled = 0
    try:
        with open_corpus(arguments.paths, arguments.ids and read_ids(arguments.ids)) as corpus:
            for _, document in corpus:
                counts += fired(document)
                kept, filled = kept + 1, filled + len(document.slots)
    except (InputError, OSError) as error:
        parser.error(str(error))
    if not filled:
        parser.error("no document has <rel> tags")

    print(f"{kept:,} documents, {filled:,} filled slots\n")
    rows = [*((rule, counts[rule]) for rule in RULES), ("all", counts.total())]
    table(
        ("Rule", "Fired", "Per 1,000 filled slots"),
        *[(rule, f"{count:,}", f"{1000 * count / filled:.2f}") for rule, count in rows],
    )


if __name__ == "__main__":
    main()
