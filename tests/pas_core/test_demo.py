import rhoknp

from pas_core.corpus.demo import demo_knp
from pas_core.knp.marks import Mark, Rels, read_mark
from pas_core.knp.reader import read_knp
from pas_core.relations import AUTHOR, CORE_CASES, MODES, OPTIONAL, READER, SOMEONE, Layer, layer_of
from pas_core.slots import Target

DOCUMENTS = read_knp(demo_knp())
TARGETS = [(document, target) for document in DOCUMENTS for slot in document.slots.values() for target in slot]


def test_the_demo_has_twenty_documents_of_three_sentences():
    assert [document.name for document in DOCUMENTS] == [f"demo-{number:02}" for number in range(1, 21)]
    assert {len(document.sentences) for document in DOCUMENTS} == {3}


def test_rhoknp_reads_the_same_phrases_and_tags():
    for document in DOCUMENTS:
        phrases = rhoknp.Document.from_knp(document.knp).base_phrases
        assert [phrase.text for phrase in phrases] == [phrase.surface for phrase in document.phrases]
        assert sum(len(phrase.rel_tags) for phrase in phrases) == sum(map(len, document.slots.values()))


def test_every_link_reaches_the_phrase_that_its_string_names():
    for document, target in TARGETS:
        assert not target.dangling
        assert target.phrase is None or target.text == document.phrases[target.phrase].target_string


def test_every_sentence_says_that_its_labels_are_a_models():
    for document in DOCUMENTS:
        assert read_mark(document) == Mark(Rels.PROPOSALS)
        assert all("model-labelled" in document.lines[sentence.line] for sentence in document.sentences)


def test_the_demo_shows_every_layer_mode_and_mark():
    relations = {relation for document in DOCUMENTS for _, relation in document.slots}
    assert set(map(layer_of, relations)) == set(Layer)
    assert relations >= {*CORE_CASES, "ニツイテ", "=構"}
    assert {target.mode for _, target in TARGETS} == {"", *MODES}
    assert {target.text for _, target in TARGETS} >= {AUTHOR, READER, SOMEONE, f"{SOMEONE}1", OPTIONAL}
    assert any(target.approximate for _, target in TARGETS)
    assert any(document.memos for document in DOCUMENTS)


def test_the_first_document_has_the_four_arguments_that_the_tour_teaches():
    phrases, slots = DOCUMENTS[0].phrases, DOCUMENTS[0].slots
    gave, big, ate = (sentence.phrases[-1] for sentence in DOCUMENTS[0].sentences)
    assert phrases[slots[gave, "ガ"][0].phrase].surface == "友達が"
    assert phrases[slots[big, "ガ"][0].phrase].surface == "りんごは"
    assert slots[ate, "ガ"] == (Target(None, AUTHOR),)
    assert slots[ate, "ヲ"] == slots[big, "ガ"]
