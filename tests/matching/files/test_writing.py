import csv
import gzip
import json

import openpyxl
import pytest

from matching import Catalog, InputError, Match
from matching.files import check_not_an_input, write_events, write_table
from matching.messages import decode_listing, match_event

HOSTILE = ["=1+1", " @SUM(A1)", "-2+3", "a;=1+1", "\x1b[2Jred\x9b", "007"]


def test_csv_holds_no_formulas_or_escape_codes(tmp_path):
    write_table(tmp_path / "a.csv", ["text", "number"], [[text, -1.5] for text in HOSTILE])
    _, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert [text for text, _ in rows] == ["'=1+1", "' @SUM(A1)", "'-2+3", "a;'=1+1", " [2Jred ", "007"]
    assert {number for _, number in rows} == {"-1.5"}


def test_a_workbook_holds_text_as_text(tmp_path):
    write_table(tmp_path / "a.xlsx", ["text", "number"], [[text, -1.5] for text in HOSTILE])
    _, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {(text.data_type, number.value) for text, number in rows} == {("s", -1.5)}
    assert (rows[0][0].value, rows[-1][0].value) == ("=1+1", "007")


def test_json_keeps_every_character_and_spells_out_controls(tmp_path):
    write_table(tmp_path / "a.json.gz", ["text"], [[text] for text in HOSTILE])
    written = gzip.decompress((tmp_path / "a.json.gz").read_bytes()).decode()
    assert json.loads(written) == [{"text": text} for text in HOSTILE]
    assert written.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_an_interrupted_write_leaves_the_old_file(saved, name):
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    path = saved(name, "old")
    with pytest.raises(KeyboardInterrupt):
        write_table(path, ["text"], rows())
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_replaced_file_stays_private(saved):
    path = saved("a.csv", "old")
    path.chmod(0o600)
    write_table(path, ["new"], [])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new\n", 0o600)


def test_an_input_is_recognised_under_another_name(saved, tmp_path):
    (tmp_path / "link.xlsx").symlink_to(saved("a.xlsx", "x"))
    with pytest.raises(InputError, match="also an input"):
        check_not_an_input(tmp_path / "link.xlsx", [None, tmp_path / "a.xlsx#Prices"])


@pytest.mark.parametrize("name", ["missing/a.csv", "a.xls", "."])
def test_a_place_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"):
        write_table(tmp_path / name, ["text"], [])


def test_a_table_of_events_passes_over_numbers_that_python_cannot_read(tmp_path):
    listing = decode_listing(b'{"id": 1, "title": "Mug", "a": 1e999, "b": %s}' % (b"9" * 5000))
    event = match_event(listing, Match("unmatched", None, 0.0, "no_candidate", []), "model")
    write_events(tmp_path / "a.csv", [event], Catalog([]))
    assert "unknown,1,Mug,unmatched" in (tmp_path / "a.csv").read_text()
