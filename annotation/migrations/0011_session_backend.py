"""Keep users logged in: Django ignores a session whose authentication backend is not in AUTHENTICATION_BACKENDS."""

from functools import partial
from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone

OLD_BACKEND = "webapp.sessions.Accounts"
NEW_BACKEND = "django.contrib.auth.backends.ModelBackend"


def replace_backend(apps: Any, _: object, source: str, target: str) -> None:
    store = SessionStore()
    for session in apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now()):
        data = store.decode(session.session_data)
        if data.get(BACKEND_SESSION_KEY) == source:
            session.session_data = store.encode({**data, BACKEND_SESSION_KEY: target})
            session.save(update_fields=["session_data"])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0010_blind_audits"), ("sessions", "0001_initial")]
    operations = [
        migrations.RunPython(
            partial(replace_backend, source=OLD_BACKEND, target=NEW_BACKEND),
            partial(replace_backend, source=NEW_BACKEND, target=OLD_BACKEND),
        )
    ]
