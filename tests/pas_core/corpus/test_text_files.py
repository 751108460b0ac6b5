"""Text as people save it, up to the point where it is parsed."""

import json
from pathlib import PurePosixPath

import pytest
import rhoknp

from pas_core import limits
from pas_core.corpus.files import Format, SourceFile, TextOptions
from pas_core.errors import InputError
from pas_core.text.cutting import Unit
from pas_core.text.names import DocumentNames, safe_name
from tests.knp_samples import sentence
from tests.text_samples import JUMANPP

TABLE = 'id,text,分野\n1,猫が来た。,動物\n2,"一行目, です。\n""二行目""。",\n'
ROWS = [
    ("x_1", "猫が来た。", {"id": "1", "分野": "動物"}),
    ("x_2", '一行目, です。\n"二行目"。', {"id": "2", "分野": ""}),
]


@pytest.fixture
def saved(tmp_path):
    def save(name, text, saved_as="utf-8", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return SourceFile(PurePosixPath(name), tmp_path / name, encoding)

    return save


def read(file, **options):
    return list(file.texts(file.format(), TextOptions(**options), DocumentNames()))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.txt", "猫が来た。\n\n犬も来た。\n"),
        ("x.csv", TABLE),
        ("x.jsonl", '{"text": "猫だ。"}\n'),
        ("x.knp", JUMANPP),
    ],
)
def test_a_bom_crlf_and_a_named_encoding_give_what_a_clean_file_gives(saved, name, text):
    clean = read(saved(name, text))
    assert clean
    assert read(saved(name, text.replace("\n", "\r\n"), "utf-8-sig")) == clean
    assert read(saved(name, text.replace("\n", "\r\n"), "cp932", "shift_jis")) == clean
    assert read(saved(name, text, "utf-16", "utf-16")) == clean
    with pytest.raises(InputError, match=rf"^{name}: line 1: the file is not UTF-8.*--encoding.*Shift_JIS"):
        read(saved(name, text, "cp932"))


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.replace(", ", "\0").replace(",", ";").replace("\0", ", "),
        TABLE.replace(", ", "\0").replace(",", "\t").replace("\0", ", "),
        "sep=,\n" + TABLE,
        TABLE.replace(", ", ",").replace(",", ", "),
        "一覧,,\n,,\n" + TABLE.replace("動物\n", "動物\n\n,,\n") + ",,\n",
        TABLE.replace("id,text,分野", "id, Text ,分野,").replace("動物", "動物,"),
    ],
)
def test_a_table_gives_a_document_for_each_row_with_the_other_columns(saved, table):
    assert read(saved("x.csv", table)) == ROWS


def test_a_cell_of_the_header_may_hold_a_line_break(saved):
    table = '一覧\nid,"分野\n(任意)",text\n1,動物,猫だ。\n2,,\n'
    assert read(saved("x.csv", table)) == [("x_1", "猫だ。", {"id": "1", "分野\n(任意)": "動物"}), "x.csv: line 5"]


def test_a_number_too_large_to_write_again_is_read_as_missing(saved):
    (text,) = read(saved("x.jsonl", '{"text": "猫だ。", "large": -1e999, "small": 1e-3}'))
    assert text.metadata == {"large": None, "small": 0.001}


@pytest.mark.parametrize("unit", Unit)
def test_blank_stretches_up_to_the_limit_are_read(saved, unit):
    text = ("\n" * limits.BLANK_CHARACTERS).join(["", "猫", "犬", ""])
    assert "".join(part.text for part in read(saved("x.txt", text), unit=unit)) == text


def test_jsonl_keeps_the_types_of_its_other_values_and_names_rows_without_text(saved):
    rows = [{"本文": "猫だ。\r\n", "n": 2**70, "tags": ["a"]}, {"本文": None}, {"本文": "犬だ。", "n": float("nan")}]
    assert read(saved("x.jsonl", "\n".join(map(json.dumps, rows))), column="本文") == [
        ("x_1", "猫だ。\r\n", {"n": 2**70, "tags": ["a"]}),
        "x.jsonl: line 2",
        ("x_3", "犬だ。", {"n": None}),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.csv", "id,本文\n1,猫\n", "line 1: there is no column 'text'.*--text-column.*'id', '本文'"),
        ("x.csv", "kind,本文\ntext,猫\ntext,犬\n", "line 1: there is no column 'text'"),
        ("x.csv", "text,text\n猫,犬\n", "line 1: more than one column"),
        ("x.csv", "text\n猫\n犬,鳥\n", "line 3: the row has 2 cells"),
        ("x.csv", 'text\n猫\n"犬\n鳥\n', "line 3: .*quote"),
        ("x.jsonl", '{"text": "猫"}\n{"body": "犬"}', "line 2: there is no column 'text'.*'body'"),
        ("x.jsonl", '{"text": ["猫"]}', "line 1: 'text' must be a string"),
        ("x.jsonl", '[\n{"text": "猫"}]', "line 1: this is not JSON"),
        ("x.xlsx", "猫", "save the text as"),
        ("x.txt", "a\0b\0", "UTF-16"),
        ("x.jumanpp", JUMANPP[:-4], "line 9: the file ends before EOS"),
        ("x.knp", JUMANPP + sentence(), "line 12: .*no morpheme"),
        ("x.knp", f"# S-ID:a-1\n{JUMANPP}# S-ID:a-1\n{JUMANPP}", "line 12: the sentence a-1 comes twice"),
    ],
    ids=lambda value: value[:20].encode("unicode_escape").decode(),
)
def test_what_cannot_be_read_is_refused_with_its_cause(saved, name, text, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(saved(name, text))


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("x.txt", sentence(), Format.KNP),
        ("x.txt", "# S-ID:1\n" + JUMANPP, Format.JUMANPP),
        ("x.md", "# 見出し\n* 1D の話\n", Format.TEXT),
        ("x.txt", "these seven words are not a morpheme\n", Format.TEXT),
        ("x.knp", "猫が来た。\n", Format.KNP),
    ],
)
def test_knp_and_jumanpp_are_known_by_their_first_lines(saved, name, text, kind):
    assert saved(name, text).format() is kind


@pytest.mark.parametrize(
    ("unit", "texts"),
    [
        (Unit.FILE, {"x": "\n一。\n二。\n　\n三。\n\n"}),
        (Unit.PARAGRAPH, {"x_1": "\n一。\n二。\n　\n", "x_2": "三。\n\n"}),
        (Unit.LINE, {"x_1": "\n一。\n", "x_2": "二。\n　\n", "x_3": "三。\n\n"}),
    ],
)
def test_a_document_is_a_file_a_paragraph_or_a_line(saved, unit, texts):
    assert {text.name: text.text for text in read(saved("x.txt", "".join(texts.values())), unit=unit)} == texts


@pytest.mark.parametrize("end", ["。\n\n", "。", ""])
def test_a_long_text_is_cut_where_a_paragraph_or_a_sentence_ends(saved, end):
    text = f"猫が魚を食べてから寝た{end}" * 4000
    parts = [part.text for part in read(saved("x.txt", text))]
    assert "".join(parts) == text
    assert len(parts) == 3
    assert all(part.endswith(end) and len(part) <= limits.DOCUMENT_CHARACTERS for part in parts)


def test_jumanpp_keeps_ids_that_name_a_document(saved):
    first, second, _ = JUMANPP.split("EOS\n")
    text = f"# S-ID:a-1 JUMANPP:2\n{first}EOS\n# S-ID:b-1\n{second}EOS\n# S-ID:7\n{second}EOS\n"
    assert [(draft.name, draft.sentences[0].header) for draft in read(saved("x.jumanpp", text))] == [
        ("a", "# S-ID:a-1 JUMANPP:2 TENIOHA-SYNTAX:automatic"),
        ("b", "# S-ID:b-1 TENIOHA-SYNTAX:automatic"),
        ("x", "# S-ID:x-1 ORIGINAL-ID:7 TENIOHA-SYNTAX:automatic"),
    ]


def test_any_file_name_gives_an_id_of_its_own_that_rhoknp_groups_by():
    stems = [
        "a",
        "a",
        "a_v2",
        "a-1",
        "7",
        "議事録",
        "報告書",
        "a b.c",
        "w201106-0000060050-1",
        "wiki00000001-01",
        "a" * 250,
    ]
    names = DocumentNames()
    ids = [names.claim(safe_name(stem)) for stem in stems]
    assert len(set(ids)) == len(ids)
    assert ids[0] == "a"
    for name in ids:
        assert {rhoknp.Sentence.from_knp(sentence(f"{name}-{number}")).doc_id for number in (1, 12, 123)} == {name}
