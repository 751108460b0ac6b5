from typing import Any

from django.conf import settings
from django.urls import reverse

from annotation.accounts.invitations import invite_first_admin
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["prepare"]

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        self.say("The database is ready.", *admin_link_lines("http://localhost:8000"))


def admin_link_lines(url: str) -> list[str]:
    """Return the lines that give the first admin's invitation, or none if there is an admin.

    `url` is the server's own. Behind a TLS proxy, the link has the proxy's host instead.
    """
    if not (token := invite_first_admin()):
        return []
    if settings.TENIOHA_TLS:
        url = f"https://{(settings.TENIOHA_HOSTS or ['localhost'])[0]}"
    return [f"Open this link to create the admin. It works once:\n\n    {url}{reverse('join', args=[token])}\n"]
