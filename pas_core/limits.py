"""Sizes past which input is refused. docs/formats.md lists them for users."""

LINE_CHARACTERS = 100_000
ID_CHARACTERS = 200
SENTENCE_LINES = 20_000
DOCUMENT_LINES = 250_000
SENTENCE_KNP_CHARACTERS = 10_000_000
DOCUMENT_KNP_CHARACTERS = 100_000_000
TYPED_CHARACTERS = 1_000  # a target string, an exophor or a memo
NOTES_CHARACTERS = 20_000  # of a release
PASTED_CHARACTERS = 200_000  # a longer text comes as a file
SLOT_TARGETS = 200
SENTENCE_CHARACTERS = 500  # of plain text; a longer one is cut, not refused
DOCUMENT_CHARACTERS = 20_000  # likewise
BLANK_CHARACTERS = 20_000  # that follow each other in plain text
JUMANPP_CHARACTERS = 2_000  # in a sentence that comes with its morphemes
ROW_CHARACTERS = 10_000_000  # of CSV or JSONL
COLUMNS = 16_384  # of CSV; as many as Excel has
JSON_DEPTH = 100
HEADER_CHARACTERS = 90_000  # that a row's other columns may fill, leaving room in the line for marks
ARCHIVE_BYTES = 8 * 2**30  # once unpacked
ARCHIVE_MEMBERS = 500_000
MEMBER_NAME_CHARACTERS = 1_000
