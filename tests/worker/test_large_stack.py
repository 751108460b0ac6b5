"""PostgreSQL, Redis, S3, gunicorn and two workers, each a real process."""

import json
import re
import shutil
import zipfile

import psycopg
import pytest
import requests
from celery import Celery

from annotation.operations.backups import MANIFEST
from benchmarks.harness.site import Site
from benchmarks.harness.stack import Stack, postgresql_programs
from tests.stored_site import RELEASES, exported
from tests.support import demo, missing

pytestmark = pytest.mark.slow


@pytest.fixture
def stack():
    if not (postgresql_programs() and shutil.which("redis-server")):
        missing("PostgreSQL or Redis is not installed")
    with Stack("postgresql") as stack:
        stack.add_s3()
        yield stack


def contents(backup):
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if "/" in name]
        return {
            name: [*map(json.loads, archive.open(name))] if name.startswith("tables/") else archive.read(name)
            for name in names
        }


def read_judgements(backup):
    """Return the rows by column name, because later releases have more columns."""
    with zipfile.ZipFile(backup) as archive:
        columns = json.loads(archive.read(MANIFEST))["tables"]["annotation.Judgement"]["columns"]
    return [dict(zip(columns, row, strict=True)) for row in contents(backup)["tables/annotation.Judgement.jsonl"]]


def test_a_site_moves_to_the_large_stack_and_back_and_its_workers_share_a_job(stack, tmp_path):
    large, small = stack.site, Site(tmp_path / "small")
    large.command("restore", RELEASES[0] / "backup.zip")
    large.command("backup", tmp_path / "large.zip")
    small.command("restore", tmp_path / "large.zip")
    small.command("backup", tmp_path / "small.zip")
    expected = exported(RELEASES[0] / "export.zip")
    for name, site in (("from-large", large), ("from-small", small)):
        site.command("export_corpus", "Demo", tmp_path / name, "--with-proposals")
        assert exported(tmp_path / name) == expected
    assert contents(tmp_path / "small.zip") == contents(tmp_path / "large.zip")
    original, moved = read_judgements(RELEASES[0] / "backup.zip"), read_judgements(tmp_path / "large.zip")
    assert [{column: row[column] for column in original[0]} for row in moved] == original

    for name in ("first", "second"):
        stack.add_worker(name, "model", TENIOHA_DATA=str(tmp_path / name))
    large.environment.update(TENIOHA_TLS="1", TENIOHA_HOSTS="tenioha.example.org")
    stack.add_web(processes=1)
    with psycopg.connect(large.environment["DATABASE_URL"], autocommit=True) as database:

        def count(rows):
            return database.execute(f"SELECT count(*) FROM annotation_{rows}").fetchone()[0]

        stack.wait_for(lambda: count("worker") == 2)
        (tmp_path / "many.knp").write_text("".join(demo().replace("demo-", f"copy{n}-") for n in range(6)))
        # The bell is rung only once the texts are locked, so that neither worker can finish before the other begins.
        unheard = Site(large.data, **{**large.environment, "REDIS_URL": ""})
        unheard.command("import_corpus", "Many", tmp_path / "many.knp", "--rels", "ignore", "--system", "ouchi2015")
        with psycopg.connect(large.environment["DATABASE_URL"]) as gate:
            gate.execute("LOCK TABLE annotation_documenttext")
            [job] = database.execute("SELECT max(id) FROM annotation_job WHERE kind = 'propose'").fetchone()
            with Celery(broker=large.environment["REDIS_URL"], set_as_current=False) as bell:
                bell.send_task("run_job", [job], queue="model")
            stack.wait_for(lambda: count("job WHERE claimed != '[]'") == 2)
        stack.wait_for(lambda: not count("job WHERE needs_model AND state IN ('queued', 'running')"))
        query = "SELECT part, state, worker, (result->>'documents')::int FROM annotation_job WHERE kind = 'propose' "
        parts = database.execute(f"{query} AND project_id = (SELECT max(id) FROM annotation_project)").fetchall()
        assert {(part, state) for part, state, *_ in parts} == {(0, "done"), (1, "done")}
        assert len({worker for *_, worker, documents in parts if documents}) == 2
        assert sum(documents for *_, documents in parts) == 120 == count("proposalset") - 20
    assert not [*tmp_path.glob("first/files"), *tmp_path.glob("second/files"), *large.data.glob("files")]

    def problems():
        return requests.get(f"{stack.url}/health/").json()["problems"]

    stack.wait_for(lambda: stack.health() == "degraded")
    assert "no short worker" in problems()
    stack.wait_for(lambda: {"no broker", "no storage"}.isdisjoint(problems()))
    host = {"Host": "tenioha.example.org"}
    plain = requests.get(f"{stack.url}/login/", headers=host, allow_redirects=False)
    assert plain.headers["Location"] == "https://tenioha.example.org/login/"
    proxied = requests.get(f"{stack.url}/login/", headers={**host, "X-Forwarded-Proto": "https"})
    assert re.fullmatch(r"tenioha_csrf=.*; Secure", proxied.headers["Set-Cookie"])
    stack.parts.pop("broker").kill()
    stack.wait_for(lambda: "no broker" in problems())
    stack.parts.pop("database").kill()
    stack.wait_for(lambda: stack.health() == "down")
