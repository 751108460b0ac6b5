"""Finding documents, and changing many at once."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.accounts.members import active_members
from annotation.corpus.listing import Show
from annotation.corpus.managing import Action
from annotation.models import Document, Project
from annotation.team.reverting import people_with_work


class DocumentFilterForm(forms.Form):
    name = forms.CharField(label=_("Id"), required=False, max_length=200)
    show = forms.ChoiceField(label=_("Show"), required=False, choices=[("", _("The corpus")), *Show.choices])
    assignee = forms.ChoiceField(label=_("Assigned to"), required=False)
    batch = forms.IntegerField(required=False, min_value=0, max_value=2**62, widget=forms.HiddenInput)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, label_suffix="")
        names = people_with_work(project).order_by("username").values_list("username", flat=True)
        self.fields["assignee"].choices = [("", "–"), *((name, name) for name in names)]  # type: ignore[attr-defined]


class _Rows(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError as error:  # of SQLite, at an id that it could not hold
            raise forms.ValidationError(self.error_messages["invalid_list"]) from error


class ChangeDocumentsForm(forms.Form):
    action = forms.ChoiceField(label=_("Action"), choices=[("", "–"), *Action.choices], required=False)
    everything = forms.BooleanField(required=False)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, label_suffix="")
        self.fields["documents"] = _Rows(Document.objects.all_of(project), required=False)
        self.fields["people"] = _Rows(active_members(project), required=False, widget=forms.CheckboxSelectMultiple)


class SearchForm(forms.Form):
    text = forms.CharField(label=_("Text"), required=False, max_length=200)
    lemma = forms.CharField(label=_("Lemma"), required=False, max_length=200)
    relation = forms.CharField(label=_("Relation"), required=False, max_length=40)
    exophor = forms.CharField(label=_("Exophor"), required=False, max_length=200)
    after = forms.IntegerField(required=False, min_value=0, max_value=2**62)

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        for name in ("relation", "exophor"):
            self.fields[name].widget.attrs["list"] = f"{name}s"


class DrawForm(forms.Form):
    count = forms.IntegerField()
