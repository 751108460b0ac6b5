"""New analyses for words that a person has cut, joined or tagged anew. The dictionary fills in what they left open."""

import re

from pas_core import limits
from pas_core.document import Morpheme
from pas_core.editing.tree import Word
from pas_core.errors import InputError
from pas_core.knp.morphemes import write_morpheme
from pas_core.knp.tagset import CONJUGATIONS, PARTS_OF_SPEECH, Tag
from pas_core.text.dictionary import morphemes, word_as
from pas_core.text.letters import letters, spelling

_INFLECTING = {"動詞", "形容詞", "判定詞", "助動詞", "動詞性接尾辞", "形容詞性述語接尾辞", "形容詞性名詞接尾辞"}
_FEATURES = re.compile(r' (?:NIL|"[^"]*") (<.*>)$')


def new_word(surface: str, like: Word) -> Word:
    """The dictionary's, if it reads the surface as one word; and else one with the tag of `like`, if that fits."""
    found = morphemes(surface)
    return _written(found[0] if len(found) == 1 else _as(surface, Tag(*like.morpheme[3:])), like, "")


def inflections(surface: str, pos: str, subpos: str) -> list[Tag]:
    """The tags of this part of speech that the surface can have: the dictionary's first, then the likelier."""
    if not _INFLECTING & {pos, subpos}:
        return [Tag(pos, subpos)]
    tags = [Tag(pos, subpos, conjugation, form) for conjugation, forms in CONJUGATIONS.items() for form in forms]
    spelled, kind = spelling(letters(surface)), subpos.partition("性")[0] if pos == "接尾辞" else pos

    def unlikeliness(tag: Tag) -> tuple[bool, bool, int]:
        is_known = bool(word_as(spelled, [tag]).lemma)
        return not is_known, kind not in tag.conjugation, -len(CONJUGATIONS[tag.conjugation][tag.form])

    return sorted((tag for tag in tags if tag.lemma(spelled)), key=unlikeliness)


def changed_word(word: Word, field: str, value: str) -> Word:
    """`pos` and `conjugation` each take their two names with a space between them."""
    old, (first, _, second) = word.morpheme, value.partition(" ")
    if field == "pos":
        if (second or "*") not in (PARTS_OF_SPEECH.get(first) or ["*"] * (first in PARTS_OF_SPEECH)):
            raise InputError(f"{value[:40]!r} is not one of JUMAN's parts of speech")
        tags = inflections(old.surface, first, second or "*")
        kept = Tag(first, second or "*", old.conjugation, old.form)
        new = _as(old.surface, kept if kept in tags else tags[0])
    elif field == "conjugation":
        if (tag := Tag(old.pos, old.subpos, first, second)) not in inflections(old.surface, old.pos, old.subpos):
            raise InputError(f"{old.surface} cannot have the conjugation {value[:40]!r}")
        new = _as(old.surface, tag)._replace(reading=old.reading)
    elif not value.strip() or not value.strip().isprintable() or len(value) > limits.TYPED_CHARACTERS:
        raise InputError(f"a {field} needs 1 to {limits.TYPED_CHARACTERS:,} printable characters")
    elif field == "lemma":
        new = old._replace(lemma=value.strip())
    else:
        new = old._replace(reading=value.strip())
    features = _FEATURES.search(word.lines[0])
    return word if new == old else _written(new, word, f" {features[1]}" if features else "")


def _as(surface: str, tag: Tag) -> Morpheme:
    return word_as(spelling(letters(surface)), [tag]).written(surface)


def _written(morpheme: Morpheme, like: Word, features: str) -> Word:
    """In the layout of the other word's line. What that said of its meaning no longer holds."""
    is_short = len(like.lines[0].split(" ")) == len(morpheme) and " " not in "".join(morpheme)
    return Word(morpheme, [" ".join(morpheme) if is_short else write_morpheme(morpheme) + features])
