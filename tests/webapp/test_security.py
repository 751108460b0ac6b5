import os
import subprocess
import zipfile
from datetime import timedelta
from pathlib import PurePosixPath

import pytest
from axes.models import AccessAttempt
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.db.models import F
from django.test import Client

from annotation.releases.publishing import request_release
from benchmarks.harness.site import Site, command_line
from tests.knp_samples import CAT, sentence
from tests.support import import_text, run_jobs

pytestmark = pytest.mark.slow


def test_behind_tls_the_deployment_check_is_clean(tmp_path):
    def check(tls):
        environment = {**os.environ, "TENIOHA_DATA": str(tmp_path), "TENIOHA_TLS": tls}
        command = command_line("check", "--deploy", "--fail-level", "WARNING")
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert "no issues (1 silenced)" in check("1").stdout  # the recommendation of HSTS preload
    assert check("maybe").stderr == "TENIOHA_TLS must be 1 or 0, not 'maybe'\n"


def test_hsts_does_not_ask_for_preloading(tmp_path):
    script = """
from django.test import Client
response = Client().get("/static/icon.svg", secure=True, headers={"Host": "localhost"})
print(response["Strict-Transport-Security"])
"""
    header = Site(tmp_path, TENIOHA_TLS="1").command("shell", "--no-imports", "-c", script)
    assert header == "max-age=15552000; includeSubDomains\n"


def test_attempts_during_a_lockout_do_not_extend_it(admin, client):
    admin.set_password("correct")
    admin.save()

    def log_in(password):
        return client.post("/login/", {"username": "admin", "password": password}).status_code

    def advance_clock(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    assert [log_in("wrong") for _ in range(10)][-1] == 429
    advance_clock(10)
    assert [log_in("wrong"), log_in("correct")] == [429, 429]
    advance_clock(6)
    assert log_in("correct") == 302


def test_a_page_allows_no_inline_script_and_a_post_needs_its_token(db):
    client = Client(enforce_csrf_checks=True)
    policy = client.get("/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert client.post("/login/", {"username": "a", "password": "b"}).status_code == 403


@pytest.mark.parametrize(("tls", "other_client"), [(True, 200), (False, 429)])
def test_the_lockout_believes_only_the_address_that_the_proxy_adds(db, client, settings, tls, other_client):
    settings.TENIOHA_TLS = tls

    def guess(forwarded):
        return client.post("/login/", {"username": "a", "password": "b"}, HTTP_X_FORWARDED_FOR=forwarded).status_code

    assert [guess(f"198.51.100.{n}, 192.0.2.1") for n in range(10)] == [200] * 9 + [429]
    assert guess("192.0.2.2") == other_client


def test_the_api_limits_each_account_and_leaves_the_pages_alone(admin, annotator, signed_in, settings):
    settings.TENIOHA_API_RATE = 3
    cache.clear()
    client = signed_in(admin)
    answers = [client.get("/api/v1/projects/") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert client.get("/").status_code == signed_in(annotator).get("/api/v1/projects/").status_code == 200


@pytest.mark.parametrize(
    ("kind", "most"), [("multipart/form-data; boundary=x", 2**30), ("application/json", 5 * 2**20)]
)
def test_a_request_that_is_too_large_is_refused_unread(client, kind, most):
    answer = client.generic("POST", "/api/v1/projects/1/imports/", "{}", kind, CONTENT_LENGTH=str(most + 1))
    assert answer.status_code == 413
    assert f"{most >> 20:,} MiB" in answer.json()["detail"]


def test_a_document_id_cannot_leave_the_folder_of_a_release(project, admin):
    ids = ["../../up", "/root", "a/../../b", "..\\..\\w", "..", "c:x"]
    import_text(project, "".join(sentence(f"{name}-1", CAT.replace("d-1", f"{name}-1")) for name in ids))
    request_release(project, admin, "v1")
    run_jobs()
    with default_storage.open(project.releases.get().file) as file, zipfile.ZipFile(file) as archive:
        paths = [PurePosixPath(name) for name in archive.namelist() if name.endswith(".knp")]
    assert [path.parts[:2] for path in paths] == [("test-v1", "knp")] * len(ids)
    assert not [path for path in paths if len(path.parts) != 4 or ".." in path.parts or {*"\\:"} & {*str(path)}]
