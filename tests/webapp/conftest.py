import io

import pytest
from django.core.management import call_command
from django.test import Client


@pytest.fixture
def tenioha(settings, small_model, transactional_db):
    """Runs a command in this process, and returns what it printed."""
    settings.TENIOHA_STARTER = small_model

    def run(*arguments):
        call_command(*map(str, arguments), stdout=(out := io.StringIO()))
        return out.getvalue()

    return run


@pytest.fixture
def signed_in():
    def client_of(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return client_of
