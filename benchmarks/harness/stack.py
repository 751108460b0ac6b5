"""A site whose parts are separate processes, each of which can be killed. Everything listens on this machine only."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import psycopg
import requests

from benchmarks.harness.site import ROOT, Site, command_line

STACKS = ("sqlite", "postgresql")  # with waitress and a folder for a broker; with gunicorn and Redis


class Part:
    def __init__(self, command: list[Any], log: Path, **options: Any) -> None:
        self._command, self.log, self._options = list(map(str, command)), log, options
        self._process: subprocess.Popen[bytes] | None = None

    def keep_up(self) -> None:
        if self._process is None or self._process.poll() is not None:
            with self.log.open("ab") as log:
                self._process = subprocess.Popen(
                    self._command, stdout=log, stderr=log, start_new_session=True, **self._options
                )

    def kill(self) -> None:
        """With its children, and without warning."""
        if self._process and self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


class Stack:
    """Entering it starts the database and the broker. The web server, workers and S3 are added one by one."""

    def __init__(self, name: str, **environment: str) -> None:
        self.name, self.parts, self.url = name, dict[str, Part](), ""
        self.folder = Path(tempfile.mkdtemp(prefix="tenioha-", dir="/tmp"))  # short, for the sockets' sake
        self.site = Site(self.folder / "data", OMP_NUM_THREADS="1", **environment)

    def __enter__(self) -> Self:
        try:
            if self.name == "postgresql":
                self._add_postgresql()
                self._add_redis()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for part in reversed(self.parts.values()):
            part.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def keep_up(self) -> None:
        for part in self.parts.values():
            part.keep_up()

    def wait_for(self, condition: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while True:
            self.keep_up()
            with suppress(requests.ConnectionError, psycopg.OperationalError):
                if condition():
                    return
            if time.monotonic() > deadline:
                logs = (f"{name}: {part.log.read_text()[-1000:]}" for name, part in self.parts.items())
                raise TimeoutError("\n".join(logs))
            time.sleep(0.1)

    def add_web(self, processes: int = 2) -> None:
        self.url = self.serve("web", "webapp.wsgi:application", processes)

    def serve(self, name: str, application: str, processes: int = 2) -> str:
        """Returns its address."""
        address = f"127.0.0.1:{find_free_port()}"
        gunicorn = ["gunicorn", "--bind", address, "--workers", processes, "--threads", 4, "--preload"]
        gunicorn.append("--no-control-socket")  # which would be in the home folder
        server = gunicorn if self.name == "postgresql" else ["waitress", "--listen", address, "--threads", 8]
        self._add(name, [sys.executable, "-m", *server, application], cwd=ROOT)
        return f"http://{address}"

    def add_worker(self, name: str, queue: str, **environment: str) -> None:
        self._add(name, command_line("worker", "--queue", queue), env={**self.site.environment, **environment})

    def add_s3(self) -> None:
        """Before anything that stores files is started."""
        endpoint = f"http://127.0.0.1:{(port := find_free_port())}"
        for name in [name for name in self.site.environment if name.startswith("AWS_")]:
            del self.site.environment[name]
        self.site.environment.update(
            TENIOHA_S3_BUCKET="tenioha",
            AWS_ENDPOINT_URL=endpoint,
            AWS_ACCESS_KEY_ID="dummy",
            AWS_SECRET_ACCESS_KEY="dummy",
            AWS_DEFAULT_REGION="us-east-1",
            AWS_EC2_METADATA_DISABLED="true",
        )
        self._add("s3", [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port])
        self.wait_for(lambda: requests.put(f"{endpoint}/tenioha", timeout=30).ok)

    def health(self) -> str:
        return requests.get(f"{self.url}/health/", timeout=60).json()["status"]

    def _add(self, name: str, command: list[Any], **options: Any) -> None:
        self.parts[name] = Part(command, self.folder / f"{name}.log", **{"env": self.site.environment, **options})
        self.parts[name].keep_up()

    def _add_postgresql(self) -> None:
        if not (programs := postgresql_programs()):
            raise FileNotFoundError("PostgreSQL's initdb is not on the PATH")
        (cluster := self.folder / "postgresql").mkdir()
        user: dict[str, Any] = {"cwd": cluster}
        if os.getuid() == 0:  # which PostgreSQL refuses to run as
            user["user"] = "nobody"
            self.folder.chmod(0o711)
            shutil.chown(cluster, "nobody")
        options = ["-U", "tenioha", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([programs / "initdb", "-D", "data", *options], check=True, stdout=subprocess.DEVNULL, **user)
        self._add("database", [programs / "postgres", "-D", "data", "-k", cluster, "-c", "listen_addresses="], **user)
        url = self.site.environment["DATABASE_URL"] = f"postgres://tenioha@{quote(str(cluster), safe='')}/postgres"
        self.wait_for(lambda: psycopg.connect(url).close() or True)  # type: ignore[func-returns-value]

    def _add_redis(self) -> None:
        path = self.folder / "redis.socket"
        self._add("broker", ["redis-server", "--port", 0, "--unixsocket", path, "--save", ""], cwd=self.folder)
        self.site.environment["REDIS_URL"] = f"redis+socket://{path}"
        self.wait_for(path.exists)


def postgresql_programs() -> Path | None:
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
