import re
import subprocess
import sys
import zipfile

import pytest
import requests

from benchmarks.harness.site import ROOT, Site
from tests.support import demo

pytestmark = pytest.mark.slow


def test_the_wheel_serves_and_analyzes_without_the_checkout(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
        names = set(wheel.namelist())
    for package in ("pas_core", "annotation", "worker", "webapp"):
        sources = (path for path in (ROOT / package).rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        assert {path.relative_to(ROOT).as_posix() for path in sources if path.name[0] != "."} <= names

    # A script's own folder comes first on the import path, ahead of any other copy of the packages.
    (installed / "manage.py").write_text((ROOT / "manage.py").read_text())
    monkeypatch.setattr("benchmarks.harness.site.ROOT", installed)
    monkeypatch.chdir(tmp_path)
    site = Site(tmp_path / "data", PYTHONPATH="")
    (tmp_path / "in.knp").write_text(re.sub("<rel .*/>", "", demo(1)))
    site.command("analyze", "in.knp", "--out", "out", "--model", installed / "pas_core/scorers/ouchi2015/starter")
    assert '<rel type="ガ"' in (tmp_path / "out" / "in.knp").read_text()
    with site:
        assert "ログイン" in requests.get(f"{site.url}/login/", headers={"Accept-Language": "ja"}).text
        assert requests.get(f"{site.url}/static/js/workbench/main.js").ok
