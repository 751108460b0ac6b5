"""Every page and every list of the API, and the actions that they offer."""

import statistics
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from urllib.parse import urlsplit

from benchmarks.timings.client import Client
from benchmarks.timings.corpora import MARKER, name_of

ROUNDS = 11  # after two to warm up
PAGE, API = "/projects/{project}/", "/api/v1/projects/{project}/"
_ROWS = "page_size=20"  # few enough that the smallest project fills the page too
SHOWN = "untouched started disputed complete evaluation double unassigned commented duplicate unfit practice excluded"
FILTERS = [
    *(f"show={show}" for show in SHOWN.split()),
    *("batch={batch}", "assignee=annotator-3", f"name={name_of(500)}", "name=nowhere"),
]
SEARCHES = [
    *("text=である", f"text={MARKER}", "text=存在しない語", "lemma=する", "lemma=存在しない語"),
    *("relation=ガ", "exophor=著者", "relation=ナシ", "lemma=する&relation=ヲ", "lemma=する&relation=ナシ"),
]
_LISTS = "members invitations imports releases mistakes comments attempts reverts models measurements jobs"
ADMIN = [
    *("/", "/accounts/", "/tokens/", "/password/", "/status/", "/health/", "/projects/new/", "/api/", PAGE),
    *(f"{PAGE}{name}/" for name in ("settings", "imports", "models", "exports", "releases", "reverts", "people")),
    *(f"{PAGE}{name}/" for name in ("documents", "search", "questions", "practice/results", "dashboard")),
    *(f"{PAGE}documents/?{query}" for query in FILTERS),
    *(f"{PAGE}search/?{query}" for query in SEARCHES),
    *(f"{PAGE}dashboard/people.csv", f"{PAGE}adjudication/", "/documents/{practised}/attempts/{by}/"),
    *(
        f"/api/v1/{name}/"
        for name in ("projects", "projects/deleted", "tokens", "accounts", "accounts/me", "site/status")
    ),
    *(API, f"{API}progress/", f"{API}exports/counts/", f"{API}dashboard/work/", f"{API}dashboard/agreement/"),
    *(f"{API}{name}/?{_ROWS}" for name in ("documents", *_LISTS.split())),
    *(f"{API}documents/?{query}&{_ROWS}" for query in FILTERS),
    *(f"{API}search/phrases/?{query}" for query in SEARCHES),
    *(f"{API}dashboard/csv/?table=days", f"{API}attempts/{{attempt}}/differences/", f"{API}models/0/"),
    *(f"{API}jobs/{{job}}/", f"{API}releases/{{release}}/", f"{API}jobs/?state=failed"),
]
IN_A_DOCUMENT = [
    "/documents/{document}/",
    *(f"/workbench/{name}/?document={{document}}" for name in ("sheet", "notes", "waiting")),
    "/workbench/syntax/?document={document}&at=0&revision=0",
    *("/workbench/history/?document={document}&phrase=3&relation=ガ", "/workbench/precedents/?{common}"),
    *(f"{API}documents/{{document}}/{name}" for name in ("", "history/", "advice/", "syntax/")),
    f"{API}search/precedents/?{{common}}",
]
ANNOTATOR = [*(f"{PAGE}{name}" for name in ("", "review/", "mistakes/", "practice/", "questions/")), *IN_A_DOCUMENT]


def page_times(clients: Sequence[Client]) -> Iterator[tuple[str, list[float]]]:
    for role, paths in (("admin", ADMIN), ("annotator", ANNOTATOR)):
        for path in paths:
            yield f"`{path}`" + " as an annotator" * (path in ADMIN and role != "admin"), _get(clients, role, path)
    yield "The page after the middle one of the API's documents", _timed(clients, _following)
    for queue in ("review", "mistakes", "adjudication", "practice"):
        role = "admin" if queue == "adjudication" else "annotator"
        yield f"Next in the {queue} queue", _timed(clients, partial(_next, role=role, queue=queue))
    yield "Next by name", _timed(clients, lambda client: _sheet_after(client, client.ids["document"]))
    yield from document_actions(clients)
    for name, path, body in (
        ("Assign one document", "documents/change/", {"action": "assign", "people": ["annotator-1"]}),
        ("Preview a purge", "documents/purge/", {}),
    ):
        yield name, _timed(clients, lambda c: c.ask("admin", API + path, {"documents": [c.ids["document"]], **body})[0])  # noqa: B023
    for path in ("models/retrain/", "mistakes/look/", "exports/"):
        yield f"Ask for a job at `{path}`", _timed(clients, lambda client: client.ask("admin", API + path, {})[0])  # noqa: B023


def document_times(clients: Sequence[Client]) -> Iterator[tuple[str, list[float]]]:
    for path in IN_A_DOCUMENT:
        yield f"`{path}`", _get(clients, "annotator", path)
    yield from document_actions(clients)


def document_actions(clients: Sequence[Client]) -> Iterator[tuple[str, list[float]]]:
    for name, action in (
        ("Judge a slot", _judge),
        ("Finish and reopen", _finish),
        ("Comment", _comment),
        ("Split a word and undo", _edit),
    ):
        yield name, _timed(clients, action)


def _get(clients: Sequence[Client], role: str, path: str) -> list[float]:
    return _timed(clients, lambda client: client.ask(role, path).milliseconds)


def _timed(clients: Sequence[Client], action: Callable[[Client], float]) -> list[float]:
    """The median for each client. They take turns, so that whatever slows the machine slows them alike."""

    def once(client: Client) -> float:
        client.reconnect()
        return action(client)

    rounds = [list(map(once, clients)) for _ in range(2 + ROUNDS)][2:]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def _following(client: Client) -> float:
    middle = client.ask("admin", f"{API}documents/?{_ROWS}&page={client.ids['documents'] // 40}").json()
    return client.ask("admin", f"{API}documents/?{urlsplit(middle['next']).query}").milliseconds


def _next(client: Client, role: str, queue: str) -> float:
    """Leaving the document skips it, so that each round leases another."""
    answer = client.ask(role, f"{API}queue/next/", {"queue": queue})
    if answer.body:
        client.ask(role, f"{API}documents/{answer.json()['document']['id']}/leave/", {})
    return answer.milliseconds


def _sheet_after(client: Client, document: int) -> float:
    return client.ask("annotator", f"{PAGE}review/next/", {"holding": [], "after": document}).milliseconds


def _write(client: Client, path: str, **body: object) -> float:
    return client.ask("annotator", API + path, {"key": uuid.uuid4().hex, **body}).milliseconds


def _judge(client: Client) -> float:
    change = {"phrase": 0, "relation": uuid.uuid4().hex, "targets": [{"text": "著者"}]}
    return _write(client, "documents/{document}/judge/", changes=[change])


def _finish(client: Client) -> float:
    return _write(client, "documents/{document}/finish/") + _write(client, "documents/{document}/reopen/")


def _edit(client: Client) -> float:
    """Each document begins with a word of several characters."""
    path, split = "documents/{document}/syntax/", {"kind": "boundary", "at": 1, "value": "morpheme"}
    revision = client.ask("annotator", API + path).json()["revision"]
    done = _write(client, f"{path}edit/", revision=revision, edit=split)
    return done + _write(client, f"{path}edit/", revision=revision + 1, edit=None)


def _comment(client: Client) -> float:
    return _write(client, "comments/", document=client.ids["document"], phrase=0, relation="ガ", text="どうですか。")
