"""`rediss://` against a real Redis with a self-signed certificate."""

import subprocess

import pytest

from benchmarks.harness.site import Site, command_line
from benchmarks.harness.stack import find_free_port
from tests.worker.servers import create_certificate, run_server

pytestmark = pytest.mark.slow

CONNECT = """
from annotation.operations.probes import broker_answers
from worker.app import app
print(broker_answers())
app.send_task("run_job", [1])
"""


def connect_to_broker(url, data_directory):
    """Run the health probe and publish a task, in a process with `url` as its REDIS_URL."""
    command = command_line("shell", "--no-imports", "-c", CONNECT)
    return subprocess.run(command, env=Site(data_directory, REDIS_URL=url).environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("certified_address", "query", "expected_error"),
    [
        ("127.0.0.1", "", "self-signed certificate"),
        ("127.0.0.2", "?ssl_ca_certs={certificate}", "IP address mismatch"),
        ("127.0.0.1", "?ssl_ca_certs={certificate}", None),
        ("127.0.0.2", "?ssl_cert_reqs=none", None),
    ],
    ids=["unknown authority", "other host", "trusted", "verification disabled"],
)
def test_the_broker_certificate_is_verified_by_default(tmp_path, certified_address, query, expected_error):
    (certificate, key), port = create_certificate(tmp_path, certified_address), find_free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--save", ""]
    command += ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with run_server(command, port, tmp_path):
        result = connect_to_broker(f"rediss://127.0.0.1:{port}/0{query.format(certificate=certificate)}", tmp_path)
    assert (result.stdout.strip(), result.returncode) == (("False", 1) if expected_error else ("True", 0))
    assert (expected_error or "") in result.stderr
