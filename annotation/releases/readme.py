"""The page that opens a release, for someone who has never heard of the project."""

from collections.abc import Iterable, Sequence

from annotation.models import Release

SIZES = ("documents", "sentences", "base_phrases", "morphemes", "rels", "annotated_twice")
FILES = (
    ("knp/", "One KNP file for each document"),
    ("id/split_for_pas/", "Document ids by split. Do not train on those in `heldout.id`, if there is one."),
    ("corpus.jsonl", "The same documents, one JSON object a line"),
    ("statistics.json", "The figures of this page, and counts by relation type"),
)


def readme_of(release: Release) -> str:
    statistics = release.statistics
    sizes = [(size["split"], *(f"{size[key]:,}" for key in SIZES)) for size in statistics["sizes"]]
    parts = [
        f"# {release.project.name} {release.name}",
        release.notes.strip(),
        f"Every document is complete in these layers: {', '.join(statistics['layers'])}. There, a missing `<rel>` tag "
        "means that there is no argument. In other layers it may mean that nobody has looked.",
        _table(("Path", "Holds"), [(f"`{path}`", text) for path, text in FILES]),
        "## Size",
        _table(("Split", *(key.replace("_", " ").capitalize() for key in SIZES)), sizes),
    ]
    if agreement := statistics["agreement"]:
        rows = [
            (
                "shown" if row["with_proposals"] else "none",
                row["relation"] or "all",
                *(row[key] for key in ("documents", "arguments", "f1", "alpha")),
            )
            for row in agreement
        ]
        parts += [
            "## Agreement",
            "Between two people who annotated a document independently, before adjudication. "
            "A model's proposals, where both saw them, raise agreement.",
            _table(("Proposals", "Relation", "Documents", "Arguments", "F1", "Krippendorff's α"), rows),
        ]
    if changes := release.changes:
        counts = ", ".join(f"{changes[key]:,} {key}" for key in ("added", "removed", "changed"))
        parts += [f"## Since {changes['since']}", f"Documents: {counts}. `changes.json` lists them."]
    return "\n\n".join(filter(None, parts)) + "\n"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [["–" if cell is None else str(cell).replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *cells))
