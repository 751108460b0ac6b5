"""People at a running site, who work through its API."""

import json
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import requests

from benchmarks.harness.stack import Stack
from pas_core.corpus.sources import open_corpus

_FOUNDING = """
import json
from django.contrib.auth.models import User
from annotation.models import Project
from annotation.accounts.tokens import create_token
project = Project.objects.create(name="Benchmark", system={system!r}, retrain_every=0)
users = [User.objects.create_superuser("admin"), *(User.objects.create_user(f"user-{{n}}") for n in range({count}))]
for user in users[1:]:
    project.memberships.create(user=user, role="annotator")
print(json.dumps([project.pk, [create_token(user, "benchmark")[1] for user in users]]))
"""


@dataclass
class Record:
    """What the people have seen. Appending to a list needs no lock."""

    acknowledged: list[tuple[int, dict[str, Any]]] = field(default_factory=list)  # documents and judgements
    timings: list[tuple[float, float]] = field(default_factory=list)  # when an annotator asked, and for how long
    errors: list[str] = field(default_factory=list)
    holders: dict[int, "Person"] = field(default_factory=dict)
    leased_twice: list[int] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)


class Person:
    def __init__(self, project: str, token: str, record: Record, patience: float) -> None:
        """With `patience` in seconds, they ask again while the server is down, as the workbench does."""
        self._project, self._record, self._patience = project, record, patience
        self._headers = {"Authorization": f"Bearer {token}"}

    def ask(self, method: str, path: str, **options: Any) -> requests.Response:
        deadline = time.monotonic() + self._patience
        while True:
            try:
                response = requests.request(method, self._project + path, headers=self._headers, timeout=60, **options)
                if response.status_code != 503 or time.monotonic() > deadline:
                    response.raise_for_status()
                    return response
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                if time.monotonic() > deadline:
                    raise
            time.sleep(0.2)

    def rows(self, path: str) -> Iterator[dict[str, Any]]:
        page, more = 0, True
        while more:
            answer = self.ask("GET", path, params={"page": (page := page + 1), "page_size": 500}).json()
            yield from answer["results"]
            more = answer["next"]

    def upload(self, documents: list[str], rels: str) -> None:
        self.ask("POST", "imports/", files={"files": ("corpus.knp", "".join(documents))}, data={"rels": rels})

    def active_jobs(self) -> int:
        """One listing, so that a job is not missed as it passes from one state to the next."""
        return sum(job["is_active"] for job in self.rows("jobs/"))

    def annotate(self, pause: Callable[[], float]) -> None:
        """Confirm one predicate after each pause, until the record is closed."""
        while not self._record.over.wait(pause()):
            try:
                if item := self._post("queue/next/"):
                    self._work_through(item["document"], pause)
            except requests.RequestException as error:
                self._record.errors.append(str(error))

    def _work_through(self, document: dict[str, Any], pause: Callable[[], float]) -> None:
        record, address = self._record, f"documents/{document['id']}"
        if record.holders.setdefault(document["id"], self) is not self:
            record.leased_twice.append(document["id"])
        predicates = defaultdict(list)
        for slot in document["slots"]:
            if slot["proposal"]:
                change = {name: slot[name] for name in ("phrase", "relation", "revision")}
                predicates[slot["phrase"]].append({**change, "targets": slot["proposal"]["targets"]})
        if not predicates:  # a document that shows no proposals needs a judgement before it can be finished
            revisions = {(slot["phrase"], slot["relation"]): slot["revision"] for slot in document["slots"]}
            predicates[0].append(
                {"phrase": 0, "relation": "ガ", "revision": revisions.get((0, "ガ"), 0), "targets": []}
            )
        for changes in predicates.values():
            if record.over.wait(pause()):
                return
            answer = self._post(f"{address}/judge/", key=uuid.uuid4().hex, changes=changes)
            record.acknowledged += [(document["id"], judgement) for judgement in answer["judgements"]]
        record.holders.pop(document["id"], None)
        # Proposals may have arrived since the document was served.
        self._post(f"{address}/finish/", key=uuid.uuid4().hex, discard_proposals=True)
        self._post(f"{address}/leave/")

    def _post(self, path: str, **body: Any) -> Any:
        start = time.monotonic()
        response = self.ask("POST", path, json=body)
        self._record.timings.append((start, time.monotonic() - start))
        return response.json() if response.content else None


def found_team(stack: Stack, annotators: int, system: str, record: Record, patience: float = 0) -> list[Person]:
    """Start the web server and two workers, with one empty project. The first person is the site's admin."""
    stack.site.command("prepare")
    script = _FOUNDING.format(system=system, count=annotators)
    project, tokens = json.loads(stack.site.command("shell", "--no-imports", "-c", script))
    stack.add_web()
    for queue in ("short", "model"):
        stack.add_worker(f"{queue} worker", queue)
    stack.wait_for(lambda: "worker" not in requests.get(f"{stack.url}/health/", timeout=60).text)
    return [Person(f"{stack.url}/api/v1/projects/{project}/", token, record, patience) for token in tokens]


def first_documents(folder: Path, count: int) -> list[str]:
    with open_corpus([folder / "knp" if (folder / "knp").is_dir() else folder]) as corpus:
        return [document.knp for _, document in islice(corpus, count)]
