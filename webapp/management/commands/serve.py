import os
import signal
import socket
import sys
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from waitress.server import create_server

from annotation.models.jobs import QUEUES
from pas_core.errors import InputError
from webapp.data import prepare_database
from webapp.hosts import format_host, get_machine_hosts
from webapp.management import base
from webapp.management.commands.prepare import admin_link_lines
from webapp.management.usage import COMMAND_SUMMARIES
from worker.process import keep_running

MAX_CONNECTIONS = 2000  # a browser keeps up to six open
MAX_CONNECTIONS_ON_WINDOWS = 500  # it has no poll(), and select() takes 512 sockets
FILES_PER_CONNECTION = 2  # its socket, and a temporary file for a large body


class Command(base.Command):
    help = COMMAND_SUMMARIES["serve"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from webapp.wsgi import application

        prepare_database()
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, OverflowError) as error:
            raise InputError(f"cannot listen on {host}:{port} ({error}); try another --port or --host") from error
        server = create_server(
            application,
            sockets=[listener],
            threads=8,
            connection_limit=_reserve_connections(),
            asyncore_use_poll=True,  # select() fails on descriptors above 1023
            max_request_body_size=settings.UPLOAD_BYTES,
            clear_untrusted_proxy_headers=not settings.TENIOHA_TLS,
        )
        address, bound, *_ = listener.getsockname()
        if not ip_address(address).is_loopback and not settings.TENIOHA_HOSTS:
            settings.ALLOWED_HOSTS += get_machine_hosts(address)
        name = format_host(socket.gethostname() if ip_address(address).is_unspecified else host)
        settings.ALLOWED_HOSTS.append(name)
        url = f"http://{name}:{bound}"

        # -P keeps the current folder, which may hold anything, off the workers' import path.
        path = os.pathsep.join(filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")]))
        for queue in QUEUES:
            command = [sys.executable, "-P", "-m", "webapp.cli", "worker", "--queue", queue, "--end-with-parent"]
            keep_running(command, {**os.environ, "PYTHONPATH": path})

        greeting = f"Tenioha is running at {url}/ and keeps its data in {settings.DATA}. Ctrl-C stops it."
        self.say(greeting, *admin_link_lines(url))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()


def _reserve_connections() -> int:
    """Raise the limit on open files as far as MAX_CONNECTIONS needs, and return how many connections it allows."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS_ON_WINDOWS
    import resource

    required = MAX_CONNECTIONS * FILES_PER_CONNECTION
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft_limit, available = (required if limit == resource.RLIM_INFINITY else min(limit, required) for limit in limits)
    if soft_limit < available:
        resource.setrlimit(resource.RLIMIT_NOFILE, (available, limits[1]))
    return available // FILES_PER_CONNECTION
