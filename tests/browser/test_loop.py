import json
import zipfile

import pytest
from playwright.sync_api import expect
from rhoknp import Document as Oracle

from benchmarks.harness.workbench import TIMEOUT_MS, Workbench, create_project, wait_for_jobs
from pas_core.scorers.registry import SYSTEMS
from tests.support import demo


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_loop_from_an_upload_through_corrections_and_a_retrain_to_a_download(site, page, tmp_path, system):
    project = create_project(site, page, f"Loop of {system}", system=system)
    (tmp_path / "demo.knp").write_text(demo(19))
    page.set_input_files("[name=uploads]", tmp_path / "demo.knp")
    page.select_option("[name=rels]", "ignore")
    page.click("form.fields button.primary")
    expect(page.locator(".report")).to_contain_text("Read 19 documents", timeout=TIMEOUT_MS)
    wait_for_jobs(page, project)

    # Every predicate that comes up is given the reader as its ガ, which the first model hardly ever proposes.
    workbench = Workbench(page).open_url(f"{project}review/")
    corrected = set()
    while len({name for name, _ in corrected}) < 8:
        name = workbench.document
        while workbench.document == name and workbench.focus:
            corrected.add((name, workbench.focus[0]))
            while workbench.focus[1] != "ガ":
                workbench.press_keys("h")
            workbench.press_keys("r", "Enter")
            workbench.wait_until_ready()
        if workbench.document == name:
            workbench.press_keys("s")
            workbench.wait_until_ready()
    workbench.wait_for_save_state("saved")

    def download_export():
        page.goto(f"{project}exports/")
        before = page.get_by_role("link", name="Download").count()
        page.click("#export-with-proposals")
        expect(page.get_by_role("link", name="Download")).to_have_count(before + 1, timeout=TIMEOUT_MS)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").first.click()
        with zipfile.ZipFile(download.value.path()) as archive:
            knp, sidecar = (archive.read(name).decode() for name in archive.namelist())
        texts = {}
        for sentence in knp.split("EOS\n")[:-1]:
            name = sentence.split()[1].removeprefix("S-ID:").rsplit("-", 1)[0]
            texts[name] = texts.get(name, "") + sentence + "EOS\n"
        readers = {
            (name, phrase.global_index)
            for name, text in texts.items()
            for phrase in Oracle.from_knp(text).base_phrases
            if [tag.target for tag in phrase.rel_tags if tag.type == "ガ"] == ["読者"]
        }
        slots = [slot for line in sidecar.splitlines() for slot in json.loads(line)["slots"]]
        return readers, {(slot["status"], slot.get("by"), slot.get("model")) for slot in slots}

    readers_before, origins = download_export()
    assert corrected <= readers_before
    assert {("corrected", "admin", "starter"), ("proposed", None, "starter")} <= origins

    page.goto(f"{project}models/")
    page.get_by_role("button", name="Retrain now").click()
    if system == "yoshino2013":  # these wrong answers overturn the little that it is sure of, so the gate objects
        page.click("#pin-1", timeout=TIMEOUT_MS)
    expect(page.get_by_role("rowheader", name="v1")).to_contain_text("live", timeout=TIMEOUT_MS)
    with page.expect_download() as download:
        page.get_by_role("row", name="v1").get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        manifest = next(name for name in archive.namelist() if name.endswith("model.json"))
        assert json.loads(archive.read(manifest))["system"] == system
    wait_for_jobs(page, project)

    readers_after, origins = download_export()
    assert corrected <= readers_after
    assert len(readers_after) > len(readers_before)
    assert {model for status, _, model in origins if status == "proposed"} == {"v1"}
