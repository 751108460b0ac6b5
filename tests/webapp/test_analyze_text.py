import pytest
from django.core.management import CommandError

from pas_core.knp.headers import original_text, read_metadata
from pas_core.knp.reader import read_knp


def test_analyze_takes_text_and_a_table_from_excel_and_overwrites_neither(tenioha, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/x.csv").write_bytes("番号,本文\r\n①,猫が魚を食べた。\r\n②,\r\n".encode("cp932"))
    (tmp_path / "in/x.txt").write_bytes("雨だ。\r\n帰ろう。\r\n".encode("cp932"))
    command = ["analyze", tmp_path / "in", "--out", tmp_path / "out", "--document-per", "line"]
    with pytest.raises(CommandError, match="--encoding"):
        tenioha(*command)
    with pytest.raises(CommandError, match=r"--text-column.*本文"):
        tenioha(*command, "--encoding", "cp932")
    assert not (tmp_path / "out").exists()

    said = tenioha(*command, "--encoding", "cp932", "--text-column", "本文")
    assert "x.csv: line 3" in said
    table, text = (read_knp((tmp_path / "out" / name).read_text()) for name in ("x.knp", "x-2.knp"))
    assert [(original_text(row), read_metadata(row)) for row in table] == [("猫が魚を食べた。", {"番号": "①"})]
    assert table[0].slots
    assert [original_text(line) for line in text] == ["雨だ。\n", "帰ろう。\n"]
