from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import signing
from django.urls import reverse
from django.utils import timezone


def test_a_session_of_release_0_2_stays_logged_in(admin, client, settings):
    data = {
        "_auth_user_id": str(admin.pk),
        "_auth_user_backend": "webapp.sessions.Accounts",
        "_auth_user_hash": admin.get_session_auth_hash(),
    }
    session = Session.objects.create(
        session_key="a" * 32,
        session_data=signing.dumps(data, salt="django.contrib.sessions.SessionStore", compress=True),
        expire_date=timezone.now() + timedelta(days=1),
    )
    client.cookies[settings.SESSION_COOKIE_NAME] = session.session_key
    assert client.get(reverse("projects")).status_code == 302

    [operation] = import_module("annotation.migrations.0011_session_backend").Migration.operations
    operation.code(apps, None)
    response = client.get(reverse("projects"))
    assert (response.status_code, response.wsgi_request.user) == (200, admin)
