"""Small KNP texts, built from invented words."""

from hypothesis import strategies as st

from pas_core.relations import MODES
from pas_core.slots import Target


def noun(surface):
    return f"{surface} よみ {surface} 名詞 6 普通名詞 1 * 0 * 0 NIL"


def particle(surface, kind="格助詞 1"):
    return f"{surface} {surface} {surface} 助詞 9 {kind} * 0 * 0 NIL"


VERB = "見た みた 見る 動詞 2 * 0 母音動詞 1 タ形 10 NIL"


def sentence(sid="d-1", tags="", header=""):
    """猫が 魚は 見た, with `tags` on the verb, whose `+` line is line 11."""
    lines = [f"# S-ID:{sid} {header}".strip(), "* 2D", "+ 2D", noun("猫"), particle("が")]
    lines += ["* 2D", "+ 2D", noun("魚"), particle("は", "副助詞 2"), "* -1D", f"+ -1D {tags}".strip(), VERB, "EOS"]
    return "\n".join(lines) + "\n"


def rel(kind, target, sid=None, number=None, mode=None):
    link = f' sid="{sid}" id="{number}"' if sid is not None else ""
    mode = f' mode="{mode}"' if mode else ""
    return f'<rel type="{kind}"{mode} target="{target}"{link}/>'


CAT = rel("ガ", "猫", "d-1", 0)

texts = st.one_of(
    st.sampled_from(["著者", "不特定:人１", "なし", '"', "<", '"/><rel type="ヲ" target="x', "a\nEOS", "<NE:x>"]),
    st.text(min_size=1, max_size=6).filter(lambda text: any(c.isalnum() for c in text)),
)


def targets(phrases, texts=texts):
    phrase, mode = st.none() | st.integers(0, phrases - 1), st.sampled_from(["", *MODES])
    one = st.builds(Target, phrase, texts, mode, st.booleans(), st.just(""))
    return st.lists(one, max_size=3).map(tuple)


relations = st.sampled_from(["ガ", "ヲ", "ニ", "ガ２", "デ", "ニツイテ", "ノ", "修飾", "=", "=構", "独自"])
