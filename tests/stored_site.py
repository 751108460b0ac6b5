"""A site as a release stored it, for later releases to open.

`python -m tests.stored_site FOLDER` makes one from the demo. Once a release is out, its folder is never made again.
"""

import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())


def exported(path):
    """The files of an export, from its folder or its zip."""
    return {file.name: file.read_bytes() for file in (path if path.is_dir() else zipfile.Path(path)).iterdir()}


def _work(out, scratch):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection

    from annotation.learning.schedule import request_retrain
    from annotation.models import Project, Role
    from annotation.releases.publishing import request_release
    from annotation.team.comments import add_comment
    from pas_core.corpus.demo import demo_knp
    from pas_core.knp.reader import read_knp
    from pas_core.relations import CORE_CASES
    from tests.support import demo, document, import_text, run_jobs, set_slot
    from tests.team import annotate, exophor, member
    from webapp.data import prepare_database

    (scratch / "gold.knp").write_text(demo(5), encoding="utf-8")
    call_command("train", scratch / "gold.knp", "--out", scratch / "starter", "--system", "ouchi2015")
    prepare_database()
    project, admin = Project.objects.create(name="Demo", system="ouchi2015"), User.objects.create_superuser("admin")
    annotator = member(project, "annotator", Role.ANNOTATOR)
    import_text(project, demo_knp(), "demo.knp")
    run_jobs()
    for parsed in read_knp(demo_knp())[:8]:
        slots = {slot: targets for slot, targets in parsed.slots.items() if slot[1] in CORE_CASES}
        annotate(project, annotator, slots, parsed.name)
    for targets in (exophor("読者"), None, exophor("著者")):
        set_slot(project, annotator, "demo-10", 2, "ガ", targets)
    add_comment(document(project, "demo-10"), annotator, (2, "ガ"), "誰？", "key", is_question=True)
    request_retrain(project)
    request_release(project, admin, "v1")
    run_jobs()
    project.jobs.update(worker="")  # the name of this machine
    call_command("backup", scratch / "backup.zip")
    shutil.unpack_archive(scratch / "backup.zip", scratch / "backup")  # packed again below, with its models deflated
    call_command("export_corpus", "Demo", scratch / "export", "--with-proposals")
    connection.cursor().execute("VACUUM")
    connection.close()
    shutil.rmtree(scratch / "data" / "broker")
    for name in ("secret_key", "setup.lock"):
        (scratch / "data" / name).unlink(missing_ok=True)
    for name in ("backup", "data", "export"):
        shutil.make_archive(out / name, "zip", scratch / name)


if __name__ == "__main__":
    import django

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="webapp.settings", DATABASE_URL="", REDIS_URL="", TENIOHA_S3_BUCKET="")
        os.environ.update(TENIOHA_DATA=f"{folder}/data", TENIOHA_STARTER=f"{folder}/starter")
        django.setup()
        _work(Path(sys.argv[1]), Path(folder))
