import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import pas_core
from pas_core.errors import InputError
from pas_core.knp.marks import Rels, read_mark
from pas_core.knp.writer import write_knp
from pas_core.scorers.neural import compute
from pas_core.scorers.neural.encoder.word_table import find_table
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.registry import STARTER, load_model, train_model

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def with_encoder(demo_gold, tiny_encoder):
    return train_model(demo_gold, encoder=str(tiny_encoder))


def test_the_starter_is_at_most_15_mb():
    assert sum(file.stat().st_size for file in STARTER.iterdir()) <= 15_000_000


def test_the_library_analyses_knp_in_three_lines(shipped, demo, f1):
    analysed = pas_core.read_knp(pas_core.analyze(shipped, "".join(write_knp(document, {}) for document in demo)))
    proposals = [{key: pas_core.proposals.Proposal(t, 1) for key, t in each.slots.items()} for each in analysed]
    assert f1(demo, proposals) > 75
    assert {read_mark(document).rels for document in analysed} == {Rels.PROPOSALS}


def test_a_model_with_a_local_encoder_fits_and_comes_back_from_disk_the_same(with_encoder, demo, propose, f1, tmp_path):
    with_encoder.save(tmp_path)
    loaded = load_model(tmp_path)
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert loaded.encoding_key == with_encoder.encoding_key
    assert propose(loaded, demo) == propose(with_encoder, demo)
    assert f1(demo, propose(loaded, demo)) > 90


def test_training_changes_the_encoders_adapters_and_so_the_encoding_key(with_encoder, fitted, shipped):
    assert all(weight.any() for weight in with_encoder.reader.weights.values())
    assert len({with_encoder.encoding_key, fitted.encoding_key, shipped.encoding_key}) == 3


def test_the_encoder_can_be_loaded_from_another_folder(demo_gold, tiny_encoder, demo, tmp_path):
    original = shutil.copytree(tiny_encoder, tmp_path / "original")
    model = train_model(demo_gold, encoder=str(original), epochs=1)
    model.save(tmp_path / "model")
    expected = list(model.encode(demo))
    original.rename(tmp_path / "moved")
    with pytest.raises(InputError, match=r"cannot load the encoder .*copy the encoder's files"):
        list(load_model(tmp_path / "model", encoder=str(tmp_path)).encode(demo))

    stages = []
    moved = load_model(tmp_path / "model", encoder=str(tmp_path / "moved"))
    assert list(moved.encode(demo, lambda stage, *_: stages.append(stage))) == expected
    assert stages == ["Loading the encoder", "Encoding the text"]


def test_a_processor_without_bfloat16_gets_nearly_the_same_vectors(shipped_encodings, demo, f1, monkeypatch):
    """On x86, that is the encoder in 8 bits."""
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    compute.fast_dtype.cache_clear()
    try:
        plain = load_model()
        encodings = list(plain.encode(demo))
        assert f1(demo, plain.propose(encodings, pas_core.Layer.CORE)) > 75
    finally:
        compute.fast_dtype.cache_clear()
    ours, theirs = (
        np.concatenate([Encoding.from_bytes(each).vectors for each in found]).astype(float)
        for found in (encodings, shipped_encodings)
    )
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.98


def test_the_word_table_on_disk_gives_the_checkpoints_own_rows(tiny_encoder):
    file, name = tiny_encoder / "model.safetensors", "embeddings.word_embeddings"
    ids = torch.tensor([[7, 0, 7], [31, 2, 5]])
    assert torch.equal(find_table(file, name)(ids), load_file(file)[f"{name}.weight"][ids])
    assert find_table(file, "words") is None


def test_proposing_and_retraining_need_no_encoder(shipped_encodings, tmp_path):
    (tmp_path / "encoding").write_bytes(shipped_encodings[0])
    script = """
import pathlib, sys, pas_core
from pas_core.scorers.interface import Example
from pas_core.slots import Labels
assert "torch" not in sys.modules
encoding = pathlib.Path(sys.argv[1]).read_bytes()
model = pas_core.load_model().retrain([Example(encoding, Labels({(0, "ガ"): ()}))])
assert next(model.propose([encoding], pas_core.Layer.CORE))
assert "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "encoding"], check=True, cwd=STARTER.parents[2])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", None, "is not a model: cannot read model.json"),
        ("model.json", "[1", "is not a model: its model.json is damaged"),
        ("model.json", json.dumps({"format": 9, "system": "neural", "settings": {}}), "has format 9"),
        ("model.json", json.dumps({"format": 1, "system": "os", "settings": {}}), "no system called 'os'"),
        ("model.json", json.dumps({"format": 1, "system": "neural", "settings": {}}), "damaged or incomplete"),
        ("head.safetensors", "cut short", "damaged or incomplete"),
        ("encoder.safetensors", None, "damaged or incomplete"),
    ],
)
def test_a_folder_that_is_no_model_gets_a_clear_message(fitted, tmp_path, name, content, message):
    fitted.save(tmp_path)
    if content is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path)
