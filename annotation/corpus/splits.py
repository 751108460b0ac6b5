"""Reserving texts for dev, test and evaluation. A function that writes needs the project's row lock."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery

from annotation.models import Document, Project, ReleaseEntry, Split
from annotation.models.splits import UNKNOWN_TEXT_KEY, ReservedText, TrainedText
from pas_core.batching import chunks

FIXED_SPLITS = (Split.TEST, Split.DEV)


class Membership(NamedTuple):
    text_key: str
    document_name: str
    split: str


class ImportedSplit(NamedTuple):
    counts: dict[str, int]  # of the listed documents, by split
    conflict_count: int  # documents that are held out instead, because another split has their text
    trained_count: int  # documents outside train whose text an existing model version was trained on


class FixedSplits:
    """The project's dev and test texts."""

    def __init__(self, project: Project) -> None:
        rows = project.reserved_texts.filter(split__in=FIXED_SPLITS).values_list("text_key", "document_name", "split")
        self.by_copy = {(text_key, name): Split(split) for text_key, name, split in rows}
        self.by_text = {text_key: split for (text_key, _), split in self.by_copy.items()}

    def get_split(self, document: Document) -> Split | None:
        """Return dev or test for a listed document, heldout for a further copy of its text, and otherwise None."""
        if document.text_key not in self.by_text:
            return None
        return self.by_copy.get((document.text_key, document.name), Split.HELD_OUT)


def reserve_texts(project: Project, memberships: Iterable[Membership]) -> list[Membership]:
    """Reserve the texts of the memberships outside train, and return the memberships that cannot be honoured.

    A held-out text may join dev or test. A text never leaves dev or test, and is never in both.
    """
    conflicts, fixed_splits = [], FixedSplits(project).by_text
    precedence = [*FIXED_SPLITS, Split.HELD_OUT, Split.TRAIN]
    for chunk in chunks(sorted(memberships, key=lambda membership: precedence.index(Split(membership.split)))):
        rows = project.reserved_texts.filter(text_key__in=[membership.text_key for membership in chunk])
        reserved_keys = set(rows.values_list("text_key", flat=True))
        fixed_rows, held_out_rows = [], []
        for membership in chunk:
            text_key, document_name, split = membership
            if split == Split.TRAIN:
                conflicts += [membership] * (text_key in reserved_keys)
                continue
            reserved_keys.add(text_key)
            row = ReservedText(project=project, text_key=text_key, document_name=document_name, split=split)
            if split == Split.HELD_OUT:
                held_out_rows.append(row)
            elif fixed_splits.setdefault(text_key, Split(split)) == split:
                fixed_rows.append(row)
            else:
                conflicts.append(membership)
        unique_fields = ["project", "text_key", "document_name"]
        ReservedText.objects.bulk_create(
            fixed_rows, update_conflicts=True, update_fields=["split"], unique_fields=unique_fields
        )
        ReservedText.objects.bulk_create(held_out_rows, ignore_conflicts=True)
    return conflicts


def apply_imported_split(project: Project, splits: Mapping[str, str]) -> ImportedSplit:
    """Reserve the texts that the corpus's id lists put outside train. `splits` is keyed by document name."""
    memberships = _load_memberships(project, splits)
    conflicts = reserve_texts(project, memberships)
    reserved_keys = [membership.text_key for membership in memberships if membership.split != Split.TRAIN]
    trained_keys: set[str] = set()
    for chunk in chunks(reserved_keys):
        trained = TrainedText.objects.filter(project=project, text_key__in=chunk)
        trained_keys.update(trained.values_list("text_key", flat=True))
    counts = Counter(membership.split for membership in memberships)
    return ImportedSplit(
        {split: counts[split] for split in Split.values if counts[split]},
        len(conflicts),
        sum(text_key in trained_keys for text_key in reserved_keys),
    )


def discard_imported_split(project: Project, splits: Mapping[str, str]) -> None:
    """Drop the reservations that an undone import of the same id lists made, unless a release depends on them."""
    released = ReleaseEntry.objects.filter(release__project=project, text_key=OuterRef("text_key"))
    evaluation = Document.objects.filter(project=project, text_key=OuterRef("text_key"), is_evaluation=True)
    unused = project.reserved_texts.filter(~Exists(released.exclude(split=Split.TRAIN)), ~Exists(evaluation))
    for chunk in chunks(_load_memberships(project, splits)):
        unused.filter(text_key__in=[row.text_key for row in chunk if row.split != Split.TRAIN]).delete()


def identify_unknown_texts(project: Project) -> None:
    """Fill in the text of each reservation that an upgrade could only record by document name."""
    same_name = Document.objects.filter(project=project, name=OuterRef("document_name"))
    unknown = project.reserved_texts.filter(Exists(same_name), text_key=UNKNOWN_TEXT_KEY)
    rows = unknown.values_list(Subquery(same_name.values("text_key")), "document_name", "split")
    reserve_texts(project, map(Membership._make, rows))
    unknown.delete()


def _load_memberships(project: Project, splits: Mapping[str, str]) -> list[Membership]:
    return [
        Membership(text_key, name, splits[name])
        for names in chunks(splits)
        for text_key, name in project.documents.filter(name__in=names).order_by("pk").values_list("text_key", "name")
    ]
