import pytest

from annotation.models import Role
from pas_core.knp.marks import Rels
from tests.support import demo, import_text
from tests.team import member


@pytest.fixture
def team(project):
    """Two annotators and a reviewer, with four documents that nobody has begun."""
    import_text(project, demo(4), rels=Rels.IGNORE)
    return member(project, "annotator-1"), member(project, "annotator-2"), member(project, "reviewer-1", Role.REVIEWER)
