"""The page object through which the benchmarks and the browser tests drive the workbench."""

import re
from typing import Self

from playwright.sync_api import Locator, Page

from benchmarks.harness.site import Site
from pas_core.relations import Layer

TIMEOUT_MS = 60_000  # generous, because a loaded machine is slow and no wait here measures speed
_PROJECT_URL_PATTERN = re.compile(r".*/projects/\d+/")
_READ_HINT_LABELS = "labels => labels.map(label => [Number(label.dataset.for), label.textContent])"


def create_project(
    site: Site, page: Page, name: str, layers: Layer = Layer.CORE, relations: str = "", system: str = ""
) -> str:
    """Create a project and return its URL. Automatic retraining is off, so that its proposals do not change."""
    page.goto(f"{site.url}/projects/new/")
    page.fill("[name=name]", name)
    for layer in Layer:
        page.set_checked(f"[name=layers][value='{layer.value}']", layer in layers)
    page.fill("[name=relations]", relations)
    page.select_option("[name=system]", system)
    page.fill("[name=retrain_every]", "0")
    page.click("main button.primary")
    page.wait_for_url(_PROJECT_URL_PATTERN)
    return _PROJECT_URL_PATTERN.findall(page.url)[0]


def wait_for_jobs(page: Page, url: str, timeout_ms: float = TIMEOUT_MS) -> None:
    """Open `url`, a project page that lists jobs, and wait until it lists none. `timeout_ms=0` waits forever."""
    page.goto(url)
    # A page with a stale result starts its job by a POST after it has loaded.
    page.locator(".job, #live[hx-post]").first.wait_for(state="detached", timeout=timeout_ms)


def get_document_url(page: Page, project_url: str, name: str) -> str:
    """Return the URL of the document `name`, which must be on the first page of the project's document list."""
    page.goto(f"{project_url}documents/")
    return page.get_by_role("link", name=name, exact=True).evaluate("link => link.href")


class Workbench:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.keystroke_count = 0

    def open_url(self, url: str) -> Self:
        self.page.goto(url)
        return self.wait_until_ready()

    def reload_page(self) -> Self:
        self.page.reload()
        return self.wait_until_ready()

    def wait_until_ready(self) -> Self:
        """Wait until the page shows a document, or the reason that there is none."""
        self.page.wait_for_selector("#workbench[aria-busy=false]", timeout=TIMEOUT_MS)
        return self

    def press_keys(self, *keys: str) -> None:
        """Press `keys` in order. As in the key map, a capital letter is pressed with Shift."""
        for key in keys:
            self.page.keyboard.press(f"Shift+{key}" if len(key) == 1 and key.isupper() else key)
            self.keystroke_count += 1

    def submit_prompt(self, text: str) -> None:
        """Type `text` into the open prompt, and press Enter."""
        self.page.keyboard.insert_text(text)
        self.keystroke_count += len(text)
        self.press_keys("Enter")

    def focus_phrase(self, phrase: int) -> None:
        self.press_keys("g")
        self._type_label(phrase)

    def pick_phrase(self, phrase: int, add: bool = False) -> None:
        self.press_keys("F" if add else "f")
        self._type_label(phrase)

    def get_menu_item(self, text: str) -> Locator:
        return self.page.locator("#menu-items button").filter(has=self.page.get_by_text(text, exact=True))

    def select_menu_item(self, text: str) -> None:
        """Type the hint label of the item `text` in the open menu."""
        item = self.get_menu_item(text).first
        item.wait_for(timeout=TIMEOUT_MS)
        self.press_keys(*item.locator("kbd").inner_text())

    def focus_slot(self, phrase: int, relation: str) -> None:
        self.focus_phrase(phrase)
        self.press_keys("t")
        self.select_menu_item(relation)

    def wait_for_save_state(self, state: str = "saved") -> None:
        """Wait until the save indicator shows `state`: saved, saving, offline, signed-out or refused."""
        self.page.wait_for_selector(f"#save-status[data-state={state}]", timeout=TIMEOUT_MS)

    def get_cell(self, phrase: int, relation: str) -> Locator:
        """Locate a slot's value in the grid. Its CSS class is the slot's status."""
        return self.page.locator(f".slot[data-goto='{phrase}'][data-relation='{relation}'] .value")

    @property
    def document(self) -> str:
        """The open document's name, or "" when there is none."""
        return self.page.get_attribute("#workbench", "data-document") or ""

    @property
    def focus(self) -> tuple[int, str] | None:
        """The focused phrase and relation, or None at the end of the document."""
        slot = self.page.evaluate("({...document.querySelector('.slot.current')?.dataset})")
        return (int(slot["goto"]), slot["relation"]) if slot else None

    def _type_label(self, phrase: int) -> None:
        """Type the hint label of `phrase`. Only visible phrases have labels, so scroll until it has one."""
        while True:
            label_by_phrase = dict(self.page.eval_on_selector_all("#hint-labels kbd", _READ_HINT_LABELS))
            if phrase in label_by_phrase:
                return self.press_keys(*label_by_phrase[phrase])
            self.press_keys("ArrowUp" if phrase < min(label_by_phrase) else "ArrowDown")
