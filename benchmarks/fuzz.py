"""Feeds the KNP reader damaged files. Each must be refused with its line, or read and then written back the same."""

import argparse
import random
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

from pas_core.corpus.demo import demo_knp
from pas_core.corpus.meaning import decide, interpret
from pas_core.corpus.sources import open_corpus
from pas_core.knp.reader import KnpError, read_document, read_knp
from pas_core.knp.writer import write_knp

SEEDS = 500  # documents of each PATH
SLOW_SECONDS = 2
PIECES = [
    *("EOS", "\nEOS\n", "# S-ID:", "\n# S-ID:x-1\n", "\n* ", "\n+ ", "\n+ -1D\n", "\n* 0D\n", "\n@ ", "\n;; ", "-1D"),
    *(
        '<rel type="ガ" target="x"',
        ' sid="',
        ' id="',
        ' tag="',
        ' mode="AND"',
        "/>",
        '<memo text="',
        "<",
        ">",
        '"',
        "≒",
    ),
    *("<格解析結果:", "<述語項構造:", "ガ/C/x/0/0/1;", "<EID:", " TENIOHA:partial", " TENIOHA-COMPLETE:", " kwja:2"),
    *("-", "0", "-2", "²", "٣", "9" * 5000, " ", "\t", "\r", "\n", "\0", "\ufeff", "\u3000", "\u2028", "\\", "/", ":"),
]


def damage(text: str, others: Sequence[str], chance: random.Random) -> str:
    for _ in range(chance.randint(1, 4)):
        parts = re.split(chance.choice([r"(?<=\n)", r'(?<=[ "\n])', r"(\d+)", r"(?=<)"]), text)
        at = chance.randrange(len(parts))
        match chance.randrange(7):
            case 0:
                del parts[at]
            case 1:
                parts.insert(at, chance.choice(parts))
            case 2:
                parts[at] = chance.choice(PIECES)
            case 3:
                cut = chance.randint(0, len(parts[at]))
                parts[at] = parts[at][:cut] + chance.choice(PIECES) + parts[at][cut:]
            case 4:
                parts[at] = chance.choice(chance.choice(others).splitlines(keepends=True))
            case 5:
                parts[at] += (chance.choice(PIECES) * chance.choice([2, 50, 5000]))[:90_000]
            case 6:
                parts[at:] = chance.choice([[], [*parts[at:], chance.choice(others)]])
        text = "".join(parts)
    return text


def outcome(text: str) -> str:
    """It raises if the reader does anything else."""
    try:
        documents = read_knp(text)
    except KnpError as error:
        if not 1 <= error.line <= text.count("\n") + 1:
            raise
        return "refused"
    for document in documents:
        interpret(document, decide(document, None, None).rels, None)
        assert read_document(document.knp, document.name).slots == document.slots
        written = read_document(write_knp(document, document.slots), document.name)
        assert (written.slots, written.surface) == (document.slots, document.surface)
    return "read"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="KNP to start from, besides the demo")
    parser.add_argument("--seconds", type=float, default=3600)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case, to repeat a finding")
    options = parser.parse_args()
    seeds = [document.knp for document in read_knp(demo_knp())]
    for path in options.paths:
        with open_corpus([path]) as corpus:
            seeds += [document.knp for _, document in islice(corpus, SEEDS)]
    tally, deadline = Counter[str](), time.monotonic() + options.seconds
    for case in count(options.first):
        chance = random.Random(case)
        text, start = damage(chance.choice(seeds), seeds, chance), time.process_time()
        try:
            found = outcome(text)
            assert time.process_time() - start < SLOW_SECONDS, "too slow"
        except Exception:
            found = "faults"
            print(f"Case {case}: {traceback.format_exc(-2)}", file=sys.stderr)
        tally[found] += 1
        if time.monotonic() > deadline:
            break
    print(f"{tally.total():,} files: {tally['read']:,} read, {tally['refused']:,} refused, {tally['faults']:,} faults")
    sys.exit(bool(tally["faults"]))


if __name__ == "__main__":
    main()
