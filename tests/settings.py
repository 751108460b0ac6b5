"""The product's settings, in a data folder that the test run owns. TEST_DATABASE_URL selects PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_data = tempfile.mkdtemp(prefix="tenioha-test-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("TENIOHA_") or name in ("REDIS_URL", "DATABASE_URL")]:
    del os.environ[_name]
os.environ.update(TENIOHA_DATA=_data, DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""))

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATA, DATABASES  # noqa: E402

del os.environ["DATABASE_URL"]  # servers and commands that tests start have databases of their own
DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA / "test.sqlite3")}  # a file, so that threads really contend
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
