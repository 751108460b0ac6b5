import pytest

from annotation.models import Document, Project
from annotation.search import index
from annotation.search.phrases import PAGE, Query, precedents, search
from annotation.search.terms import text_terms
from pas_core.slots import Target
from tests.knp_samples import CAT, rel, sentence
from tests.support import import_text, set_slot, state

pytestmark = pytest.mark.slow


@pytest.fixture
def found(project):
    import_text(project, sentence(tags=CAT + rel("ニ", "不特定:人１")) + sentence("e-1").replace("魚", "100%"))
    import_text(Project.objects.create(name="Other"), sentence("other-1", rel("ガ", "著者")))
    return lambda **parts: [(hit.state.document.name, hit.phrase.index) for hit in search(project, Query(**parts))[0]]


def test_text_is_found_at_the_phrase_where_it_starts_and_is_no_pattern(found):
    assert found(text="が魚") == [("d", 0)]
    assert found(text="%") == [("e", 1)]


def test_a_lemma_finds_its_conjugated_forms(found):
    assert found(lemma="見る") == [("d", 2), ("e", 2)]


def test_an_exophor_is_found_with_or_without_its_number_and_in_the_relation_asked_for(found):
    assert found(exophor="不特定:人") == found(relation="ニ", exophor="不特定:人1") == [("d", 2)]
    assert found(exophor="不特定:人2") == found(relation="ガ", exophor="不特定:人") == []


def test_width_case_and_the_light_verb_make_no_difference(found, project):
    words = "ＡＢ１ ＡＢ１ ＡＢ１ 名詞 6 サ変名詞 2 * 0 * 0 NIL\nした した する 動詞 2 * 0 サ変動詞 16 タ形 10 NIL"
    import_text(project, f"# S-ID:w-1\n* -1D\n+ -1D {rel('ガ２', '不特定:人')}\n{words}\nEOS\n")
    queries = {"text": "ab1し"}, {"lemma": "AB1する"}, {"relation": "が2"}, {"relation": "ｶﾞ2", "exophor": "不特定：人"}
    assert [found(**query) for query in queries] == [[("w", 0)]] * 4
    assert found(lemma="猫する") == []


def test_the_index_gives_what_a_scan_would(project, monkeypatch):
    """More documents than PostgreSQL reads in order, with common, rare and scattered terms."""
    monkeypatch.setattr(index, "_PROBE", 7)
    numbers = range(400)
    animal = {number: "鯨" if number % 3 == 0 or number > 380 else "魚" for number in numbers}
    tagged = {number for number in numbers if number % 5 == 0 and not 50 < number < 330}
    texts = (sentence(f"n{n}-1", rel("ニ", "著者") * (n in tagged)).replace("魚", animal[n]) for n in numbers)
    import_text(project, "".join(texts))
    Document.objects.filter(name__in=[f"n{number}" for number in range(0, 200, 2)]).update(use="practice")
    corpus = [number for number in numbers if number % 2 or number >= 200]
    for words, slots, expected in (
        (text_terms("鯨"), set(), [n for n in numbers if animal[n] == "鯨"]),
        (text_terms("鯨"), {"rニ"}, [n for n in sorted(tagged) if animal[n] == "鯨"]),
        (text_terms("鯨"), {"rヲ"}, []),
    ):
        ids = index.candidates(project.pk, words, slots, 0, 1000)
        assert [Document.objects.get(pk=pk).name for pk in ids] == [f"n{number}" for number in expected]
    names, after = [], 0
    while after is not None:
        hits, after = search(project, Query(text="鯨"), after)
        names += [hit.state.document.name for hit in hits]
    assert names == [f"n{number}" for number in corpus if animal[number] == "鯨"]


def test_the_results_follow_judgements(found, project, admin):
    set_slot(project, admin, "e", 2, "ガ", (Target(None, "著者"),))
    set_slot(project, admin, "d", 2, "ガ", ())
    assert found(relation="ガ") == found(exophor="著者") == [("e", 2)]


def test_results_come_a_page_at_a_time(project):
    import_text(project, "".join(sentence(f"n{number}-1") for number in range(PAGE + 2)))
    first, after = search(project, Query(text="猫"))
    second, end = search(project, Query(text="猫"), after)
    assert (len(first), len(second), end) == (PAGE, 2, None)


def test_precedents_are_judged_uses_in_other_documents_of_the_project(found, project):
    assert [(hit.context, list(hit.slots)) for hit in precedents(state(project, "e"), 2)] == [
        (("猫が魚は", "見た", ""), ["ガ", "ニ"])
    ]
    assert precedents(state(project, "d"), 2) == []
