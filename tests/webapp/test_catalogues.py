"""The Japanese catalogues cover the source, and their compiled files are current."""

import gettext
import shutil
import subprocess

import pytest
from django.core.management import call_command

from benchmarks.harness.site import ROOT
from tests.support import missing

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("domain", ["django", "djangojs"])]
CATALOGUE_DIRECTORY = "webapp/locale/ja/LC_MESSAGES"


@pytest.fixture(autouse=True)
def require_gettext():
    if not shutil.which("xgettext"):
        missing("needs GNU gettext")


def read_catalogue(mo_file):
    with mo_file.open("rb") as file:
        return {msgid: text for msgid, text in gettext.GNUTranslations(file)._catalog.items() if msgid}


def test_every_message_in_the_source_is_translated(domain, tmp_path, monkeypatch, settings):
    for package in ("annotation", "pas_core", "templates", "webapp", "worker"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.safetensors", "*.pyc"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "webapp/locale"]
    call_command("makemessages", locale=["ja"], domain=domain, no_obsolete=True, verbosity=0)
    po_file = tmp_path / CATALOGUE_DIRECTORY / f"{domain}.po"
    assert "\n#: " in po_file.read_text("utf-8")  # source locations, which the committed file lacks
    for selection in ("--untranslated", "--only-fuzzy"):
        assert subprocess.check_output(["msgattrib", selection, po_file], text=True) == ""


def test_the_compiled_catalogue_matches_its_source(domain, tmp_path):
    po_file = ROOT / CATALOGUE_DIRECTORY / f"{domain}.po"
    subprocess.run(["msgfmt", "--check-format", "--output-file", tmp_path / "compiled.mo", po_file], check=True)
    assert read_catalogue(po_file.with_suffix(".mo")) == read_catalogue(tmp_path / "compiled.mo")
