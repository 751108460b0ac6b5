"""Groups of bounded size, so that memory does not grow with a corpus."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def chunks(items: Iterable[T], limit: int = 200, size: Callable[[T], int] = lambda _: 1) -> Iterator[list[T]]:
    """Runs of items, in order, each closed as soon as its sizes reach the limit. By default that is a count."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += max(1, size(item))
        if total >= limit:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def batches(lengths: Iterable[float], limit: int) -> Iterator[list[int]]:
    """The indexes of items of like length, so that little of a batch is padding."""
    for chunk in chunks(sorted(enumerate(lengths), key=lambda item: item[1]), limit, lambda item: int(item[1])):
        yield [index for index, _ in chunk]
