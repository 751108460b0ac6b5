import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from annotation.models import Census, Judgement, Project
from annotation.operations import files
from annotation.operations.backups import MANIFEST, back_up, restore
from pas_core.errors import InputError
from tests.support import at_once, demo, import_text, set_slot
from tests.webapp.furnished import furnish

pytestmark = pytest.mark.usefixtures("own_storage")


def everything():
    tables = [apps.get_model("auth.User"), *apps.get_app_config("annotation").get_models()]
    names = [name for folder in ("models", "releases") for name in files.walk(folder)]
    return [list(table.objects.order_by("pk").values()) for table in tables if table is not Census], sorted(names)


def wipe():
    call_command("flush", interactive=False, stdout=io.StringIO())
    for name in everything()[1]:
        default_storage.delete(name)


def test_a_restored_site_has_every_row_and_file_and_goes_on_from_there(project, admin, tmp_path):
    furnish(project, admin)
    before = everything()
    back_up(tmp_path / "site.zip")
    wipe()
    restore(tmp_path / "site.zip")
    assert everything() == before
    last = Judgement.objects.latest("pk").pk
    assert set_slot(project, admin, "demo-05", 2, "ガ", ()).pk > last


def test_people_work_during_a_backup_and_it_holds_one_moment(project, admin, tmp_path):
    import_text(project, demo(2))
    written = []

    def work():
        written.append(set_slot(project, admin, "demo-01", 2, "ガ", ()))
        connection.close()

    def meanwhile(stage, *_):
        if stage == "Copying documents":
            with ThreadPoolExecutor() as pool:
                pool.submit(work).result()

    tables = back_up(tmp_path / "site.zip", meanwhile)["tables"]
    assert (len(written), tables["annotation.Judgement"]["rows"]) == (1, 0)


def test_a_file_that_is_lost_is_reported_and_all_else_is_backed_up(project, admin, tmp_path):
    furnish(project, admin)
    default_storage.delete(lost := project.releases.get().file)
    before = everything()
    with pytest.raises(CommandError, match=f"has lost {lost}"):
        call_command("backup", tmp_path / "site.zip", stdout=io.StringIO())
    wipe()
    restore(tmp_path / "site.zip")
    assert everything() == before


def test_a_model_that_is_pruned_during_a_backup_fails_it(project, tmp_path):
    project.versions.create(number=1, checkpoint="0" * 64)

    def prune(_):
        project.versions.update(checkpoint="", is_pruned=True)

    with pytest.raises(InputError, match="try again"):
        back_up(tmp_path / "site.zip", lambda *_: at_once(prune, 1))
    assert not [*tmp_path.iterdir()]


def test_neither_a_backup_nor_a_restore_overwrites_anything(project, tmp_path):
    back_up(tmp_path / "site.zip")
    with pytest.raises(InputError, match="exists"):
        back_up(tmp_path / "site.zip")
    with pytest.raises(InputError, match="never overwrites"):
        restore(tmp_path / "site.zip")


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("tables/annotation.DocumentText.jsonl", lambda data: data.splitlines()[0], "damaged"),
        ("tables/annotation.Import.jsonl", lambda data: b"[99" + data[data.index(b",") :], "damaged"),
        (MANIFEST, lambda data: data.replace(b'"files": []', b'"files": ["../x"]'), "damaged"),
        (MANIFEST, lambda data: data.replace(b'"migration": "', b'"migration": "9'), "newer"),
    ],
)
def test_a_bad_backup_restores_nothing(project, tmp_path, member, change, cause):
    import_text(project, demo(2))
    back_up(tmp_path / "site.zip")
    with zipfile.ZipFile(tmp_path / "site.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, change(good.read(name)) if name == member else good.read(name))
        bad.writestr("files/../x", "")
    wipe()
    with pytest.raises(InputError, match=cause):
        restore(tmp_path / "bad.zip")
    assert not Project.objects.exists()
