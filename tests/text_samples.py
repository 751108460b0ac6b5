"""Awkward plain text, and documents made of it without a model."""

from hypothesis import strategies as st

from pas_core.knp.building import NewPhrase, sentence_lines
from pas_core.knp.morphemes import write_morpheme
from pas_core.knp.reader import read_document
from pas_core.text.dictionary import morphemes
from pas_core.text.drafts import Text

JUMANPP = """\
栗 くり 栗 名詞 6 普通名詞 1 * 0 * 0 "代表表記:栗/くり"
がら がら がら 名詞 6 普通名詞 1 * 0 * 0 NIL
@ がら がら がら 副詞 8 * 0 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
落ちた おちた 落ちる 動詞 2 * 0 母音動詞 1 タ形 10 NIL
EOS
@ @ @ 特殊 1 記号 5 * 0 * 0 NIL
を を を 助詞 9 格助詞 1 * 0 * 0 NIL
見た みた 見る 動詞 2 * 0 母音動詞 1 タ形 10 NIL
EOS
"""

_PARTS = [
    *'。、！？.（）()「」"<>*+#@%,=\\ 　\n\t\r\x1c\u2028\u3099',
    *["猫が", "魚を", "食べた", "と言った", "そうでふ", "ｶﾞｯｺｳ", "👨‍👩‍👧", "EOS", "\n\n", "    ", "\\t", "\\␣", "%0A"],
    *["# S-ID:x-1", "* -1D", '<rel type="ガ" target="猫"/>', " TENIOHA:partial", " MEMO:"],
]
_ANY = st.characters(exclude_characters="\0")
awkward_texts = st.lists(st.sampled_from(_PARTS) | _ANY, max_size=30).map(lambda parts: "".join(parts) + "猫")


def flat_document(text, metadata=None, name="d"):
    """Each sentence is one phrase."""
    lines = []
    for sentence in Text(name, text, metadata or {}).draft().sentences:
        words = [write_morpheme(morpheme) for piece in sentence.pieces for morpheme in morphemes(piece)]
        lines += sentence_lines(sentence.header, [NewPhrase(True, -1, "D", words)])
    return read_document("\n".join(lines), name)
