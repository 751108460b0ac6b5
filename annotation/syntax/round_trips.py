"""Judgements made since a syntax edit that together changed nothing.

A client may undo a judgement by writing the previous value again. After an edit that value is the edit's result, such
as two merged slots. If the row outlived the edit's undo, it would replace the values that the undo restores.
"""

from collections import defaultdict

from annotation.models import Judgement, SyntaxEdit
from annotation.models.judgements import drop_undone
from annotation.team.activity import count_judgements


def cancel_round_trips(edit: SyntaxEdit, idempotency_key: str) -> None:
    """Cancel the judgements since `edit` in each line of a slot that has the value that `edit` left it with."""
    rows_by_line = defaultdict(list)
    for row in edit.document.judgements.order_by("pk"):
        rows_by_line[row.slot, row.annotator_id, row.line].append(row)
    for rows in rows_by_line.values():
        effective_rows = drop_undone(rows)
        later_rows = [r for r in effective_rows if r.created_at > edit.created_at and r.key != edit.settling_key]
        baseline = next((row for row in reversed(effective_rows) if row not in later_rows), None)
        baseline_value = baseline.value if baseline else None
        if not later_rows or later_rows[-1].value != baseline_value:
            continue
        Judgement.objects.bulk_create(
            Judgement(
                project_id=row.project_id,
                document_id=row.document_id,
                phrase=row.phrase,
                relation=row.relation,
                annotator_id=row.annotator_id,
                line=row.line,
                revision=revision,
                value=baseline_value,
                shown=baseline.shown if baseline else None,
                key=idempotency_key,
                undoes=row.pk,
            )
            for revision, row in enumerate(reversed(later_rows), rows[-1].revision + 1)
        )
        count_judgements(rows[0].project_id, rows[0].annotator_id, [baseline] if baseline else [], later_rows[-1:])
