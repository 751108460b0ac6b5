"""A page that shows a secret once cannot redirect, so reloading it sends its form again."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotation.accounts.tokens import hash_of

REMEMBERED = 20  # forms


def refuse_if_resent(request: HttpRequest) -> bool:
    """Whether this very form came before, in which case the next page says so.

    The CSRF token is masked anew for each page, so two forms that are filled in alike still differ.
    """
    sent, earlier = hash_of(request.POST.urlencode()), request.session.get("sent_forms", [])
    if sent in earlier:
        messages.info(
            request, _("That was made already, and is not shown again. If you missed it, revoke it and make another.")
        )
        return True
    request.session["sent_forms"] = [*earlier, sent][-REMEMBERED:]
    return False
