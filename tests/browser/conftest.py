import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness.site import Site, chromium
from benchmarks.harness.workbench import TIMEOUT_MS, Workbench, create_project, get_document_url, wait_for_jobs
from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS, Layer
from tests.support import missing

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="module")
def browser():
    """Start Chromium per module, not per session, because Django rejects queries while Playwright's event loop runs."""
    try:
        with chromium() as browser:
            yield browser
    except FileNotFoundError as error:
        missing(str(error))


@pytest.fixture(scope="module")
def site(tmp_path_factory, small_model):
    """A server with real workers, shared by a module's tests. Each test creates its own project."""
    with Site(tmp_path_factory.mktemp("site"), TENIOHA_STARTER=str(small_model)) as site:
        yield site


@pytest.fixture
def open_page(browser):
    """Return a factory of pages with separate sessions. A script error or a CSP violation fails the test."""
    errors = []

    def open_page():
        context = contexts.enter_context(browser.new_context(viewport={"width": 1366, "height": 768}, locale="en-US"))
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return context.new_page()

    with ExitStack() as contexts:
        yield open_page
    assert errors == []


@pytest.fixture
def page(open_page, site):
    """A page that is logged in as the admin."""
    site.sign_in(page := open_page())
    return page


class DemoProject:
    """A project of the demo's documents, whose tags are imported as proposals and so are independent of the model."""

    def __init__(self, site, page, name, layers=Layer.CORE, relations="", knp=None):
        self.site = site
        self.name = name
        self.url = create_project(site, page, name, layers, relations)
        corpus = site.data / f"{name}.knp"
        corpus.write_text(knp or demo_knp(), encoding="utf-8")
        site.command("import_corpus", name, corpus, "--rels", "proposals")
        wait_for_jobs(page, self.url)

    def open_document(self, page, document):
        return Workbench(page).open_url(get_document_url(page, self.url, document))

    def export_document(self, workbench, document, mode_option="--partial"):
        """Wait until the page has saved, and return `document` from an export, or None if the export omits it."""
        workbench.wait_for_save_state("saved")
        with tempfile.TemporaryDirectory() as output_directory:
            self.site.command("export_corpus", self.name, output_directory, *filter(None, [mode_option]))
            files = Path(output_directory).glob("*.knp")
            documents = [exported for file in files for exported in read_knp(file.read_text("utf-8"))]
        return next((exported for exported in documents if exported.name == document), None)


@pytest.fixture(scope="module")
def create_demo(browser, site):
    def create_project_from_demo(name, **settings):
        with browser.new_context(locale="en-US") as context:
            site.sign_in(page := context.new_page())
            return DemoProject(site, page, name, **settings)

    return create_project_from_demo


@pytest.fixture(scope="module")
def core_project(create_demo):
    """The demo in the core cases. Tests share it, and each works on documents of its own."""
    return create_demo("Core")


@pytest.fixture(scope="module")
def layered_project(create_demo):
    """The same in every layer, with two relation types of the project's own."""
    return create_demo("Layered", layers=ALL_LAYERS, relations="ニツキ =別名")
