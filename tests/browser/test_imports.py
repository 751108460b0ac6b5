from playwright.sync_api import expect

from benchmarks.harness.workbench import create_project
from pas_core.relations import Layer
from tests.knp_samples import sentence


def test_a_failed_paste_survives_a_later_import_and_can_be_corrected(site, page, tmp_path):
    project_url = create_project(site, page, "Imports", Layer.CORE, "")
    page.goto(f"{project_url}imports/")
    truncated = sentence()[:-4]
    page.fill("[name=text]", truncated)
    page.click("form.fields button.primary")
    (tmp_path / "later.knp").write_text(sentence("e-1"))
    page.set_input_files("[name=uploads]", tmp_path / "later.knp")
    page.click("form.fields button.primary")

    reports = page.locator(".report")
    expect(reports).to_contain_text(["later.knp", "ends before EOS"])
    page.get_by_role("link", name="Put this text back in the form").click()
    expect(page.locator("[name=text]")).to_have_value(truncated)
    page.fill("[name=text]", sentence())
    page.click("form.fields button.primary")
    expect(reports).to_contain_text(["Added 1", "later.knp", "ends before EOS"])
