"""Document ids for text. rhoknp groups sentences only by ids of ASCII letters, digits, `-` and `_`."""

import hashlib
import re
import unicodedata

from pas_core.knp.ids import KYOTO_DOCUMENT

_SAFE = re.compile(r"[A-Za-z0-9_-]{1,120}")
_OTHER = re.compile(r"[^A-Za-z0-9]+")


def safe_name(stem: str) -> str:
    """A file's name, if it can be an id. If not, what is left of it, with a digest that tells it from others."""
    kyoto = KYOTO_DOCUMENT.match(stem)
    if _SAFE.fullmatch(stem) and not (kyoto and stem.startswith("-", kyoto.end())):
        return stem
    stem = unicodedata.normalize("NFC", stem)
    return f"{_OTHER.sub('_', unicodedata.normalize('NFKC', stem)).strip('_')[:60] or 'text'}_{short_digest(stem)}"


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:10]


class DocumentNames:
    """Gives no id twice, however many files share a name."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}

    def claim(self, wish: str) -> str:
        name = wish
        while name in self._taken:
            self._taken[wish] += 1
            name = f"{wish}_v{self._taken[wish]}"
        self._taken[name] = 1
        return name
