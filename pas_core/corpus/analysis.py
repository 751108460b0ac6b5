"""A model's proposals for files, written as files."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pas_core.corpus.names import Names
from pas_core.corpus.output import Manifest, stage_output
from pas_core.corpus.sources import Corpus, Entry
from pas_core.errors import InputError
from pas_core.knp.marks import Mark, Rels
from pas_core.knp.writer import write_knp
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.scorers.interface import Progress, Scorer, silent

_MARK = Mark(Rels.PROPOSALS)
_MANIFEST_KIND = "analysis"


class AnalysisResult(NamedTuple):
    document_count: int
    tagged_document_count: int  # inputs whose own rel tags the output lacks


def analyze_corpus(
    corpus: Corpus, scorer: Scorer, out: Path, layers: Layer = ALL_LAYERS, progress: Progress = silent
) -> AnalysisResult:
    """Write each document with proposals in place of its own tags. Only unedited earlier analyses are replaced."""
    names = Names()
    outputs = {file: names.claim(file.name) for file in corpus.files}
    inputs = {str(file.path.resolve()) for file in corpus.files}
    for name in outputs.values():
        if str((out / name).resolve()) in inputs:
            raise InputError(f"the output {out / name} would overwrite an input; choose another folder")
    Manifest(out, _MANIFEST_KIND).check_replaceable(outputs.values())  # fail before the model runs
    document_count = tagged_document_count = 0
    with stage_output(out) as draft:
        for document_count, (entry, knp) in enumerate(analyses(corpus, scorer, layers, progress), 1):
            draft.append(outputs[entry.file], knp)
            tagged_document_count += bool(entry.document.slots)
            progress("Analysing documents", document_count, 0)
        Manifest(out, _MANIFEST_KIND).publish(draft)
    return AnalysisResult(document_count, tagged_document_count)


def analyses(
    corpus: Corpus, scorer: Scorer, layers: Layer = ALL_LAYERS, progress: Progress = silent
) -> Iterator[tuple[Entry, str]]:
    """The KNP text of each document, with proposals as its tags. Text that parsing has encoded is not encoded again."""
    waiting: deque[Entry] = deque()

    def noted(entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            waiting.append(entry)
            yield entry

    def encodings() -> Iterator[bytes]:
        for is_encoded, entries in groupby(corpus.entries(scorer), lambda entry: entry.encoding is not None):
            if is_encoded:
                yield from (entry.encoding or b"" for entry in noted(entries))
            else:
                yield from scorer.encode((entry.document for entry in noted(entries)), progress)

    for proposals in scorer.propose(encodings(), layers):
        entry = waiting.popleft()
        yield entry, write_knp(entry.document, proposed_slots(proposals), _MARK)
