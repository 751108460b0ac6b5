"""A GPU against the CPU of the same machine. Where there is one, the other tests of this folder run on it too."""

import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
import torch

import pas_core
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS, Layer
from pas_core.scorers.interface import Example
from pas_core.scorers.neural import compute
from pas_core.scorers.neural.encoding import Encoding
from pas_core.scorers.neural.head.chances import Curve
from pas_core.scorers.registry import STARTER, SYSTEMS, load_model, train_model
from pas_core.slots import Labels
from pas_core.text.drafts import Text
from pas_core.text.pipeline import load_parser

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")


@contextmanager
def running_on(hardware):
    """`cpu`, `cuda`, or `old cuda`, which has no bfloat16. A model is of use only within the block that loaded it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: hardware != "cpu")
        if hardware == "old cuda":
            patch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
        try:
            compute.device.cache_clear()
            compute.fast_dtype.cache_clear()
            yield
        finally:
            compute.device.cache_clear()
            compute.fast_dtype.cache_clear()


def overlap(ours, theirs):
    """The F1 of one set against the other, from 0 to 1."""
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def links(results):
    return {
        (at, *key, targets[0][:2]) for at, each in enumerate(results) for key, targets in proposed_slots(each).items()
    }


@pytest.fixture(scope="module")
def documents(demo, long_document, parsed):
    return [*demo, long_document, parsed([("猫", -1)]), parsed([])]


@pytest.mark.parametrize("gpu", ["cuda", "old cuda"])
def test_a_gpu_and_a_cpu_agree_and_can_use_each_others_encodings(gpu, documents):
    with running_on("cpu"):
        on_cpu = list(load_model().encode(documents))
    with running_on(gpu):
        model = load_model()
        assert model.head.output.is_cuda
        on_gpu = list(model.encode(documents))
        results = [links(model.propose(each, ALL_LAYERS)) for each in (on_cpu, on_gpu)]
    with running_on("cpu"):
        assert load_model().encoding_key == model.encoding_key
        expected, crossed = (links(load_model().propose(each, ALL_LAYERS)) for each in (on_cpu, on_gpu))

    vectors = [np.concatenate([Encoding.from_bytes(e).vectors for e in each]).ravel() for each in (on_cpu, on_gpu)]
    assert np.corrcoef(vectors)[0, 1] > 0.98
    assert min(overlap(expected, each) for each in (*results, crossed)) > 0.9


@pytest.mark.parametrize(("trainer", "user"), [("cuda", "cpu"), ("old cuda", "cpu"), ("cpu", "cuda")])
def test_a_model_that_was_trained_on_one_works_and_is_retrained_on_the_other(
    trainer, user, demo_gold, demo, tiny_encoder, f1, tmp_path
):
    with running_on(trainer):
        model = train_model(demo_gold, encoder=str(tiny_encoder))
        model.save(tmp_path / "trained")
        encodings = list(model.encode(demo))
    with running_on(user):
        loaded = load_model(tmp_path / "trained")
        assert loaded.encoding_key == model.encoding_key
        assert f1(demo, loaded.propose(loaded.encode(demo), Layer.CORE)) > 90
        retrained = loaded.retrain([Example(e, labels) for e, (_, labels) in zip(encodings, demo_gold, strict=True)])
        assert retrained.calibration[Layer.CORE] != Curve()
        retrained.save(tmp_path / "retrained")
    with running_on(trainer):
        assert f1(demo, load_model(tmp_path / "retrained").propose(encodings, Layer.CORE)) > 85


def test_a_retrain_on_empty_slots_alone_empties_them(fitted, demo):
    encodings = list(fitted.encode(demo))
    retrained = fitted.retrain([Example(encoding, Labels({}, ALL_LAYERS)) for encoding in encodings])
    before, after = (links(model.propose(encodings, Layer.CORE)) for model in (fitted, retrained))
    assert len(after) < 0.5 * len(before)


@pytest.mark.parametrize("gpu", ["cuda", "old cuda"])
def test_a_gpu_and_a_cpu_parse_text_alike(gpu, demo):
    texts = [*(document.surface for document in demo), "".join(document.surface for document in demo)]
    drafts = [Text(f"d{at}", text).draft() for at, text in enumerate(texts)]
    arcs = []
    for hardware in ("cpu", gpu):
        with running_on(hardware):
            parsed = [each for each, _ in load_parser(scorer=load_model()).parse(drafts, lambda *_: None)]
        assert list(map(pas_core.original_text, parsed)) == texts
        arcs.append({(d.name, p.surface, d.phrases[p.head].surface) for d in parsed for p in d.phrases})
    assert overlap(*arcs) > 0.9


@pytest.mark.parametrize("system", [system for system in SYSTEMS if system != "neural"])
def test_the_papers_systems_leave_the_gpu_alone(system):
    """Merely starting CUDA takes seconds and hundreds of megabytes of a GPU that others may be using."""
    script = """
import sys, torch, pas_core
from pas_core.corpus.demo import demo_knp
from pas_core.relations import ALL_LAYERS
from pas_core.scorers.registry import train_model
from pas_core.slots import Labels
examples = [(document, Labels(document.slots, ALL_LAYERS)) for document in pas_core.read_knp(demo_knp())]
assert "<rel" in pas_core.analyze(train_model(examples, sys.argv[1], epochs=1), demo_knp())
assert not torch.cuda.is_initialized()
"""
    subprocess.run([sys.executable, "-c", script, system], check=True, cwd=STARTER.parents[2])
