import pytest

from pas_core import limits
from pas_core.text.drafts import Text


def sentences(text):
    return ["".join(sentence.pieces) for sentence in Text("d", text).draft().sentences]


@pytest.mark.parametrize(
    "marked",
    [
        "雨だ。|傘はあるか？|ない！！|困った。。",
        "彼は「雨だ。帰ろう。」と言った。|皆うなずいた。",
        "「雨だ。」|「帰ろう。」|彼は立った。",
        "「雨だ。」と『空。』の著者は言った。",
        "あれ？と思った。|まさか！|とても驚いた。",
        "「閉じ忘れた。|次の文。",
        "閉じ括弧だけ。」|次の文。",
        "値は３．５である．|次に進む．",
        "版 2.0 は example.org/a?b=1 にある.|次に進む.",
        "楽しかった！😀|また行く。",
        "ｱﾒﾀﾞ｡|ｶｴﾛｳ｡",
        "終わった。|（続きは明日。）|では。",
    ],
)
def test_sentences_end_at_stops_outside_quotes(marked):
    assert sentences(marked.replace("|", "")) == marked.split("|")


def test_a_line_break_ends_a_sentence_unless_a_comma_precedes_it():
    assert sentences("見出し\n雨が降り、\n風も吹いた。\n名前\t値") == ["見出し", "雨が降り、風も吹いた。", "名前", "値"]


def test_prose_that_was_wrapped_at_a_margin_is_joined_again():
    sentence = "この文は一行に収まらないほど長いので途中のどこかで必ず折り返されることになります。"
    prose = sentence * 4
    wrapped = "".join(f"  {prose[at : at + 30]}\n" for at in range(0, len(prose), 30))
    assert sentences(f"見出し\n{wrapped}") == ["見出し", *[sentence] * 4]


def test_a_list_of_long_lines_with_no_stops_is_not_taken_for_wrapped_prose():
    lines = [f"{animal}が町の大通りを歩いているところを住民が発見" for animal in "猫犬熊鹿猿"]
    assert sentences("\n".join(lines)) == lines


def test_parentheses_follow_their_sentence_with_the_headers_of_kyotos_corpora():
    draft = Text("d", "栗（くり）が三つ(大（特大）)落ちた。次。").draft()
    assert [sentence.pieces for sentence in draft.sentences] == [
        ["栗", "が三つ", "落ちた。"],
        ["くり"],
        ["大（特大）"],
        ["次。"],
    ]
    assert [sentence.header.partition(" TENIOHA")[0] for sentence in draft.sentences] == [
        "# S-ID:d-1 括弧削除",
        "# S-ID:d-2 括弧始:（ 括弧終:） 括弧位置:1",
        "# S-ID:d-3 括弧始:( 括弧終:) 括弧位置:8",
        "# S-ID:d-4",
    ]


@pytest.mark.parametrize("text", ["（１）まず洗う。", "よい（？）日だ。", "printf(3)を読む。", "開いた（まま。"])
def test_list_marks_symbols_and_code_are_not_lifted(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize("unit", ["猫が魚を食べて、", "東京大学", "あ", "😀", "a"])
def test_a_line_with_no_stop_is_cut_into_sentences_that_fit(unit):
    text = unit * (10_000 // len(unit))
    found = sentences(text)
    assert "".join(found) == text
    assert limits.SENTENCE_CHARACTERS / 2 < max(map(len, found)) <= limits.SENTENCE_CHARACTERS
    assert unit[-1] != "、" or all(sentence.endswith("、") for sentence in found)
