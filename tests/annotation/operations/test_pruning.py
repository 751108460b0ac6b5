from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from annotation import jobs
from annotation.corpus.uploads import upload_corpus
from annotation.learning.retraining import retrain_job
from annotation.learning.versions import pin_version
from annotation.models import Document, Job, Judgement, Project
from annotation.operations import files, pruning
from annotation.operations.pruning import prune
from pas_core.errors import InputError
from tests.support import demo, import_text, run_jobs
from tests.webapp.furnished import furnish

pytestmark = pytest.mark.usefixtures("own_storage")


@pytest.fixture
def a_day_later(monkeypatch):
    return lambda: monkeypatch.setattr(pruning, "GRACE", timedelta(seconds=-1))


def stored():
    return {name for folder in ("models", "encodings", "releases", "uploads", "exports") for name in files.walk(folder)}


def test_only_what_nothing_names_goes_and_only_after_a_day(project, admin, a_day_later):
    furnish(project, admin)
    upload_corpus(project, admin, [ContentFile(b"x", name="waiting.knp")])
    needed = stored()
    assert len({name.split("/")[0] for name in needed}) == 5

    def cancel_once_saved(*_):
        if stored() != needed:
            jobs.cancel(project.jobs.get(kind=Job.Kind.TRAIN))

    with pytest.raises(jobs.Stopped):
        jobs.run_here(project, Job.Kind.TRAIN, retrain_job, cancel_once_saved)
    assert stored() > needed
    obsolete_encoding = f"encodings/neural1-abc/xx/{Document.objects.first().syntax_key}"
    for name in (obsolete_encoding, "encodings/e/ab/abc", "uploads/lost", "exports/9-1.zip", "releases/x.zip.1.draft"):
        default_storage.save(name, ContentFile(b"x"))
    assert prune().files == 0
    a_day_later()
    prune()
    assert stored() == needed


def test_the_files_of_another_database_are_left_alone(project, a_day_later):
    default_storage.save("releases/theirs.zip", ContentFile(b"x"))
    default_storage.save("owner", ContentFile(b"a newer database"))
    a_day_later()
    assert prune().files == 0
    assert default_storage.open("owner").read() == b"shared"  # so the newer one leaves ours alone too
    default_storage.delete("owner")
    assert prune().files == 1


def test_an_empty_database_takes_no_file_for_a_stray(transactional_db, a_day_later):
    """A command that is run without the site's DATABASE_URL makes one, in the site's data folder."""
    files.take_storage()
    default_storage.save("releases/theirs.zip", ContentFile(b"x"))
    a_day_later()
    assert prune().files == 0
    Project.objects.create(name="Test")
    assert prune().files == 1


def test_the_starter_the_live_version_and_the_last_ten_keep_their_files(project):
    import_text(project, demo(1))
    run_jobs()
    versions = [project.versions.create(number=number, checkpoint=str(number)) for number in range(1, 14)]
    pin_version(versions[1])
    assert prune().versions == 2
    assert sorted(project.versions.filter(is_pruned=True).values_list("number", flat=True)) == [1, 3]
    with pytest.raises(InputError, match="gone"):
        pin_version(versions[0])
    assert Project.objects.get().live_version == versions[1]


@pytest.mark.parametrize(("days", "is_erased"), [(29, False), (31, True)])
def test_a_deleted_project_is_erased_after_thirty_days(project, admin, a_day_later, days, is_erased):
    furnish(project, admin)
    Project.objects.filter(pk=project.pk).update(deleted_at=timezone.now() - timedelta(days))
    before = stored(), Judgement.objects.count(), Document.objects.count()
    a_day_later()
    assert prune().projects == is_erased
    assert (stored(), Judgement.objects.count(), Document.objects.count()) == ((set(), 0, 0) if is_erased else before)


def test_old_versions_whose_number_is_a_power_of_two_keep_their_files(project):
    for number in range(1, 20):
        project.versions.create(number=number, checkpoint=str(number))
    prune()
    assert sorted(project.versions.filter(is_pruned=True).values_list("number", flat=True)) == [1, 2, 3, 5, 6, 7, 9]
