"""Commands behind a real PgBouncer."""

import os
import subprocess
from contextlib import contextmanager

import psycopg
import pytest

from benchmarks.harness.site import command_line
from benchmarks.harness.stack import Stack, find_free_port, postgresql_programs
from tests.support import missing
from tests.worker.servers import find_program, run_server

pytestmark = pytest.mark.slow

CONFIGURATION = """
[databases]
postgres = host={socket_directory} user=tenioha
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = {pool_mode}
default_pool_size = {pool_size}
"""


@pytest.fixture(scope="module")
def stack():
    find_program("redis-server")
    if not postgresql_programs():
        missing("PostgreSQL is not installed")
    with Stack("postgresql") as stack:
        yield stack


@contextmanager
def run_pgbouncer(stack, **options):
    """Yield an environment whose DATABASE_URL is the pooler."""
    port, path = find_free_port(), stack.folder / "pgbouncer.ini"
    path.write_text(CONFIGURATION.format(socket_directory=stack.folder / "postgresql", port=port, **options))
    user_options = ["--user", "nobody"] if os.getuid() == 0 else []  # it does not run as root
    with run_server(["pgbouncer", *user_options, path], port, stack.folder):
        yield {**stack.site.environment, "DATABASE_URL": f"postgres://tenioha@127.0.0.1:{port}/postgres"}


def count_advisory_locks(stack):
    with psycopg.connect(stack.site.environment["DATABASE_URL"]) as database:
        return database.execute("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'").fetchone()[0]


@pytest.mark.parametrize("pool_size", [1, 20])
def test_a_command_fails_with_a_message_in_transaction_mode(stack, pool_size):
    with run_pgbouncer(stack, pool_mode="transaction", pool_size=pool_size) as environment:
        result = subprocess.run(command_line("prepare"), env=environment, capture_output=True, text=True, timeout=120)
        assert count_advisory_locks(stack) == 0
    assert result.returncode == 1
    assert "pool_mode = session" in result.stderr


def test_concurrent_commands_create_the_tables_once_in_session_mode(stack, tmp_path):
    with run_pgbouncer(stack, pool_mode="session", pool_size=20) as environment:
        environments = [{**environment, "TENIOHA_DATA": str(tmp_path / name)} for name in ("first", "second")]
        processes = [subprocess.Popen(command_line("prepare"), env=variables) for variables in environments]
        assert [process.wait(timeout=120) for process in processes] == [0, 0]
        assert count_advisory_locks(stack) == 0
