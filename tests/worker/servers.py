"""Local servers that a test starts and stops."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from benchmarks.harness.stack import Part
from tests.concurrency import wait_until
from tests.support import missing


def find_program(name):
    """Debian installs some servers in /usr/sbin, which is not on an ordinary user's PATH."""
    return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or missing(f"{name} is not installed")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def run_server(command, port, directory):
    server = Part([find_program(command[0]), *command[1:]], directory / f"{command[0]}.log", cwd=directory)
    server.keep_up()
    try:
        wait_until(lambda: is_listening(port), timeout_seconds=30)
        yield
    finally:
        server.kill()


def create_certificate(directory, address):
    """Return the paths of a self-signed certificate for the IP `address` and of its key."""
    certificate, key = directory / f"{address}.pem", directory / f"{address}.key"
    options = ["-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=test"]
    options += ["-addext", f"subjectAltName=IP:{address}", "-out", certificate, "-keyout", key]
    subprocess.run([find_program("openssl"), "req", *options], check=True, capture_output=True)
    return certificate, key
