"""Work that was done on a syntax that has been edited since, in another tab or by someone else."""

from django.utils.translation import gettext as _

from annotation.models import Document
from pas_core.editing.carrying import Renumbering
from pas_core.errors import InputError
from pas_core.knp.reader import read_document


def renumbering_since(document: Document, revision: int | None) -> Renumbering | None:
    """None if that is the present revision, or if none is named."""
    if revision is None or revision == document.syntax_revision:
        return None
    if revision > document.syntax_revision:
        raise InputError(_("The document's syntax has no revision %s.") % revision)
    old, new = (read_document(document.knp_at(each), document.name) for each in (revision, document.syntax_revision))
    return Renumbering(old, new)


def phrase_now(document: Document, phrase: int, revision: int | None) -> int:
    renumbering = renumbering_since(document, revision)
    return renumbering.phrase(phrase) if renumbering else phrase
