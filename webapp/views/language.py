"""The language button."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.i18n import set_language

MAX_SECRET_LENGTH = 500


@login_not_required
def switch_language(request: HttpRequest) -> HttpResponse:
    """Set the language. A link or token that the page shows only once is passed on to the next page as a message."""
    if secret := request.POST.get("secret"):
        messages.info(request, secret[:MAX_SECRET_LENGTH], extra_tags="secret")
    return set_language(request)
