"""Entry points tune their process, and importing any other module does not."""

import json
import os
import subprocess
import sys

import pytest

from benchmarks.harness.site import ROOT
from pas_core.tuning import GC_THRESHOLD, KERNEL_CACHE_VARIABLES

pytestmark = pytest.mark.slow

PRINT_STATE = f"""
import gc, json, os
print(json.dumps([gc.get_threshold()[0], [os.environ.get(name) for name in {KERNEL_CACHE_VARIABLES}]]))
"""


@pytest.fixture
def get_state_after(tmp_path):
    """Return a function that runs a script in a new process, and returns its GC threshold and cache capacities."""

    def run_script(script, **variables):
        environment = {name: value for name, value in os.environ.items() if name not in KERNEL_CACHE_VARIABLES}
        environment |= {"TENIOHA_DATA": str(tmp_path), **variables}
        output = subprocess.check_output([sys.executable, "-c", script + PRINT_STATE], env=environment, cwd=ROOT)
        return json.loads(output.splitlines()[-1])

    return run_script


def test_importing_the_packages_leaves_the_process_unchanged(get_state_after):
    assert get_state_after("import webapp.cli, pas_core.scorers.neural.compute") == get_state_after("")


def test_a_command_tunes_its_process_and_keeps_a_capacity_that_the_user_set(get_state_after):
    script = "import sys, webapp.cli; sys.argv = ['tenioha', 'version']; webapp.cli.main()"
    assert get_state_after(script, LRU_CACHE_CAPACITY="7") == [GC_THRESHOLD, ["128", "7"]]


def test_the_wsgi_application_tunes_its_process(get_state_after):
    assert get_state_after("import webapp.wsgi") == [GC_THRESHOLD, ["128", "128"]]
