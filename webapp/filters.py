"""Filters that every template has."""

import re

from django import template
from django.utils.translation import gettext as _

from webapp.refusals import told

register = template.Library()
register.filter(told)


@register.filter
def version_name(version: object) -> str:
    """Of a model version, or of the name that was stored for one."""
    return _("starter") if str(version) == "starter" else str(version)


@register.filter
def is_local(link: str) -> bool:
    return bool(re.match(r"https?://(localhost|127\.0\.0\.1|\[::1\])[:/]", link))
