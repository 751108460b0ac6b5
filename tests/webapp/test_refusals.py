import ast

import pytest
from django.utils import translation

from benchmarks.harness.site import ROOT
from pas_core.corpus.sources import TextOptions, open_corpus
from pas_core.errors import InputError
from tests.knp_samples import sentence
from webapp.refusals import VALUE, WORDINGS, told


def test_every_listed_refusal_is_one_that_the_code_words_so():
    """In both, a value is written `{}`."""
    written = set()
    for file in (*ROOT.glob("pas_core/**/*.py"), *ROOT.glob("annotation/**/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.JoinedStr):
                written.add("".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                written.add(node.value)
    assert [each for each in WORDINGS if not any(text.endswith(VALUE.sub("{}", each)) for text in written)] == []


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "text\n猫".encode("cp932"), "a.csv: 2 行目: UTF-8 のファイルではありません。「文字コード」"),
        ("a.csv", b"id,100%s\n1,2", "a.csv: 1 行目: 列 'text' がありません。「CSV・JSONL の本文の列」に"),
        ("a: b.pdf", b"%PDF", "a: b.pdf: .pdf ファイルは読めません。"),
        ("a.knp", sentence()[:-4].encode(), "行目: EOS の前でファイルが終わっています。"),
        ("a.txt", b"", "a.txt: テキストがありません"),
    ],
)
def test_a_page_tells_a_refusal_in_its_language_with_the_place_and_its_own_controls(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError) as refused, open_corpus([tmp_path / name], text=TextOptions()) as corpus:
        list(corpus)
    with translation.override("ja"):
        assert expected in told(refused.value)
