"""The copies of a SQLite database that are made before an upgrade."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.harness.site import ROOT, Site
from tests.stored_site import RELEASES

pytestmark = pytest.mark.slow

# Runs `migrate`, and exits without any cleanup just before it would apply its (argv[1] + 1)th migration.
INTERRUPTED_UPGRADE = """
import os, sys
import django
from django.core.management import call_command

class KillingStream:
    remaining = int(sys.argv[1])

    def write(self, text):
        self.remaining -= "Applying" in text
        if self.remaining < 0:
            os._exit(9)

os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
django.setup()
call_command("migrate", skip_checks=True, stdout=KillingStream())
"""


@pytest.fixture
def site(tmp_path):
    shutil.unpack_archive(RELEASES[0] / "data.zip", tmp_path)
    return Site(tmp_path)


def interrupt_upgrade(site, migration_count):
    command = [sys.executable, "-c", INTERRUPTED_UPGRADE, str(migration_count)]
    assert subprocess.run(command, env=site.environment, cwd=ROOT).returncode == 9


def dump_database(path):
    with closing(sqlite3.connect(path)) as database:
        return [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("django_migrations", "auth_user")]


def list_copies(site):
    return sorted((site.data / "backups").glob("*.sqlite3"))


def test_interrupted_upgrades_keep_the_original_copy_and_rotate_out_nothing(site):
    original = dump_database(site.data / "tenioha.sqlite3")
    (site.data / "backups").mkdir(exist_ok=True)
    older = [site.data / "backups" / f"before-migration-2020010{day}-000000.sqlite3" for day in (1, 2, 3)]
    for path in older:
        path.touch()
    for migration_count in (0, 1, 1, 1):
        interrupt_upgrade(site, migration_count)
    *kept, copy = list_copies(site)
    assert (kept, dump_database(copy)) == (older, original)
    site.command("prepare")
    assert sorted((site.data / "backups").iterdir()) == [*older[1:], copy]
    assert dump_database(copy) == original


def test_work_after_the_rollback_of_an_interrupted_upgrade_is_copied(site):
    database_path = site.data / "tenioha.sqlite3"
    interrupt_upgrade(site, 1)
    for path in site.data.glob("tenioha.sqlite3*"):
        path.unlink()
    shutil.copy(list_copies(site)[-1], database_path)
    with closing(sqlite3.connect(database_path)) as database, database:
        database.execute("UPDATE auth_user SET last_name = 'changed after the rollback'")
    expected = dump_database(database_path)
    interrupt_upgrade(site, 1)
    assert list(map(dump_database, list_copies(site))) == [expected]
