"""What a phrase's own words say about its role."""

from pas_core.document import Document, Morpheme, Phrase
from pas_core.relations import AND, OR

_CASES = {"が": "ガ", "を": "ヲ", "に": "ニ", "から": "カラ", "まで": "マデ", "より": "ヨリ"}
# Not にとって or に沿って, whose verbs are often meant literally.
_COMPOUND_PARTICLES = {"について", "において", "における", "によって", "に対して", "に関して"}
_ALSO_VERBS = {"ついて", "おいて", "おける", "よって"}  # 着いて, 置いて, 置ける, 寄って
_CONJUNCTIONS = {"と": AND, "や": AND, "か": OR}
_REFLEXIVES = {"自分", "自身", "自ら", "自己"}


def _words(phrase: Phrase) -> list[Morpheme]:
    return [morpheme for morpheme in phrase.morphemes if morpheme.pos != "特殊"]


def overt_case(phrase: Phrase) -> str | None:
    """The case that the phrase's one particle marks. With two (までに, からが), the guideline leaves it to sense."""
    words = _words(phrase)
    if len(words) < 2 or words[-1].subpos != "格助詞" or words[-2].pos == "助詞":
        return None
    return _CASES.get(words[-1].surface)


def conjunction(phrase: Phrase) -> str | None:
    """The mode by which a particle coordinates the phrase with its head. A bare comma often adds only another name."""
    words = _words(phrase)
    return _CONJUNCTIONS.get(words[-1].surface) if words and phrase.dependency == "P" else None


def is_predicate(phrase: Phrase) -> bool:
    """It has a verb or adjective of its own. What depends on a noun and copula may belong to either of the two."""
    parts = {morpheme.pos for morpheme in phrase.morphemes}
    return bool(parts & {"動詞", "形容詞"}) and "判定詞" not in parts


def is_salient(phrase: Phrase) -> bool:
    """It is the topic, subject or object of its clause."""
    words = _words(phrase)
    return len(words) > 1 and words[-1].surface in ("は", "が", "を", "も") and words[-2].pos != "助詞"


def is_request(phrase: Phrase) -> bool:
    words = _words(phrase)
    return len(words) > 1 and words[-1].surface in ("ください", "下さい") and "」" not in phrase.surface


def is_reflexive(phrase: Phrase) -> bool:
    return phrase.morphemes[0].lemma in _REFLEXIVES


def may_be_literal(phrase: Phrase) -> bool:
    """It is spelt like the verb of a compound particle, and like an everyday verb too."""
    return _words(phrase)[0].surface in _ALSO_VERBS


def is_function_word(document: Document, phrase: Phrase) -> bool:
    words = _words(phrase)
    if not words or any(word.pos != "助詞" for word in words[1:]):
        return False
    if words[0].pos == "連体詞":
        return True
    # At the end of a sentence, as in a heading, について is the only predicate there is.
    if phrase.head < 0 or phrase.index == document.sentences[phrase.sentence].phrases.start:
        return False
    return document.phrases[phrase.index - 1].morphemes[-1].surface + words[0].surface in _COMPOUND_PARTICLES
