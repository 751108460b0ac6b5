"""File names: decoding those of the input, and making output names that are portable and never collide."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath

_UNSAFE = re.compile(r'[\x00-\x1f\ud800-\udfff\\:*?"<>|]')
_PART_BYTES = 200


def decode_file_name(name: bytes) -> str:
    """Decode a name that declares no encoding: UTF-8 from macOS and Linux, or cp932 from Japanese Windows.

    Decode before splitting at backslashes, because 0x5C is also the second byte of cp932 characters such as 表.
    """
    for encoding in ("utf-8", "cp932"):
        with suppress(UnicodeDecodeError):
            return name.decode(encoding)
    return name.decode("cp437")  # the zip format's default, which decodes any bytes


class Names:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        # Case is folded because it does not tell files apart on macOS and Windows.
        self._taken = {name.casefold() for name in taken}
        self._last: dict[str, int] = {}

    def claim(self, wish: PurePosixPath) -> str:
        """`a/x.txt` gives `a/x.knp` the first time, and `a/x-2.knp` the second."""
        parts = [_UNSAFE.sub("_", part) for part in (*wish.parent.parts, wish.stem)]
        stem = "/".join(part.encode()[:_PART_BYTES].decode(errors="ignore") for part in parts)
        name = f"{stem}.knp"
        while name.casefold() in self._taken:
            self._last[stem] = self._last.get(stem, 1) + 1
            name = f"{stem}-{self._last[stem]}.knp"
        self._taken.add(name.casefold())
        return name
