from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from annotation.accounts.tokens import create_token
from pas_core.errors import InputError
from webapp.data import prepare_database
from webapp.management import base
from webapp.management.usage import COMMAND_SUMMARIES


class Command(base.Command):
    help = COMMAND_SUMMARIES["create_token"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="NAME")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        prepare_database()
        if not (user := User.objects.filter(username=username, is_active=True).first()):
            raise InputError(f"there is no active account named {username!r}")
        self.say(create_token(user, "command line")[1])
