import hashlib
import json
import re
import subprocess
import sys
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from rhoknp import Document as Oracle

from benchmarks.harness.site import PASSWORD, ROOT
from benchmarks.harness.workbench import Workbench, create_project, wait_for_jobs
from pas_core.knp.reader import read_knp
from tests.support import demo

SERIOUS_IMPACTS = ("serious", "critical")


def read_example(manual):
    return re.search(r"```python\n(.*?)```", (ROOT / "docs" / manual).read_text("utf-8"), re.DOTALL)[1]


def run_script(script, working_directory, **environment):
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=working_directory, env=environment, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in SERIOUS_IMPACTS
    ] == []


@pytest.fixture
def invite_user(page, open_page):
    def invite_user(project, name, role):
        """Create an account from an invitation, and return its page, which has a separate session."""
        page.goto(f"{project}people/")
        page.select_option("#id_role", role)
        page.get_by_role("button", name="Make a link").click()
        user_page = open_page()
        user_page.goto(page.input_value("#link"))
        user_page.fill("[name=username]", name)
        for field in user_page.locator("[type=password]").all():
            field.fill(PASSWORD)
        user_page.get_by_role("button", name="Create my account").click()
        user_page.wait_for_url(project)
        return user_page

    return invite_user


def test_from_invitations_through_double_annotation_and_adjudication_to_a_release(site, page, invite_user, tmp_path):
    project = create_project(site, page, "Team")
    page.goto(f"{project}settings/")
    page.fill("[name=double_share]", "100")
    page.fill("[name=unaided_share]", "100")
    page.get_by_role("button", name="Save").click()
    page.goto(f"{project}imports/")
    (tmp_path / "demo.knp").write_text(demo(1))
    page.set_input_files("[name=uploads]", tmp_path / "demo.knp")
    page.select_option("[name=rels]", "ignore")
    page.click("form.fields button.primary")
    expect(page.locator(".report")).to_contain_text("Read 1 document")
    wait_for_jobs(page, project)  # a page that polls them can lose a click
    first, second = (invite_user(project, f"annotator-{number}", "annotator") for number in (1, 2))
    reviewer = invite_user(project, "reviewer-1", "reviewer")

    # 0友達が 1りんごを 2くれました。 … 9食べました。
    # They agree on ヲ of くれました, and differ on its ニ and on ガ of 食べました.
    def annotate_document(user_page, recipient, eater, question=""):
        user_page.click("#start")
        workbench = Workbench(user_page).wait_until_ready()
        expect(user_page.locator("#selection-reason")).to_contain_text("neither sees the other's work")
        expect(user_page.locator("#grid .target")).to_have_count(0)
        workbench.press_keys("l")
        workbench.pick_phrase(1)
        workbench.press_keys("l", recipient, "Enter")
        workbench.focus_phrase(9)
        workbench.press_keys(eater)
        if question:
            workbench.press_keys("C")
            workbench.submit_prompt(question)
        workbench.press_keys("d", "N", "y")
        expect(user_page.locator("#placeholder")).to_contain_text("wait")
        workbench.wait_for_save_state("saved")

    annotate_document(first, "a", "a", "Who eats it?")
    annotate_document(second, "n", "r")

    reviewer.reload()
    expect(reviewer.locator("#news")).to_have_text("1")
    reviewer.click("#adjudicate")
    workbench = Workbench(reviewer).wait_until_ready()
    expect(reviewer.locator("#grid .predicate")).to_have_text(["くれました", "食べました"])
    expect(reviewer.locator("#sides button")).to_have_text(["1著者annotator-1", "2no argumentannotator-2"])
    assert_accessible(reviewer)
    workbench.press_keys("Enter")
    assert workbench.focus == (2, "ニ")  # Enter decides nothing
    workbench.press_keys("1", "Enter")
    assert workbench.focus == (9, "ガ")
    workbench.press_keys("2", "H")
    expect(reviewer.locator("#revisions tbody td:nth-child(2)")).to_have_text(
        ["reviewer-1", "annotator-2", "annotator-1"]
    )
    workbench.press_keys("Escape", "u", "1", "Enter", "Enter")
    expect(reviewer.locator("#placeholder")).to_contain_text("Nothing waits for adjudication")
    reviewer.get_by_role("link", name="Questions").click()
    reviewer.get_by_label("Your answer").fill("The author.")
    reviewer.get_by_role("button", name="Answer").click()
    first.goto(f"{project}questions/")
    expect(first.locator("blockquote")).to_contain_text("The author.")

    # One argument of the 3 and the 2 that they gave is shared.
    reviewer.get_by_role("link", name="Dashboard").click()
    expect(reviewer.locator("#agreement section").first.locator(".total td").nth(3)).to_have_text("40.0")
    assert_accessible(reviewer)

    page.get_by_text("Manage", exact=True).click()
    page.get_by_role("link", name="Releases").click()
    page.fill("[name=name]", "v1.0")
    page.get_by_role("button", name="Release").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    expect(page.locator(".release")).to_contain_text(hashlib.sha256(download.value.path().read_bytes()).hexdigest())
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    released = Oracle.from_knp((tmp_path / "team-v1.0/knp/demo/demo-01.knp").read_text())
    tags = {(phrase.global_index, tag.type, tag.target) for phrase in released.base_phrases for tag in phrase.rel_tags}
    assert tags == {(2, "ヲ", "りんご"), (2, "ニ", "著者"), (9, "ガ", "著者")}
    assert json.loads((tmp_path / "team-v1.0/statistics.json").read_text())["agreement"][0]["f1"] == 40
    output = run_script(read_example("releases.md").replace("corpus-v1.0", "team-v1.0"), tmp_path, PYTHONUTF8="1")
    assert "食べました。 {'ガ': ['著者']}" in output


def test_a_newcomer_practises_and_is_shown_where_they_differ(site, page, tmp_path):
    project = create_project(site, page, "Practice")
    (tmp_path / "gold.knp").write_text(demo(2))
    page.set_input_files("[name=uploads]", tmp_path / "gold.knp")
    page.click("form.fields button.primary")
    page.get_by_role("link", name="Its documents").click()
    page.get_by_label("All on this page").check()
    page.select_option("[name=action]", "practice")
    assert_accessible(page)
    page.get_by_role("button", name="Apply").click()
    wait_for_jobs(page, project)
    page.click("#practice")
    workbench = Workbench(page).wait_until_ready()
    workbench.press_keys("d", "Shift+Enter")
    workbench.press_keys("d", "N")  # with no proposals and no work, neither key finishes
    expect(page.locator("#document-end h2:visible")).to_have_text("These predicates are still unjudged")
    workbench.press_keys("Enter", "T")
    expect(page.locator("#syntax-error")).to_contain_text("practice document is fixed")
    workbench.press_keys("Escape")
    workbench.pick_phrase(0)
    workbench.press_keys("l", "r", "d", "N", "y")
    expect(page.locator("#score")).to_have_text("22.2")  # one of 2 given and 7 known
    expect(page.locator("#differences tbody tr").first.locator("td + td")).to_have_text(["ヲ", "読者", "りんご"])
    page.get_by_role("link", name="Next practice document").click()
    assert workbench.wait_until_ready().document == "demo-02"

    # The tutorial ended with the first practice document, and has yet to explain proposals.
    expect(page.locator("#tutorial")).to_be_hidden()
    (tmp_path / "new.knp").write_text(demo(3).removeprefix(demo(2)))
    site.command("import_corpus", "Practice", tmp_path / "new.knp", "--rels", "proposals")
    workbench.open_url(f"{project}review/")
    expect(page.locator("#tutorial [data-start=proposed]")).to_be_visible()


def test_the_manuals_api_example_runs_and_the_api_can_be_browsed(site, page, tmp_path):
    page.goto(f"{site.url}/tokens/")
    page.fill("[name=name]", "the manual")
    page.get_by_role("button", name="Make a token").click()
    (tmp_path / "corpus.knp").write_text(demo(5))
    output = run_script(
        read_example("api.md"), tmp_path, TENIOHA_URL=site.url, TENIOHA_TOKEN=page.input_value("#secret")
    )
    assert output.splitlines() == [
        "Imported 5 documents",
        "Version 1 learned from 3 documents",
        "Exported 3 documents",
    ]
    exported = read_knp(zipfile.ZipFile(tmp_path / "export.zip").read("corpus.knp").decode())
    assert [bool(document.slots) for document in exported] == [True] * 3

    page.get_by_role("link", name="Browse the API").click()
    page.get_by_text("Say whose token this is", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"username": "admin"')
