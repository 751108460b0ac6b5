import re

import pytest

from pas_core.corpus.coverage import MIN_GAP_DOCUMENTS, MIN_GAP_PHRASES
from pas_core.corpus.meaning import labelled_documents
from pas_core.corpus.sources import open_corpus
from pas_core.knp.marks import Rels
from pas_core.relations import ALL_LAYERS, NO_LAYERS, Layer
from tests.knp_samples import rel, sentence

RELATIONS = {Layer.CORE: "ガ", Layer.CASES: "デ", Layer.NOUNS: "ノ", Layer.COREFERENCE: "="}


def make_documents(layers, count, prefix="d", sentence_count=1):
    """Each sentence has one verb, with a tag in each of `layers`."""
    tags = "".join(rel(RELATIONS[layer], "著者") for layer in layers)
    return "".join(sentence(f"{prefix}{n}-{s}", tags) for n in range(count) for s in range(sentence_count))


@pytest.fixture
def read_labels(tmp_path):
    def read(text, rels=None):
        (tmp_path / "x.knp").write_text(text)
        with open_corpus([tmp_path]) as corpus:
            labelled = list(labelled_documents(corpus, rels))
        assert [document.name for document, _ in labelled] == list(dict.fromkeys(re.findall(r"S-ID:(\w+)", text)))
        return [labels for _, labels in labelled]

    return read


@pytest.mark.parametrize(
    ("layers", "count", "sentence_count", "expected"),
    [
        (Layer.COREFERENCE, 1, 3, Layer.COREFERENCE),
        (Layer.COREFERENCE, 3, 1, Layer.COREFERENCE),
        (Layer.COREFERENCE, 2, 1, ALL_LAYERS),
        (Layer.CORE, MIN_GAP_DOCUMENTS, 1, Layer.CORE),
        (Layer.CORE, MIN_GAP_DOCUMENTS - 1, 1, ALL_LAYERS),
        (~Layer.NOUNS, 1, MIN_GAP_PHRASES // 3, ~Layer.NOUNS),
        (ALL_LAYERS, 50, 1, ALL_LAYERS),
    ],
)
def test_a_layer_is_complete_unless_enough_text_lacks_its_tags(read_labels, layers, count, sentence_count, expected):
    labels = read_labels(make_documents(layers, count, sentence_count=sentence_count))
    assert [document_labels.complete for document_labels in labels] == [expected] * count


def test_the_tags_stay_judged_and_only_an_unannotated_layer_is_unjudged(read_labels):
    (labels,) = read_labels(make_documents(Layer.COREFERENCE, 1, sentence_count=3))
    assert (labels.get(2, "=")[0].text, labels.get(0, "="), labels.get(2, "ガ")) == ("著者", (), None)


def test_each_part_of_a_mixed_corpus_has_its_own_layers(read_labels):
    parts = [(ALL_LAYERS, 5), (Layer.CORE, 15), (NO_LAYERS, 2), (Layer.CORE, 15), (ALL_LAYERS, 1), (Layer.NOUNS, 4)]
    text = "".join(make_documents(layers, count, f"p{index}x") for index, (layers, count) in enumerate(parts))
    assert [labels.complete for labels in read_labels(text)] == [
        layers for layers, count in parts for _ in range(count)
    ]


def test_asking_for_gold_overrides_the_inference(read_labels):
    assert {labels.complete for labels in read_labels(make_documents(Layer.COREFERENCE, 30), Rels.GOLD)} == {ALL_LAYERS}


def test_many_untagged_verbs_after_a_tagged_first_sentence_are_unjudged(read_labels):
    (labels,) = read_labels(make_documents(ALL_LAYERS, 1) + "".join(sentence(f"d0-{n}") for n in (1, 2, 3)))
    assert (labels.get(2, "ガ")[0].text, labels.get(5, "ガ")) == ("著者", None)
