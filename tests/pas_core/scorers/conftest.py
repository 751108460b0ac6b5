import re

import pytest

from pas_core.corpus.demo import demo_knp
from pas_core.knp.reader import read_knp
from pas_core.metrics import Score
from pas_core.proposals import proposed_slots
from pas_core.relations import ALL_LAYERS
from pas_core.scorers.registry import load_model, train_model
from pas_core.slots import Labels


@pytest.fixture(scope="session")
def demo():
    return read_knp(demo_knp())


@pytest.fixture(scope="session")
def demo_gold(demo):
    return [(document, Labels(document.slots, ALL_LAYERS)) for document in demo]


@pytest.fixture(scope="session")
def long_document(demo):
    """The demo four times over as one document, with its sentences numbered afresh."""
    text, count = "", 0
    for document in demo * 4:
        own = document.knp
        for sentence in document.sentences:
            count += 1
            own = re.sub(rf'{sentence.sid}(?=[ "\n])', f"long-{count}", own)
        text += own
    (document,) = read_knp(text)
    return document


@pytest.fixture(scope="session")
def fitted(demo_gold):
    """A model with no encoder, trained on the demo."""
    return train_model(demo_gold, encoder=None)


@pytest.fixture(scope="session")
def shipped():
    return load_model()


@pytest.fixture(scope="session")
def shipped_encodings(shipped, demo):
    return list(shipped.encode(demo))


@pytest.fixture(scope="session")
def propose():
    return lambda model, documents, layers=ALL_LAYERS: list(model.propose(model.encode(documents), layers))


@pytest.fixture(scope="session")
def f1():
    def total(documents, proposals):
        score = Score()
        for document, each in zip(documents, proposals, strict=True):
            score.add(document, document.slots, proposed_slots(each))
        return score.f1()

    return total


@pytest.fixture(scope="session")
def parsed():
    """Makes a document of sentences, each a list of (word, head) pairs, with one noun to a phrase."""

    def document(*sentences):
        lines = []
        for number, sentence in enumerate(sentences, 1):
            lines.append(f"# S-ID:made-{number}")
            for word, head in sentence:
                lines += [f"* {head}D", f"+ {head}D", f"{word} {word} {word} 名詞 6 普通名詞 1 * 0 * 0 NIL"]
            lines.append("EOS")
        return read_knp("\n".join(lines))[0]

    return document


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, demo):
    """The folder of an untrained BERT of three layers that reads characters."""
    import torch
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    special = {name: f"[{name}]" for name in ("pad_token", "unk_token", "cls_token", "sep_token", "mask_token")}
    words = [*special.values(), *sorted({character for document in demo for character in document.surface})]
    characters = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, special["unk_token"]))
    characters.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    folder = tmp_path_factory.mktemp("encoder")
    PreTrainedTokenizerFast(tokenizer_object=characters, **special).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return folder
