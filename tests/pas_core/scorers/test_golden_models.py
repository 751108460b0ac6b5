"""The files of each system's models and its cached encodings, against tests/golden/.

Tensor names are the attribute names of torch modules, so renaming such an attribute makes stored models unreadable.
"""

import json

import pytest
from safetensors import safe_open
from safetensors.numpy import load as load_arrays

from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp
from pas_core.relations import ALL_LAYERS
from pas_core.scorers.registry import SYSTEMS, load_model, starter_folder, train_model
from pas_core.scorers.shibata2016.pretraining import train_preferences
from pas_core.slots import Labels
from tests.golden_files import assert_matches_golden, describe_types

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def documents():
    return read_knp(demo_knp())[:3]


def describe_directory(directory):
    """Return each file's tensor names, or for JSON its keys and types."""
    files = {}
    for path in sorted(directory.iterdir()):
        if path.suffix == ".safetensors":
            with safe_open(path, "numpy") as tensors:
                files[path.name] = sorted(tensors.keys())
        else:
            manifest = json.loads(path.read_text(encoding="utf-8"))
            files[path.name] = {**manifest, "settings": describe_types(manifest["settings"])}
    return files


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_trained_model_and_its_encoding(system, documents, tmp_path):
    examples = [(document, Labels(document.slots, ALL_LAYERS)) for document in documents]
    train_model(examples, system, encoder=None, epochs=1).save(tmp_path)
    (encoding,) = load_model(tmp_path).encode(documents[:1])
    encoding_types = {name: array.dtype.name for name, array in sorted(load_arrays(encoding).items())}
    assert_matches_golden(f"models/{system}.json", {"files": describe_directory(tmp_path), "encoding": encoding_types})


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_starter_is_saved_with_the_names_and_settings_that_it_shipped_with(system, tmp_path):
    starter_directory = starter_folder(system)
    load_model(starter_directory).save(tmp_path)
    for path in tmp_path.iterdir():
        if path.suffix == ".json":
            actual_settings = json.loads(path.read_bytes())["settings"]
            expected_settings = json.loads((starter_directory / path.name).read_bytes())["settings"]
            assert {key: actual_settings[key] for key in expected_settings} == expected_settings
            assert_matches_golden(f"models/{system}_starter_settings.json", list(actual_settings))
        else:
            with safe_open(path, "numpy") as actual, safe_open(starter_directory / path.name, "numpy") as expected:
                assert actual.keys() == expected.keys()


def test_selectional_preferences(tmp_path):
    preferences, _ = train_preferences(read_knp(demo_knp()), 1, lambda *_: None, 0)
    preferences.save(tmp_path)
    assert_matches_golden("models/preferences.json", describe_directory(tmp_path))
