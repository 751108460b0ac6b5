"""What a key costs the browser in a document of 200 sentences, against one of three.

The cost is the processor time of the page's main thread: scripts, style, layout, paint, and taking in the server's
answers. Time to the next frame would hide it, because a frame is longer than most keys.
"""

import argparse
import re
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness.site import Site, chromium
from benchmarks.harness.workbench import Workbench, create_project, get_document_url, wait_for_jobs
from pas_core.corpus.demo import demo_knp

PROJECT = "Latency"
SENTENCES = 3, 200
ROUNDS, REPEATS = 7, 5
# Each run of keys ends where it began, so that it can be repeated.
RUNS = {
    "Confirm, undo": ("Enter", "u"),
    "Correct, undo": ("R", "u"),
    "Next and previous predicate": ("j", "k"),
    "Next and previous slot": ("l", "h"),
    "Label the phrases, cancel": ("f", "Escape"),
}
_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def document_of(sentences: int) -> str:
    """The demo's sentences over and over, with the same three in the middle whatever the length."""
    demo = [text.split("\n", 1)[1] for text in re.sub("<(rel|memo) .*/>", "", demo_knp()).split("EOS\n")[:-1]]
    first = -((sentences - 3) // 2) % len(demo)
    chosen = islice(cycle(demo), first, first + sentences)
    return "".join(f"# S-ID:length{sentences}-{number}\n{text}EOS\n" for number, text in enumerate(chosen, 1))


def open_in_the_middle(page: Page, project: str, sentences: int) -> Workbench:
    workbench = Workbench(page).open_url(get_document_url(page, project, f"length{sentences}"))
    page.click("#tutorial-close")
    page.locator(".sentence").nth((sentences - 3) // 2).locator(".has-row").last.click(button="right")
    return workbench


def milliseconds_a_key(workbench: Workbench, keys: tuple[str, ...]) -> float:
    page = workbench.page
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    start = busy()
    for key in keys * REPEATS:
        workbench.press_keys(key)
        page.evaluate(_NEXT_FRAME)
    workbench.wait_for_save_state("saved")
    seconds = busy() - start
    session.detach()
    return 1000 * seconds / (len(keys) * REPEATS)


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.latency", description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as data, Site(Path(data)) as site, chromium() as browser:
        pages = [browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US") for _ in SENTENCES]
        for page in pages:
            site.sign_in(page)
        project = create_project(site, pages[0], PROJECT)
        (corpus := Path(data, "lengths.knp")).write_text("".join(map(document_of, SENTENCES)), encoding="utf-8")
        site.command("import_corpus", PROJECT, corpus, "--rels", "ignore")
        wait_for_jobs(pages[0], project, timeout_ms=0)
        workbenches = [open_in_the_middle(page, project, length) for page, length in zip(pages, SENTENCES, strict=True)]

        print("| Keys | {} sentences, ms | {} sentences, ms | Ratio |\n| --- | --: | --: | --: |".format(*SENTENCES))
        for name, keys in RUNS.items():
            rounds = [[milliseconds_a_key(workbench, keys) for workbench in workbenches] for _ in range(ROUNDS)]
            short, long = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {name} | {short:.1f} | {long:.1f} | {long / short:.2f} |")


if __name__ == "__main__":
    main()
