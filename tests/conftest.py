import os
import tarfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from annotation.models import Project, Role
from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS
from pas_core.scorers.registry import train_model
from pas_core.slots import Labels
from pas_core.tuning import tune_process
from tests.derived import check_derived_columns

hypothesis.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
hypothesis.load_profile("seeded")


def pytest_configure():
    tune_process()


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="a folder with corpora/, knp-cases/ and tools/, to check against")
    parser.addoption("--api-examples", type=int, default=5, help="how many requests of each kind schemathesis makes")


# A test gets these markers from the fixtures that it uses.
FIXTURE_MARKERS = {"browser": "browser", "shipped": "encoder", "shared": "slow"}


@pytest.hookimpl(tryfirst=True)  # before the selection by marker
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture_name in FIXTURE_MARKERS.keys() & item.fixturenames:
            item.add_marker(FIXTURE_MARKERS[fixture_name])
    # On PostgreSQL, a test that uses no database would only repeat its run on SQLite.
    if os.environ.get("TEST_DATABASE_URL"):
        items[:] = [item for item in items if {"db", "transactional_db"} & set(item.fixturenames)]


@pytest.fixture(scope="session")
def shared(request):
    return request.config.getoption("--shared") or pytest.skip("needs --shared")


@pytest.fixture(scope="session")
def corpora(shared, tmp_path_factory):
    """KWDLC, WAC and J-CRe3, unpacked."""
    folder = tmp_path_factory.mktemp("corpora")
    for name in ("kwdlc", "wac", "jcre3"):
        with tarfile.open(shared / "corpora" / f"{name}.tar.gz") as archive:
            archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """A real model with no pretrained encoder. It has seen the first half of the demo, and errs on the rest."""
    folder = tmp_path_factory.mktemp("small-model")
    documents = read_knp(demo_knp())[:10]
    train_model([(document, Labels(document.slots, ALL_LAYERS)) for document in documents], encoder=None).save(folder)
    return folder


@pytest.fixture
def admin(transactional_db):
    return User.objects.create_user("admin")


@pytest.fixture
def annotator(project):
    user = User.objects.create_user("annotator")
    project.memberships.create(user=user, role=Role.ANNOTATOR)
    return user


@pytest.fixture
def project(admin, settings, small_model):
    """An empty project whose starter is the small model. `tests.support` fills it and runs its jobs."""
    settings.TENIOHA_STARTER = small_model
    project = Project.objects.create(name="Test")
    project.memberships.create(user=admin, role=Role.ADMIN)
    yield project
    check_derived_columns()


@pytest.fixture
def own_storage(settings, tmp_path):
    """Other tests share one, and leave their files in it."""
    default = settings.STORAGES["default"]
    options = {**default["OPTIONS"], "location": tmp_path / "files"}
    settings.STORAGES = {**settings.STORAGES, "default": {**default, "OPTIONS": options}}
