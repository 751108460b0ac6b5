"""Real workers behind real brokers."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from benchmarks.harness.site import Site
from tests.concurrency import wait_until
from tests.support import demo, missing

pytestmark = pytest.mark.slow


@pytest.fixture
def redis_url(tmp_path_factory):
    if not shutil.which("redis-server"):
        missing("redis-server is not on the PATH")
    socket = tmp_path_factory.mktemp("redis") / "socket"
    command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=socket.parent) as server:
        wait_until(socket.exists)
        yield f"redis+socket://{socket}"
        server.terminate()


def proposed(site):
    with closing(sqlite3.connect(site.data / "tenioha.sqlite3")) as database:
        return database.execute("SELECT count(*) FROM annotation_proposalset WHERE version = 0").fetchone()[0]


@pytest.mark.parametrize("broker", ["filesystem", "redis"])
def test_a_worker_proposes_for_what_was_imported_before_and_after_it_started(broker, request, tmp_path, small_model):
    url = request.getfixturevalue("redis_url") if broker == "redis" else ""
    site = Site(tmp_path / "data", TENIOHA_STARTER=str(small_model), REDIS_URL=url)
    (tmp_path / "demo.knp").write_text(demo(3))
    site.command("import_corpus", "Before", tmp_path / "demo.knp", "--rels", "ignore")
    assert proposed(site) == 0
    with site:
        wait_until(lambda: proposed(site) == 3)
        site.command("import_corpus", "After", tmp_path / "demo.knp", "--rels", "ignore")
        wait_until(lambda: proposed(site) == 6)
    assert (site.data / "broker").exists() == (broker == "filesystem")
