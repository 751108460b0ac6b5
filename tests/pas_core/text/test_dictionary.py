from hypothesis import given

from pas_core.knp.morphemes import write_morpheme
from pas_core.knp.tagset import Tag
from pas_core.text.dictionary import morphemes, word_as
from tests.knp_samples import VERB
from tests.text_samples import awkward_texts


def test_a_string_gives_morphemes_with_jumans_tags_and_numbers():
    assert write_morpheme(morphemes("猫を見た")[-1]) == VERB


@given(awkward_texts)
def test_the_surfaces_add_up_to_the_string(text):
    assert "".join(morpheme.surface for morpheme in morphemes(text)) == text


def test_half_width_kana_are_looked_up_as_full_width_and_keep_their_surface():
    assert morphemes("ﾊﾟﾝを")[0][:5] == ("ﾊﾟﾝ", "ぱん", "パン", "名詞", "普通名詞")


def test_a_word_takes_the_first_tag_that_fits_it_and_gets_a_lemma_even_if_it_is_unknown():
    adjective, verb = Tag("形容詞", "*", "イ形容詞イ段", "基本形"), Tag("動詞", "*", "子音動詞ラ行", "タ形")
    assert word_as("ヌポった", [adjective, verb]).written("ヌポった") == ("ヌポった", "ぬぽった", "ヌポる", *verb)
    assert word_as("走った", [verb]).reading == "はしった"
