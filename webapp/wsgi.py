"""The entry point of WSGI servers."""

import os

from django.core.wsgi import get_wsgi_application

from pas_core.tuning import tune_process

os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"  # overwritten for the same reason as in cli.py
tune_process()
application = get_wsgi_application()
