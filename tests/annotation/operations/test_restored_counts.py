import pytest

from annotation.models import Census, Document, Project
from annotation.operations.backups import restore
from annotation.search.index import candidates
from annotation.search.terms import text_terms
from annotation.triggers import find_missing_triggers
from tests.derived import check_derived_columns
from tests.stored_site import RELEASES

pytestmark = pytest.mark.slow


@pytest.mark.slow
@pytest.mark.parametrize("release_directory", RELEASES, ids=lambda directory: directory.name)
def test_a_backup_of_an_earlier_schema_is_counted_and_indexed(transactional_db, own_storage, release_directory):
    restore(release_directory / "backup.zip")
    assert find_missing_triggers() == set()
    assert Census.objects.total() == Document.objects.count() > 0
    check_derived_columns()
    document = Document.objects.earliest("pk")
    assert document.pk in candidates(Project.objects.get().pk, text_terms(document.opening[:4]), set(), 0, 10)
