import json
import shutil

import pytest

from benchmarks.harness.site import Site
from tests.stored_site import RELEASES, exported

pytestmark = pytest.mark.slow

# The counts and search terms that an upgrade works out are those that the rows give.
DERIVED = """
from annotation.models import Activity, Completion, Project, SearchTerms
from annotation.search.index import terms_for
from annotation.document_loader import load_document_states
from tests.derived import check_derived_columns

check_derived_columns()
project = Project.objects.get()
for state in load_document_states(list(project.documents.values_list("pk", flat=True))):
    for part, terms in terms_for(project.pk, state.parsed, state.labels.slots).items():
        assert set(terms.split(" ")) <= set(SearchTerms.objects.get(pk=2 * state.document.pk + part).terms.split(" "))
finishes = Completion.objects.values("document", "annotator").distinct().count()
print(finishes, sum(Activity.objects.values_list("finished", flat=True)))
"""


@pytest.mark.parametrize("stored", RELEASES, ids=lambda folder: folder.name)
def test_the_data_folder_of_each_release_exports_the_same_and_its_model_still_learns(stored, tmp_path):
    shutil.unpack_archive(stored / "data.zip", tmp_path / "data")
    site = Site(tmp_path / "data")
    site.command("export_corpus", "Demo", tmp_path / "out", "--with-proposals")
    assert exported(tmp_path / "out") == exported(stored / "export.zip")
    finishes, counted = map(int, site.command("shell", "--no-imports", "-c", DERIVED).split())
    assert finishes == counted > 0
    result = json.loads(site.command("retrain", "Demo", "--json"))
    assert (result["version"], result["learned"]["documents"] > 5) == (2, True)


@pytest.mark.parametrize("stored", RELEASES[1:], ids=lambda folder: folder.name)
def test_the_backup_of_each_release_restores(stored, tmp_path):
    """test_large_stack.py restores the first one's."""
    site = Site(tmp_path / "data")
    site.command("restore", stored / "backup.zip")
    site.command("export_corpus", "Demo", tmp_path / "out", "--with-proposals")
    assert exported(tmp_path / "out") == exported(stored / "export.zip")
