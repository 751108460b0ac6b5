"""The workbench while other users finish, assign, exclude and double its documents."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness.workbench import Workbench
from tests.browser.test_team import assert_accessible
from tests.support import demo

OUTBOX_0_2 = Path(__file__).parents[1] / "webapp/workbench/outbox-0.2.json"
SETUP = """
from django.contrib.auth.models import User
from annotation.corpus.managing import Action
from annotation.corpus.purging import purge_documents
from annotation.models import Document, Project, Role
from tests.team import annotate, change, exophor
project = Project.objects.get(name={name!r})
colleague = User.objects.get_or_create(username="colleague")[0]
project.memberships.get_or_create(user=colleague, role=Role.ANNOTATOR)
"""
WITHDRAWALS = {
    "assign": "change(project, Action.ASSIGN, {name!r}, people=[colleague])",
    "exclude": "change(project, Action.EXCLUDE, {name!r})",
    "purge": "purge_documents(project, Document.objects.filter(project=project, name={name!r}))",
}


def run_on_server(project, code):
    """Run `code` with the names of SETUP, as another user's request would."""
    return project.site.command("shell", "--no-imports", "-c", SETUP.format(name=project.name) + code)


def open_review(page, project):
    """Return the workbench, and the name of the document that it has prefetched."""

    def is_prefetch(response):
        return "/next/" in response.url and response.request.post_data_json["holding"]

    with page.expect_response(is_prefetch) as prefetch:
        workbench = Workbench(page).open_url(f"{project.url}review/")
    return workbench, prefetch.value.json()["sheet"]["name"]


@pytest.fixture(scope="module")
def shared_project(create_demo):
    project = create_demo("Locking", knp=demo(8))
    run_on_server(
        project,
        "Document.objects.update(is_evaluation=False, is_blind=False)\n"
        "annotate(project, colleague, {(2, 'ガ'): exophor('著者')}, 'demo-01')",
    )
    return project


def test_a_document_that_another_user_finished_changes_only_after_an_unlock(shared_project, page):
    workbench = shared_project.open_document(page, "demo-01")
    expect(page.locator("#lock-banner")).to_contain_text("colleague finished this document")
    for key in "xX":
        workbench.press_keys(key)
        expect(page.locator("#toast")).to_contain_text("Unlock it first.")
    assert list(shared_project.export_document(workbench, "demo-01", mode_option=None).slots) == [(2, "ガ")]
    page.get_by_role("button", name="Unlock to correct it").click()
    workbench.press_keys("x")
    assert shared_project.export_document(workbench, "demo-01", mode_option=None).slots == {}
    workbench.reload_page().press_keys("u")
    assert list(shared_project.export_document(workbench, "demo-01", mode_option=None).slots) == [(2, "ガ")]
    expect(page.locator("#lock-banner")).to_be_visible()


def test_work_in_a_document_that_was_assigned_meanwhile_waits_for_a_decision(shared_project, page):
    workbench = shared_project.open_document(page, "demo-03")
    run_on_server(shared_project, "change(project, Action.ASSIGN, 'demo-03', people=[colleague])")
    page.context.set_offline(True)
    workbench.focus_slot(5, "ガ")
    workbench.press_keys("r", "l", "r")
    page.context.set_offline(False)
    expect(page.locator("#write-error-message")).to_contain_text("assigned to colleague")
    page.get_by_role("button", name="Unlock and save").click()
    assert list(shared_project.export_document(workbench, "demo-03").slots) == [(5, "ガ"), (5, "ヲ")]


def test_flagging_a_read_only_document_shows_the_denial_reason(shared_project, page):
    workbench = shared_project.open_document(page, "demo-05")
    run_on_server(shared_project, "change(project, Action.EXCLUDE, 'demo-05')")
    workbench.reload_page().press_keys("X")
    expect(page.locator("#toast")).to_have_text("This document is excluded, so it cannot be changed.")
    expect(page.locator("#prompt")).to_be_hidden()
    assert workbench.document == "demo-05"


def test_finishing_with_proposals_empty_asks_first_and_shows_the_advice(shared_project, page):
    workbench = shared_project.open_document(page, "demo-04")
    workbench.press_keys("d", "N", "N")
    expect(page.locator("#discarded")).to_contain_text("放つ")
    expect(page.locator("#discard [data-rule=missing-argument]").first).to_be_visible()
    assert_accessible(page)
    workbench.press_keys("Enter")
    expect(page.locator("#discard")).to_be_hidden()
    assert shared_project.export_document(workbench, "demo-04", mode_option=None) is None
    workbench.press_keys("N", "y")
    assert shared_project.export_document(workbench.wait_until_ready(), "demo-04", mode_option=None).slots == {}


def test_the_outbox_of_a_0_2_page_is_sent(create_demo, page):
    project = create_demo("Outbox", knp=demo(1))
    workbench = project.open_document(page, "demo-01")
    config = json.loads(page.locator("#config").text_content())
    for write in json.loads(OUTBOX_0_2.read_text("utf-8")):
        write["document"] = config["first"]["id"]
        entry = f"tenioha:{config['owner']}:outbox:{write['key']}", json.dumps(write)
        page.evaluate("entry => localStorage.setItem(...entry)", entry)
    assert list(project.export_document(workbench.reload_page(), "demo-01", mode_option=None).slots) == [(2, "ガ")]


@pytest.mark.parametrize("action", WITHDRAWALS)
def test_review_neither_resumes_nor_opens_a_document_that_was_withdrawn(create_demo, page, action):
    def withdraw_document(name):
        run_on_server(project, WITHDRAWALS[action].format(name=name))

    project = create_demo(action, knp=demo(6))
    run_on_server(project, "annotate(project, User.objects.get(is_superuser=True), {}, 'demo-01')")  # ends the tutorial
    opened = open_review(page, project)[0].document
    withdraw_document(opened)
    workbench, prefetched = open_review(page, project)
    assert workbench.document not in ("", opened)
    withdraw_document(prefetched)
    workbench.press_keys("s")
    expect(page.locator("#toast")).to_contain_text(f"{prefetched}: This document")
    assert workbench.wait_until_ready().document not in ("", opened, prefetched)
    workbench.wait_for_save_state("saved")


def test_a_prefetched_document_that_was_doubled_opens_as_double(create_demo, page):
    project = create_demo("Doubled", knp=demo(3))
    workbench, prefetched = open_review(page, project)
    assert run_on_server(project, f"print(change(project, Action.DOUBLE, {prefetched!r}))").strip() == "1"
    workbench.press_keys("s")
    expect(page.locator("#selection-reason")).to_contain_text("Two people annotate this")
    assert workbench.document == prefetched
