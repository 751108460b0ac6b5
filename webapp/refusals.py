"""Refusals as a page tells them: in its language, and naming its controls where a command would name an option.

pas_core knows no catalogue, and a job stores its error before anyone's language is known. So the English message is
the key, and its values are read back out of it. A test checks that each one listed here is still raised.
"""

import re

from django.utils.translation import gettext, gettext_noop

_CHOOSE_UTF16 = gettext_noop("the file holds a NUL character; if it is UTF-16, choose that under “Encoding”")
_REWORDED = {
    "the file is not %(encoding)s; name its encoding with the --encoding option "
    "(cp932 for the Shift_JIS of Windows and Excel, euc-jp or utf-16, for example)": gettext_noop(
        "the file is not %(encoding)s; choose another under “Encoding”. Excel and older Windows programs save Shift_JIS"
    ),
    "the file holds a NUL character; if it is UTF-16, use --encoding utf-16": _CHOOSE_UTF16,
    "the line holds a NUL character; if the file is UTF-16, use --encoding utf-16": _CHOOSE_UTF16,
    "there is no column %(column)s; name the one with the text with the --text-column option "
    "(the columns are %(columns)s)": gettext_noop(
        "there is no column %(column)s; under “In CSV and JSONL, the text is in the column”, give one of %(columns)s"
    ),
    "nothing was imported, because the project has other contents under these document ids: %(ids)s. "
    "Use --skip-conflicts to keep the project's and import the rest": gettext_noop(
        "nothing was imported, because the project has other contents under these document ids: %(ids)s. "
        "Tick “Skip conflicts” to keep the project's and import the rest"
    ),
}
_TRANSLATED = (
    # Files
    gettext_noop("%(suffix)s files cannot be read; save the text as .txt, .csv or .jsonl"),
    gettext_noop("the file is not %(encoding)s (%(cause)s)"),
    gettext_noop("there is no text"),
    gettext_noop("no KNP documents were found"),
    gettext_noop("a purge removed the cause of this failure, because it may have quoted the text"),
    gettext_noop("%(name)s holds no %(suffixes)s files. Skipped: %(names)s"),
    gettext_noop("%(name)s holds no %(suffixes)s files"),
    gettext_noop("the list of ids is not UTF-8"),
    gettext_noop("the archive cannot be unpacked (%(cause)s)"),
    gettext_noop("the zip is not compressed with Deflate, the usual method; pack it again"),
    gettext_noop("%(first)s and %(second)s hold different documents with the id %(id)s"),
    gettext_noop("the line is longer than %(most)s characters"),
    # Tables
    gettext_noop(
        "the row has %(cells)s cells and the header %(names)s; a cell that holds %(mark)s must be in double quotes"
    ),
    gettext_noop("the row is not CSV (%(cause)s); look for a stray or missing quote"),
    gettext_noop("more than one column is called %(column)s; rename the others"),
    gettext_noop("this is not JSON (%(cause)s); JSONL has one object on each line"),
    gettext_noop("JSONL has one object on each line, and this is not an object"),
    gettext_noop("%(column)s must be a string, but it is %(value)s"),
    # KNP
    gettext_noop("the file ends before EOS, so it may have been cut short"),
    gettext_noop("a sentence must start with a '# S-ID:' header, but this line is %(line)s"),
    gettext_noop("a new header comes before the EOS of sentence %(id)s"),
    gettext_noop("the sentence id %(id)s is used twice"),
    gettext_noop("document %(id)s starts again after another one; its sentences must stand together, once"),
    gettext_noop("document %(id)s is longer than %(most)s lines"),
    gettext_noop("too few fields for a morpheme (11, or 7), and no '*' or '+' line: %(line)s"),
    gettext_noop("the base phrase has no morphemes"),
    gettext_noop("the bunsetsu has no morphemes"),
    gettext_noop("the dependency head %(head)s does not exist: the sentence has %(count)s base phrases"),
    gettext_noop('a rel tag is not closed, or is not <rel type="…" target="…"/>'),
    # Other jobs
    gettext_noop("there is nothing to learn from yet: no slot outside the evaluation documents is judged"),
    gettext_noop("there is nothing to check yet: no slot outside the evaluation documents is judged"),
    gettext_noop("%(count)s documents have no proposals yet; export again when the model has reached them"),
    gettext_noop("the disk is full; nothing was damaged, so make room and try again"),
    gettext_noop("The process that ran this job was stopped."),
    # Writes
    gettext_noop("a project's name needs 1 to 100 printable characters"),
    gettext_noop("a slot takes at most %(most)s targets"),
    gettext_noop("a target or memo has at most %(most)s characters"),
    gettext_noop("there is nothing before this to join it to"),
    gettext_noop("the last phrase of a sentence depends on nothing"),
    gettext_noop("a space cannot be part of a word"),
    gettext_noop("a sentence cannot end inside a named entity; remove the entity first"),
)
WORDINGS = _REWORDED | {message: message for message in _TRANSLATED}
VALUE = re.compile(r"%\((\w+)\)s")


def told(refusal: Exception | str) -> str:
    """One that is not listed stays as it is."""
    for message, wording in WORDINGS.items():
        if found := re.fullmatch(_pattern(message), str(refusal), re.DOTALL):
            return told_place(found["place"]) + gettext(wording) % found.groupdict()
    return str(refusal)


def told_place(place: str) -> str:
    """Such as `reviews.csv: line 4`."""
    return re.sub(r"\bline (\d+)(?=(: )?$)", lambda found: gettext("line %s") % found[1], place)


def _pattern(message: str) -> str:
    parts = (f"(?P<{part}>.*?)" if at % 2 else re.escape(part) for at, part in enumerate(VALUE.split(message)))
    return f"(?P<place>(?:.*: )?){''.join(parts)}"
