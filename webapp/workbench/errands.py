"""What the queue asks of the annotator in one document, and how the page says why."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.models import Suspect
from annotation.review.queue import Item, Why
from pas_core.guideline import RULES
from webapp.advice import get_localized_text
from webapp.serializers.targets import serialize_targets

REASONS = {
    Why.DOUBT: _("The model doubts the predicates marked ●."),
    Why.MOSTLY: _("The model doubts most of this document: go through all of it, and finish it."),
    Why.REST: _("Nothing doubtful is left. These are the other predicates."),
    Why.EVALUATION: _("Drawn at random to measure the model: judge all of it, and finish it."),
    Why.BLIND: _("A blind audit, with no proposals: judge all of it, and finish it."),
    Why.MISTAKE: _("The predicates marked ● may hold a mistake. Mend each, or confirm it as it is."),
    Why.ASSIGNED: _("Assigned to you: go through all of it, and finish it."),
    Why.DOUBLE: _("Two people annotate this, and neither sees the other's work: judge all of it, and finish it."),
    Why.DISPUTE: _("Two people have annotated this. Where they differ, take 1 or 2, or give another answer."),
    Why.PRACTICE: _("Practice: judge all of it, and finish it to see the known answers."),
    Why.WHOLE: _("Go through the whole document, and finish it."),
}


def errand_of(item: Item) -> dict[str, Any]:
    """The page keeps this beside the sheet, across reloads and undo. Enter visits only the `doubts`, if any."""
    return {"why": item.why, "doubts": list(item.doubts.items()), "suspects": [_told(each) for each in item.suspects]}


def _told(suspect: Suspect) -> dict[str, Any]:
    suggestion = suspect.suggested
    lines = [get_localized_text(RULES[suspect.rule])] if suspect.rule in RULES else []
    if suggestion:
        lines.append(gettext("A model that never saw this document says %s.") % f"「{suggestion[0].text}」")
    elif suggestion is not None:
        lines.append(gettext("A model that never saw this document finds no argument here."))
    return {
        "phrase": suspect.phrase,
        "relation": suspect.relation,
        "text": " ".join(lines),
        "suggestion": serialize_targets(suggestion),
    }
