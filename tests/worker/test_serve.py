"""`tenioha serve` as a real process."""

import re
import resource
import socket
import subprocess
from contextlib import ExitStack

import ifaddr
import pytest
import requests

from benchmarks.harness.site import Site, command_line

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    """Start a server on all interfaces, with the open file limit that macOS gives a process."""
    environment = Site(tmp_path_factory.mktemp("data")).environment
    command = ["sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh", *command_line("serve", "--host=0.0.0.0", "--port=0")]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r":(\d+)/", server.stdout.readline())[1])
        finally:
            server.kill()


def get_login_page(port, host):
    return requests.get(f"http://127.0.0.1:{port}/login/", headers={"Host": f"{host}:{port}"}, timeout=20)


def test_the_server_responds_while_200_browsers_keep_six_connections_each(port):
    """That is also more descriptors than select() supports."""
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as cleanup:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, 2048), hard_limit))
        cleanup.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft_limit, hard_limit))
        for _ in range(200 * 6):
            cleanup.enter_context(socket.create_connection(("127.0.0.1", port), timeout=20))
        assert get_login_page(port, "localhost").status_code == 200


def test_only_the_names_and_addresses_of_this_machine_are_accepted_as_host(port):
    addresses = [address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips if address.is_IPv4]
    for host in (socket.gethostname(), *addresses):
        assert get_login_page(port, host).status_code == 200
    for host in ("other.example", "192.0.2.99"):
        response = get_login_page(port, host)
        assert (response.status_code, "TENIOHA_HOSTS" in response.text) == (400, True)
