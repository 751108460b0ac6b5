"""Against moto's server, which keeps its buckets while it is stopped."""

from datetime import timedelta

import pytest
import requests
from botocore.exceptions import ClientError, EndpointConnectionError
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone
from moto.server import ThreadedMotoServer

from annotation import jobs
from annotation.corpus.uploads import upload_corpus
from annotation.job_payloads import ExportPayload
from annotation.models import Document, Job
from annotation.operations import files, pruning
from annotation.operations.probes import _impatient_s3
from tests.support import demo
from worker.tasks import run_job

pytestmark = pytest.mark.slow


class S3:
    port = 0

    def start(self):
        self.server = ThreadedMotoServer("127.0.0.1", self.port, verbose=False)
        self.server.start()
        self.port = self.server.get_host_and_port()[1]
        self.url = f"http://127.0.0.1:{self.port}"


@pytest.fixture
def s3(settings, monkeypatch):
    (s3 := S3()).start()
    requests.put(f"{s3.url}/tenioha").raise_for_status()
    for name in ("AWS_PROFILE", "AWS_ENDPOINT_URL_S3"):
        monkeypatch.delenv(name, raising=False)
    keys = {"ACCESS_KEY_ID": "dummy", "SECRET_ACCESS_KEY": "dummy", "EC2_METADATA_DISABLED": "true"}
    for name, value in {**keys, "ENDPOINT_URL": s3.url, "DEFAULT_REGION": "us-east-1", "MAX_ATTEMPTS": "1"}.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    settings.TENIOHA_S3_BUCKET = "tenioha"
    storage = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": "tenioha"}}
    settings.STORAGES = {**settings.STORAGES, "default": storage}
    yield s3
    requests.post(f"{s3.url}/moto-api/reset")
    s3.server.stop()
    _impatient_s3.cache_clear()
    cache.clear()


def send_again(job):
    Job.objects.update(heartbeat=timezone.now() - 2 * jobs.STALE)
    jobs.recover()
    run_job(job.pk)
    job.refresh_from_db()


def test_an_import_waits_for_as_long_as_s3_is_away_and_the_site_says_so(project, admin, signed_in, tenioha, s3):
    admin.is_superuser = True
    admin.save()
    client = signed_in(admin)

    def said():
        cache.clear()
        return "no storage" in client.get("/health/").json()["problems"], "S3 bucket" in client.get("/status/").text

    job = upload_corpus(project, admin, [ContentFile(demo(2).encode(), name="x.knp")])
    s3.server.stop()
    try:
        with pytest.raises(EndpointConnectionError):
            run_job(job.pk)
        for _ in range(jobs.MAX_ATTEMPTS + 1):
            send_again(job)
        assert (job.state, job.attempt, said()) == ("queued", 1, (True, True))
        with pytest.raises(CommandError, match="the storage cannot be used"):
            tenioha("prune")
    finally:
        s3.start()
    send_again(job)
    assert (job.state, job.error, Document.objects.of(project).count(), said()) == ("done", "", 2, (False, False))


def test_a_refusal_by_s3_fails_the_job(project, s3):
    requests.delete(f"{s3.url}/tenioha").raise_for_status()
    job = jobs.enqueue(project, ExportPayload("partial"))
    with pytest.raises(ClientError):
        run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, "NoSuchBucket" in job.error) == ("failed", True)


def test_pruning_skips_a_file_that_another_worker_deleted_after_the_listing(project, s3, monkeypatch):
    for name in ("uploads/a", "uploads/b", "uploads/c"):
        default_storage.save(name, ContentFile(b"x"))
    walk = files.walk

    def list_and_delete_one(directory):
        names = list(walk(directory))
        if "uploads/b" in names:
            default_storage.delete("uploads/b")
        return names

    monkeypatch.setattr(pruning, "GRACE", timedelta(seconds=-1))
    monkeypatch.setattr(files, "_database_created", lambda: timezone.now() - timedelta(days=1))  # S3 rounds to seconds
    monkeypatch.setattr(files, "walk", list_and_delete_one)
    assert pruning.prune().files == 2
    assert list(walk("uploads")) == []
