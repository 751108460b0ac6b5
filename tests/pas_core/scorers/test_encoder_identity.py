import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import BertConfig, BertModel

from pas_core.errors import InputError
from pas_core.scorers.neural.encoder.identity import XLMR_BASE
from pas_core.scorers.registry import STARTER, load_model, train_model

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trained_model(demo_gold, tiny_encoder):
    return train_model(demo_gold, encoder=str(tiny_encoder), epochs=1)


@pytest.fixture(scope="module")
def expected_encodings(trained_model, demo):
    return list(trained_model.encode(demo))


@pytest.fixture
def encoder_directory(tiny_encoder, tmp_path):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


@pytest.fixture
def other_encoder_directory(tiny_encoder, tmp_path):
    """The same tokenizer and shapes, with other weights."""
    directory = shutil.copytree(tiny_encoder, tmp_path / "other")
    torch.manual_seed(1)
    BertModel(BertConfig.from_pretrained(directory)).save_pretrained(directory)
    return directory


@pytest.fixture
def model_directory(trained_model, encoder_directory, tmp_path):
    """A model that names `encoder_directory`, which the test may damage."""
    trained_model.save(tmp_path / "model")
    update_settings(tmp_path / "model", encoder=str(encoder_directory))
    return tmp_path / "model"


def update_settings(model_directory, **values):
    manifest = json.loads((model_directory / "model.json").read_text())
    manifest["settings"].update(values)
    (model_directory / "model.json").write_text(json.dumps(manifest))


def convert_to_release_0_2(model_directory):
    manifest = json.loads((model_directory / "model.json").read_text())
    manifest["settings"] = {key: manifest["settings"][key] for key in ("encoder", "head", "calibration")}
    (model_directory / "model.json").write_text(json.dumps(manifest))


def encode_documents(model_directory, documents, override=None):
    return list(load_model(model_directory, encoder=override and str(override)).encode(documents))


@pytest.mark.parametrize("is_release_0_2", [False, True])
def test_rejects_an_encoder_without_its_tokenizer_file(model_directory, encoder_directory, demo, is_release_0_2):
    if is_release_0_2:
        convert_to_release_0_2(model_directory)
    for file_name in ("tokenizer.json", "tokenizer_config.json"):
        (encoder_directory / file_name).unlink()
    with pytest.raises(InputError, match=r"tokenizer has 5 tokens.*tokenizer\.json"):
        encode_documents(model_directory, demo)


def test_rejects_training_on_a_checkpoint_with_missing_weights(encoder_directory, demo_gold):
    weights = load_file(encoder_directory / "model.safetensors")
    del weights["encoder.layer.1.output.dense.weight"]
    save_file(weights, encoder_directory / "model.safetensors", {"format": "pt"})
    with pytest.raises(InputError, match=r"lacks the weight encoder\.layer\.1\.output\.dense\.weight"):
        train_model(demo_gold, encoder=str(encoder_directory), epochs=1)


def test_rejects_other_weights_of_the_same_shape(model_directory, other_encoder_directory, demo):
    update_settings(model_directory, encoder=str(other_encoder_directory))
    with pytest.raises(InputError, match="is not the encoder that this model was trained with"):
        encode_documents(model_directory, demo)


def test_rejects_a_tokenizer_with_other_token_ids(model_directory, encoder_directory, demo):
    tokenizer = json.loads((encoder_directory / "tokenizer.json").read_text())
    vocabulary = tokenizer["model"]["vocab"]
    vocabulary["が"], vocabulary["を"] = vocabulary["を"], vocabulary["が"]
    (encoder_directory / "tokenizer.json").write_text(json.dumps(tokenizer))
    with pytest.raises(InputError, match="is not the encoder that this model was trained with"):
        encode_documents(model_directory, demo)


@pytest.mark.parametrize("is_release_0_2", [False, True])
def test_applies_the_override_only_to_the_encoder_that_it_matches(
    model_directory, encoder_directory, other_encoder_directory, expected_encodings, demo, is_release_0_2
):
    if is_release_0_2:
        convert_to_release_0_2(model_directory)
    assert encode_documents(model_directory, demo, other_encoder_directory) == expected_encodings

    moved_directory = encoder_directory.rename(encoder_directory.with_name("moved"))
    assert encode_documents(model_directory, demo, moved_directory) == expected_encodings
    with pytest.raises(InputError, match="other is not the encoder that this model was trained with"):
        encode_documents(model_directory, demo, other_encoder_directory)


def test_pins_the_default_encoder_in_a_model_of_release_0_2(tmp_path):
    convert_to_release_0_2(shutil.copytree(STARTER, tmp_path / "model"))
    assert load_model(tmp_path / "model").reader.identity == XLMR_BASE


def test_stores_a_relative_encoder_path_as_absolute(encoder_directory, demo_gold, demo, tmp_path, monkeypatch):
    monkeypatch.chdir(encoder_directory.parent)
    model = train_model(demo_gold, encoder=encoder_directory.name, epochs=1)
    model.save(tmp_path / "model")
    monkeypatch.chdir(tmp_path / "model")
    assert encode_documents(tmp_path / "model", demo) == list(model.encode(demo))
