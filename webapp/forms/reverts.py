"""Whose work to revert, and from when."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotation.models import Project
from annotation.team.reverting import EARLIEST, people_with_work


class _Minute(forms.DateTimeField):
    widget = forms.DateTimeInput(attrs={"type": "datetime-local"})


class RevertForm(forms.Form):
    annotator: "forms.ModelChoiceField[User]" = forms.ModelChoiceField(User.objects.none(), label=_("Whose work"))
    since = _Minute(label=_("From"), help_text=_("If it is empty, from their first judgement."), required=False)
    until = _Minute(
        label=_("Until"), help_text=_("If it is empty, up to this moment. Both are in your time zone."), required=False
    )
    zone = forms.CharField(widget=forms.HiddenInput, required=False)  # the browser's

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, label_suffix="")
        self.fields["annotator"].queryset = people_with_work(project).order_by("username")  # type: ignore[attr-defined]

    def span(self) -> tuple[datetime, datetime | None]:
        name, since, until = (self.cleaned_data[key] for key in ("zone", "since", "until"))
        zone = ZoneInfo(name or "UTC")
        return since.replace(tzinfo=zone) if since else EARLIEST, until and until.replace(tzinfo=zone)

    def clean_zone(self) -> str:
        if (name := self.cleaned_data["zone"]) and name not in available_timezones():
            raise forms.ValidationError(_("The server does not know the time zone %s.") % name)
        return name
