"""Documents in, and releases out."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from pas_core import limits
from pas_core.knp.marks import Rels
from pas_core.text.cutting import Unit
from pas_core.text.tables import DEFAULT_COLUMN
from webapp.validators import ENCODINGS, TEXT_NAME_PATTERN


class _Files(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _Files

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or ()]


class ImportForm(forms.Form):
    uploads = _FilesField(
        label=_("Files"),
        help_text=_(
            "KNP, plain text, CSV, JSONL or the output of Juman++. "
            "Up to 500 files and 1 GiB at a time. Pack a folder as .zip or .tar.gz."
        ),
        required=False,
    )
    text = forms.CharField(
        label=_("Or paste some text"),
        widget=forms.Textarea(attrs={"rows": 4, "lang": "ja"}),
        max_length=limits.PASTED_CHARACTERS,
        strip=False,
        required=False,
    )
    text_name = forms.RegexField(
        TEXT_NAME_PATTERN,
        label=_("Id of the pasted text"),
        help_text=_("ASCII letters, digits, hyphens and underscores. If it is empty, one is made up."),
        max_length=60,
        strip=True,
        required=False,
    )
    document_per = forms.ChoiceField(
        label=_("In plain text, a document is"),
        choices=[
            (Unit.FILE, _("the whole file or text")),
            (Unit.PARAGRAPH, _("each paragraph, up to a blank line")),
            (Unit.LINE, _("each line")),
        ],
        required=False,
    )
    text_column = forms.CharField(
        label=_("In CSV and JSONL, the text is in the column"),
        help_text=_("The other columns are kept with the document."),
        initial=DEFAULT_COLUMN,
        max_length=200,
        required=False,
    )
    rels = forms.TypedChoiceField(
        label=_("In KNP, the rel tags are"),
        choices=[
            ("", _("Decide for each document: gold, unless it shows that it is partial or a machine's")),
            (Rels.GOLD, _("gold: people's work, and a missing tag means no argument")),
            (Rels.PARTIAL, _("partial: people's work, and a missing tag means not yet judged")),
            (Rels.PROPOSALS, _("proposals: a machine's guesses, to be checked")),
            (Rels.IGNORE, _("ignore: start with no tags")),
        ],
        coerce=Rels,
        empty_value=None,
        required=False,
    )
    encoding = forms.ChoiceField(label=_("Encoding"), choices=ENCODINGS)
    skip_conflicts = forms.BooleanField(
        label=_("Skip conflicts"),
        help_text=_("Pass over documents that the project has under the same id with other contents."),
        required=False,
    )
    ignore_splits = forms.BooleanField(
        label=_("Ignore the corpus's own split"),
        help_text=_("Models may then be trained on the documents that its dev.id and test.id list."),
        required=False,
    )


class ReleaseForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Such as v1.0. It cannot be used again."), max_length=60)
    notes = forms.CharField(
        label=_("Notes"),
        help_text=_("They open its README: a description, the licence, how to cite it."),
        required=False,
        max_length=limits.NOTES_CHARACTERS,
        widget=forms.Textarea(attrs={"rows": 3}),
    )
    extend_splits = forms.BooleanField(
        label=_("Extend dev and test"),
        help_text=_("Adds the evaluation documents finished since they were fixed. Earlier scores no longer compare."),
        required=False,
    )
