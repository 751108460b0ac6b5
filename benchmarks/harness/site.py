"""A real Tenioha in its own data folder, and a browser to drive it with. The browser tests use it too."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[2]
ADMIN, PASSWORD = "admin", "a long test passphrase"


class Site:
    """`tenioha serve` with its workers, as a context manager. `stop` and `start` keep its port and its data."""

    def __init__(self, data: Path, **environment: str) -> None:
        self.data = data
        self.environment = {**os.environ, "DATABASE_URL": "", "REDIS_URL": "", "TENIOHA_DATA": str(data), **environment}
        self.url = self.admin_link = ""
        self._port = "0"
        self._server: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def command(self, *arguments: str | Path) -> str:
        """Run a `tenioha` command on the site's data, and return its output."""
        done = subprocess.run(
            command_line(*arguments), env=self.environment, stdout=subprocess.PIPE, text=True, check=True
        )
        return done.stdout

    def start(self) -> None:
        command = command_line("serve", "--port", self._port)
        self._server = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        assert self._server.stdout is not None
        greeting = os.read(self._server.stdout.fileno(), 4096).decode()  # written in one piece, once it listens
        if not (address := re.search(r"http://127\.0\.0\.1:(\d+)", greeting)):
            raise RuntimeError(f"the server did not start: {greeting!r}")
        self.url, self._port = address[0], address[1]
        if link := re.search(r"http://\S+/join/\S+", greeting):
            self.admin_link = link[0]

    def stop(self) -> None:
        """Kill the server without warning. Its workers end with it."""
        if self._server:
            self._server.kill()
            self._server.communicate()
            self._server = None

    def sign_in(self, page: Page) -> None:
        """As the admin, who is created by the one-time link the first time."""
        page.goto(self.admin_link or f"{self.url}/login/")
        self.admin_link = ""
        page.fill("[name=username]", ADMIN)
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        page.click("main button.primary")
        page.wait_for_url(f"{self.url}/")


def command_line(*arguments: str | Path) -> list[str]:
    return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium: the one that $CHROMIUM names, or else the first on the PATH."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (path := os.environ.get("CHROMIUM") or next(found, None)):
        raise FileNotFoundError("Chromium is not on the PATH; install it, or name it in $CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()
