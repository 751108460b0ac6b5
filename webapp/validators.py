"""Input rules that the forms and the API's serializers share. Both accept Django's ValidationError."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Project
from annotation.projects import check_name
from annotation.review.changes import RELATION
from pas_core.errors import InputError
from pas_core.relations import is_in_guideline
from webapp.refusals import told

TEXT_NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
ENCODINGS = [("utf-8", "UTF-8"), ("euc-jp", "EUC-JP"), ("cp932", "Shift_JIS"), ("utf-16", "UTF-16")]
MAX_OWN_RELATIONS_LENGTH = 2000  # characters, with a space between two types


def clean_project_name(name: str) -> str:
    try:
        return check_name(name)
    except InputError as error:
        raise ValidationError(told(error)) from error


def clean_own_relations(names: Iterable[str]) -> list[str]:
    """Return the distinct `names` that the guideline does not define."""
    relations = [name for name in dict.fromkeys(names) if not is_in_guideline(name)]
    if not all(map(RELATION.fullmatch, relations)):
        raise ValidationError(_("A type has at most 40 characters, and no quote, angle bracket or ≒."))
    return relations


def validate_relation_layers(project: Project, field_name: str) -> None:
    """Raise a ValidationError for `field_name` if one of `project.own_relations` is in a disabled layer."""
    disabled_relations = [name for name in project.own_relations if name not in project.relations]
    if disabled_relations:
        message = _("Switch on the layer of these types too: %s") % " ".join(disabled_relations)
        raise ValidationError({field_name: message})
