"""Accounts, invitations, members and tokens."""

from django import forms
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotation.models import Role


class JoinForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}
        # Django's Japanese asks for half-width letters, though it takes any.
        help_texts = {"username": _("Letters of any script, digits and @ . + - _, with no spaces.")}


class InviteForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)
    note = forms.CharField(
        label=_("Whom it is for"), help_text=_("A note for the admins."), required=False, max_length=100
    )


class MemberForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, empty_value=None, required=False)
    is_active = forms.NullBooleanField()


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)
