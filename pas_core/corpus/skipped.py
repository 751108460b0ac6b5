"""The input files that were not read, grouped by reason."""

from collections import Counter, defaultdict
from enum import StrEnum
from typing import TypedDict

MAX_NAMES_PER_REASON = 200


class SkipReason(StrEnum):
    FILE_TYPE = "file_type"
    NESTED_ARCHIVE = "nested_archive"
    LINK = "link"
    BESIDE_KNP = "beside_knp"
    SUPERSEDED_LIST = "superseded_list"
    NO_DOCUMENTS = "no_documents"
    HIDDEN = "hidden"


class SkippedGroup(TypedDict):
    reason: str
    count: int
    names: list[str]  # the first MAX_NAMES_PER_REASON


class SkippedFiles:
    def __init__(self) -> None:
        self._counts: Counter[SkipReason] = Counter()
        self._names: dict[SkipReason, list[str]] = defaultdict(list)

    def add(self, name: str, reason: SkipReason) -> None:
        self._counts[reason] += 1
        if len(self._names[reason]) < MAX_NAMES_PER_REASON:
            self._names[reason].append(name)

    def get_groups(self) -> list[SkippedGroup]:
        return [
            SkippedGroup(reason=reason.value, count=self._counts[reason], names=self._names[reason])
            for reason in SkipReason
            if self._counts[reason]
        ]
