import pytest

from pas_core.knp.marks import Rels
from tests.support import demo, import_text, run_jobs


@pytest.fixture
def client(project, annotator, signed_in):
    """An annotator's, in a project of three documents with the small model's proposals."""
    import_text(project, demo(3), rels=Rels.IGNORE)
    run_jobs()
    return signed_in(annotator)
