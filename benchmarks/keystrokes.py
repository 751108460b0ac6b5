"""What it costs to correct the starter's proposals to gold in the core cases: keys here, and clicks in Kyoto's tool."""

import argparse
import json
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness.scripted_annotator import ScriptedAnnotator, normalize_targets
from benchmarks.harness.site import Site, chromium
from benchmarks.harness.workbench import Workbench, create_project, wait_for_jobs
from pas_core.corpus.sources import open_corpus, read_ids
from pas_core.errors import InputError
from pas_core.relations import CORE_CASES
from pas_core.slots import Slots

PROJECT = "Keystrokes"
DOCUMENT_CLICKS, SLOT_CLICKS, FURTHER_TARGET_CLICKS = 7, 3, 2


def core_slots(folder: Path, ids: Path | None = None) -> dict[str, Slots]:
    with open_corpus([folder], read_ids(ids) if ids else None) as corpus:
        return {
            document.name: {
                k: said for k, t in document.slots.items() if k[1] in CORE_CASES and (said := normalize_targets(t))
            }
            for _, document in corpus
        }


def corrections(proposed: Slots, gold: Slots) -> Slots:
    return {key: gold.get(key, ()) for key in {**proposed, **gold} if proposed.get(key) != gold.get(key)}


def kyoto_clicks(changes: Slots) -> int:
    further = sum(len(targets[1:]) for targets in changes.values())
    return DOCUMENT_CLICKS + SLOT_CLICKS * len(changes) + FURTHER_TARGET_CLICKS * further


def measure(site: Site, page: Page, folder: Path, ids: Path | None = None) -> dict[str, int | bool]:
    gold = core_slots(folder, ids)
    address = create_project(site, page, PROJECT)
    page.goto(f"{address}settings/")
    page.fill("[name=target]", "100")  # every document is finished, so no further audits are drawn
    page.get_by_role("button", name="Save").click()
    id_options = ["--ids", str(ids)] if ids else []
    site.command("import_corpus", PROJECT, folder, "--rels", "ignore", "--ignore-splits", *id_options)
    wait_for_jobs(page, address, timeout_ms=0)
    site.command("export_corpus", PROJECT, proposals := site.data / "proposed", "--with-proposals")
    changes = {name: corrections(slots, gold[name]) for name, slots in core_slots(proposals).items()}

    page.goto(f"{address}documents/")
    page.click("table.list tbody a")
    workbench = Workbench(page).wait_until_ready()
    annotator = ScriptedAnnotator(workbench)
    for _ in gold:
        # A blind audit hides the proposals, so every argument is typed. The clicks stay those for the corrections.
        is_blind = "blind audit" in page.inner_text("#selection-reason")
        annotator.correct_document((gold if is_blind else changes)[workbench.document], gold[workbench.document])
    workbench.wait_for_save_state("saved")

    site.command("export_corpus", PROJECT, exported := site.data / "corrected")
    return {
        "documents": len(gold),
        "confirmations": annotator.confirmation_count,
        "changed_slots": sum(map(len, changes.values())),
        "keystrokes": workbench.keystroke_count - annotator.confirmation_count,
        "all_keys": workbench.keystroke_count,
        "kyoto_clicks": sum(map(kyoto_clicks, changes.values())),
        "export_matches_gold": core_slots(exported) == gold,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.keystrokes", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="of gold KNP files")
    parser.add_argument("--ids", type=Path, metavar="FILE", help="keep only the documents listed in this file")
    parser.add_argument("--json", action="store_true", help="print JSON, and nothing else")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as data, Site(Path(data)) as site, chromium() as browser:
            page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US")
            site.sign_in(page)
            result = measure(site, page, options.folder, options.ids)
    except (InputError, OSError) as error:
        parser.error(str(error))
    print(json.dumps(result) if options.json else "\n".join(f"{name:<20} {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
