"""A lean HTTP client, so that the time is the server's."""

import json
import time
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from benchmarks.harness.stack import Stack
from benchmarks.timings.processes import step_line

_CSRF = "t" * 32


class Answer(NamedTuple):
    milliseconds: float
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    def __init__(self, url: str, ids: dict[str, Any]) -> None:
        self.ids = ids
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=120)

    def ask(self, role: str, path: str, body: Any = None) -> Answer:
        """A POST if there is a body. Names in braces stand for the project's ids."""
        headers = {"Content-Type": "application/json"} if body is not None else {}
        if (person := self.ids["people"].get(role)) and path.startswith("/api/v1/"):
            headers["Authorization"] = f"Bearer {person['token']}"
        elif person:
            headers |= {"Cookie": f"tenioha_session={person['session']}; tenioha_csrf={_CSRF}", "X-CSRFToken": _CSRF}
        address = quote(path.format(**self.ids), safe="/?=&%:")
        data = None if body is None else json.dumps(body).encode()
        start = time.perf_counter()
        self._connection.request("GET" if body is None else "POST", address, data, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{address}: {response.status} {content[:300]!r}")
        return Answer(1000 * (time.perf_counter() - start), content)

    def reconnect(self) -> None:
        """gunicorn closes a connection that has been idle for two seconds."""
        self._connection.close()
        self._connection.connect()


def connect(stack: Stack) -> Client:
    """Start the web server. No worker runs, so that nothing else takes the processor."""
    ids = json.loads(stack.site.command(*step_line("ids")))
    stack.add_web(processes=1)
    stack.wait_for(stack.health)
    return Client(stack.url, ids)
