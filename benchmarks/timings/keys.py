"""Confirming a predicate and leasing the next document, through the page and through the API."""

import statistics
import uuid
from typing import Any

from benchmarks.timings.client import Client
from benchmarks.timings.pages import API, PAGE
from pas_core.relations import CORE_CASES

ROUNDS, WARM_UP = 100, 20


def measure_key_press(client: Client) -> dict[str, float]:
    """Return the median milliseconds of each request. The page and the API alternate."""
    client.reconnect()
    rounds = []
    sheet = client.ask("annotator", f"{PAGE}review/next/", {"holding": []}).json()["sheet"]
    for _ in range(WARM_UP + ROUNDS):
        times = {}
        for interface, press in (("page", _in_page), ("API", _in_api)):
            times[f"{interface}: save"], times[f"{interface}: next"], following = press(client, sheet)
            for action, body in (("finish", {"key": uuid.uuid4().hex}), ("leave", {})):
                client.ask("annotator", f"{API}documents/{sheet['id']}/{action}/", body)
            sheet = following
        rounds.append(times)
    return {name: statistics.median(times[name] for times in rounds[WARM_UP:]) for name in rounds[0]}


def _in_page(client: Client, sheet: dict[str, Any]) -> tuple[float, float, dict[str, Any]]:
    write = {"kind": "judge", "document": sheet["id"], **_confirmation(sheet)}
    body = {"owner": client.ids["people"]["annotator"]["owner"], "writes": [write]}
    saved = client.ask("annotator", "/workbench/writes/", body)
    served = client.ask("annotator", f"{PAGE}review/next/", {"holding": [sheet["id"]]})
    return saved.milliseconds, served.milliseconds, served.json()["sheet"]


def _in_api(client: Client, sheet: dict[str, Any]) -> tuple[float, float, dict[str, Any]]:
    saved = client.ask("annotator", f"{API}documents/{sheet['id']}/judge/", _confirmation(sheet))
    served = client.ask("annotator", f"{API}queue/next/", {"holding": [sheet["id"]]})
    return saved.milliseconds, served.milliseconds, served.json()["document"]


def _confirmation(sheet: dict[str, Any]) -> dict[str, Any]:
    """Of the four slots of the first predicate, as Enter sends it."""
    slots = {(slot["phrase"], slot["relation"]): slot for slot in sheet["slots"]}
    phrase = next((key[0] for key, slot in slots.items() if (slot.get("proposal") or {}).get("targets")), 0)
    changes = []
    for case in CORE_CASES:
        slot = slots.get((phrase, case), {})
        proposal = slot.get("proposal") or {"targets": [], "confidence": 1}
        shown = {"targets": proposal["targets"], "confidence": proposal["confidence"], "model": "starter"}
        revision = slot.get("revision", 0)
        changes.append(
            {"phrase": phrase, "relation": case, "revision": revision, "targets": shown["targets"], "shown": shown}
        )
    return {"key": uuid.uuid4().hex, "changes": changes}
