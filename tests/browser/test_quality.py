from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness.workbench import Workbench, create_project, wait_for_jobs
from pas_core.knp.reader import read_knp
from pas_core.knp.writer import write_knp
from pas_core.slots import Target
from tests.support import demo


def test_a_mistake_in_imported_gold_is_found_and_corrected_with_one_key(site, page, tmp_path):
    first, *others = read_knp(demo(10))
    corrupted_knp = write_knp(first, {**first.slots, (2, "ヲ"): (Target(None, "読者"),)})
    (tmp_path / "gold.knp").write_text(corrupted_knp + "".join(document.knp for document in others))
    project = create_project(site, page, "Mistakes")
    site.command("import_corpus", "Mistakes", tmp_path / "gold.knp")
    wait_for_jobs(page, project)
    page.click("#look")
    page.click("#mistakes")

    workbench = Workbench(page).wait_until_ready()
    while workbench.document:
        if (workbench.document, workbench.focus) == ("demo-01", (2, "ヲ")):
            expect(page.locator("#suspect")).to_contain_text("「りんご」")
            workbench.press_keys("1")
        workbench.press_keys("Enter")
        workbench.wait_until_ready()
    expect(page.locator("#placeholder")).to_contain_text("No likely mistake is waiting.")
    site.command("export_corpus", "Mistakes", tmp_path / "out")
    assert (tmp_path / "out/gold.knp").read_text() == demo(10)


def test_the_admin_sees_the_quality_and_can_compare_and_roll_back(site, page, tmp_path):
    (tmp_path / "gold.knp").write_text(demo())
    (tmp_path / "new.knp").write_text(demo().replace("demo-", "new-"))
    project = create_project(site, page, "Versions")
    site.command("import_corpus", "Versions", tmp_path / "gold.knp")
    site.command("import_corpus", "Versions", tmp_path / "new.knp", "--rels", "ignore")
    site.command("retrain", "Versions")
    wait_for_jobs(page, project)
    expect(page.locator("#quality")).to_contain_text("This is only what the model expects.")
    expect(page.get_by_role("img")).to_have_accessible_name("Quality against effort")
    assert [v["id"] for v in Axe().run(page).response["violations"] if v["impact"] in ("serious", "critical")] == []

    page.goto(f"{project}models/")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#comparison")).to_contain_text("starter")
    page.click("#pin-0")
    expect(page.get_by_role("rowheader", name="starter")).to_contain_text("live")
    page.click("#unpin")
    expect(page.locator("#pin-0")).to_have_text("Pin")

    # The gold has one evaluation document, which a stray key must not change.
    page.goto(f"{project}documents/?show=evaluation")
    page.get_by_role("link", name="demo-").click()
    workbench = Workbench(page).wait_until_ready()
    expect(page.locator("#evaluation")).to_be_visible()
    workbench.press_keys("a")
    expect(page.locator("#toast")).to_contain_text("locked")
    expect(page.locator("#grid .corrected")).to_have_count(0)
    page.get_by_role("button", name="Unlock").click()
    workbench.press_keys("w")
    expect(page.locator("#grid .corrected")).to_have_text("不特定:状況")
