"""The distillation recipe, end to end, on the demo corpus and untrained encoders of one small layer."""

import gzip
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import hf_hub_download

from pas_core.corpus.demo import demo_knp
from pas_core.errors import InputError
from pas_core.knp.reader import read_knp
from pas_core.scorers.neural.encoder.identity import XLMR_BASE
from pas_core.scorers.neural.encoding import Encoding, describe
from pas_core.scorers.neural.windows import windows
from pas_core.scorers.registry import load_model
from scripts.starters import objectives, recipe
from scripts.starters.batches import build_batches, create_instance
from scripts.starters.datasets import load_batches, prepare_gold, prepare_unlabelled
from scripts.starters.export import export_model
from scripts.starters.network import Network, load_network
from scripts.starters.training import train_stage

pytestmark = [pytest.mark.slow, pytest.mark.encoder]
DOCUMENTS = read_knp(demo_knp())[:4]
SIZES = {"vocab_size": 250_002, "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def create_encoder(model, directory):
    model.save_pretrained(directory)
    shutil.copy(hf_hub_download(XLMR_BASE.name, "tokenizer.json", revision=XLMR_BASE.revision), directory)
    return recipe.PretrainedEncoder(str(directory), "main", 1)


@pytest.fixture(scope="module")
def work_directory(tmp_path_factory):
    """Holds the checkpoints of a teacher and both students, and the students' model directories."""
    directory = tmp_path_factory.mktemp("starters")
    corpus = directory / "corpus"
    for name in ("knp", "id"):
        (corpus / name).mkdir(parents=True)
    for document in DOCUMENTS:
        (corpus / "knp" / f"{document.name}.knp").write_text(document.knp, "utf-8")
    (corpus / "id/train.id").write_text("\n".join(document.name for document in DOCUMENTS))
    unlabelled_file = directory / "unlabelled.jsonl.gz"
    unlabelled_file.write_bytes(gzip.compress(json.dumps({"text": "雨が降った。傘を買って帰った。"}).encode()))

    torch.manual_seed(0)
    teacher_model = transformers.XLMRobertaForMaskedLM(transformers.XLMRobertaConfig(intermediate_size=64, **SIZES))
    student_model = transformers.BertModel(transformers.BertConfig(intermediate_size=64, **SIZES))
    teacher_encoder = create_encoder(teacher_model, directory / "teacher")
    encoders = {"teacher-lora": teacher_encoder, "accurate": teacher_encoder}
    encoders["fast"] = create_encoder(student_model, directory / "student")

    def get_local_file(encoder, file_name):
        return Path(encoder.name if encoder in encoders.values() else teacher_encoder.name, file_name)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recipe.PretrainedEncoder, "download_file", get_local_file)
        prepare_gold(corpus, corpus, unlabelled_file, directory)
        prepare_unlabelled(unlabelled_file, directory, 0, 1)
        for name, encoder in encoders.items():
            stage = recipe.STAGES[name]
            patch.setitem(
                recipe.STAGES, name, replace(stage, encoder=encoder, step_count=3, teachers=stage.teachers[-1:])
            )
            train_stage(name, directory)
        for name in ("accurate", "fast"):
            export_model(name, directory, corpus, directory / name)
        yield directory


@pytest.mark.parametrize("stage_name", ["accurate", "fast"])
def test_an_exported_model_encodes_as_its_training_network_does(work_directory, stage_name, tmp_path):
    document = DOCUMENTS[0]
    (batch,) = build_batches([create_instance(document, windows(describe(document))[0])], 100, random.Random(0))
    expected = load_network(work_directory, stage_name)(batch).phrases.vectors[0].cpu().numpy()
    load_model(work_directory / stage_name).save(tmp_path)
    (encoding,) = load_model(tmp_path).encode([document])
    assert np.corrcoef(expected.ravel(), Encoding.from_bytes(encoding).vectors.ravel())[0, 1] > 0.99


def test_the_distillation_loss_is_smallest_at_the_teachers_own_weights(work_directory, monkeypatch):
    monkeypatch.setattr(objectives, "_TEMPERATURE", 1.0)
    teacher = load_network(work_directory, "teacher-lora")
    other = Network(recipe.STAGES["teacher-lora"], work_directory)
    (batch,) = load_batches(work_directory, "unlabelled-0.pt")
    labels = objectives.compute_soft_labels([teacher], batch, keeps_states=False)
    teacher_loss, other_loss = (
        objectives.compute_distillation_loss(n.head, n(batch), labels) for n in (teacher, other)
    )
    assert teacher_loss < other_loss


@pytest.mark.parametrize("file_name", ["backbone.json", "backbone.safetensors", "tokenizer.json"])
def test_a_truncated_file_of_a_bundled_encoder_is_rejected(work_directory, tmp_path, file_name):
    file = shutil.copytree(work_directory / "fast", tmp_path / "model") / file_name
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(InputError, match="is damaged"):
        list(load_model(tmp_path / "model").encode(DOCUMENTS))
