"""What an import read, and what it decided."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pas_core.corpus.coverage import count_verbs_after_tagged_first_sentence
from pas_core.corpus.meaning import Decision, Reason
from pas_core.corpus.skipped import SkippedGroup
from pas_core.document import Document
from pas_core.knp.marks import Rels

LISTED = 20  # ids that a report or an error names


@dataclass
class Report:
    source: str = ""  # the names of the paths or uploads, which Import.source truncates
    documents: int = 0
    sentences: int = 0
    base_phrases: int = 0
    rels: int = 0
    files: int = 0
    added: int = 0
    already_there: int = 0
    already_there_as: Counter[str] = field(default_factory=Counter)  # where that is not what this import would make
    unused_sidecar_records: int = 0  # of documents that were there already, imported without their record
    evaluation: int = 0  # drawn at random
    reserved: int = 0  # evaluation documents because their texts are in dev or test, or were drawn before
    splits: dict[str, int] = field(default_factory=dict)  # see annotation.corpus.splits.ImportedSplit
    split_conflicts: int = 0
    split_already_trained: int = 0
    split_ids_not_found: int = 0  # listed outside train
    unfit: int = 0
    unannotated_layers: Counter[str] = field(default_factory=Counter)  # documents by the layer that they lack
    first_sentence_only: int = 0  # documents with tags in their first sentence alone
    first_sentence_only_ids: list[str] = field(default_factory=list)  # the first LISTED
    skipped_files: list[SkippedGroup] = field(default_factory=list)
    dangling_rels: int = 0
    changed_since_sidecar: int = 0
    ids_not_found: int = 0
    empty: int = 0  # rows and files with no text
    first_empty: list[str] = field(default_factory=list)
    duplicates: int = 0  # added documents that read the same as an earlier one
    duplicate_pairs: list[tuple[str, str]] = field(default_factory=list)  # the first of them, each with that one
    conflicts: list[str] = field(default_factory=list)
    decided: Counter[tuple[str, str]] = field(default_factory=Counter)

    def count_read(self, document: Document) -> None:
        self.documents += 1
        self.sentences += len(document.sentences)
        self.base_phrases += len(document.phrases)
        self.rels += sum(map(len, document.slots.values()))

    def count_added(self, document: Document, decision: Decision) -> None:
        self.added += 1
        self.decided[decision.rels.value, decision.reason.value] += 1
        self.unannotated_layers.update(decision.unannotated_layers.names)
        is_inferred = decision.reason in (Reason.MISSING_LAYERS, Reason.FIRST_SENTENCE)
        if (is_inferred or decision.rels is Rels.GOLD) and count_verbs_after_tagged_first_sentence(document):
            self.first_sentence_only += 1
            self.first_sentence_only_ids = [*self.first_sentence_only_ids, document.name][:LISTED]
        self.dangling_rels += sum(bool(target.dangling) for targets in document.slots.values() for target in targets)

    def as_json(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "documents": self.documents,
            "sentences": self.sentences,
            "base_phrases": self.base_phrases,
            "rels": self.rels,
            "files": self.files,
            "added": self.added,
            "already_there": self.already_there,
            "already_there_as": self.already_there_as,
            "unused_sidecar_records": self.unused_sidecar_records,
            "evaluation": self.evaluation,
            "reserved": self.reserved,
            "splits": self.splits,
            "split_conflicts": self.split_conflicts,
            "split_already_trained": self.split_already_trained,
            "split_ids_not_found": self.split_ids_not_found,
            "unfit": self.unfit,
            "unannotated_layers": self.unannotated_layers,
            "first_sentence_only": self.first_sentence_only,
            "first_sentence_only_ids": self.first_sentence_only_ids,
            "skipped_files": self.skipped_files,
            "dangling_rels": self.dangling_rels,
            "changed_since_sidecar": self.changed_since_sidecar,
            "ids_not_found": self.ids_not_found,
            "empty": self.empty,
            "first_empty": self.first_empty,
            "duplicates": self.duplicates,
            "duplicate_pairs": self.duplicate_pairs,
            "conflicts": self.conflicts,
            "decided": [
                {"rels": rels, "reason": reason, "documents": document_count}
                for (rels, reason), document_count in self.decided.items()
            ],
        }


def listed(names: list[str]) -> str:
    return ", ".join(names[:LISTED]) + (f" and {len(names) - LISTED:,} more" if len(names) > LISTED else "")
