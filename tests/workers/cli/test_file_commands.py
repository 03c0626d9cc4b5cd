import csv
import io
import json
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from matching import Model
from matching.messages.schemas import message_schemas
from tests.installation import eventually

CATALOG = """id,title,brand,category,price
p1,Norvik Flux NF-7710 SSD 1TB,Norvik,Storage,79
p2,Orbis QX520 Pro Drive 4TB,Orbis,Storage,199
p3,Talo N8 128GB Black,Talo,Phones,499
"""
LISTINGS = """id,title,price,product_id
a,Norvik Flux NF-7710 SSD 1TB,"75,00 €",p1
b,Garden hose 20 m,ask,
c,Talo N8 128GB Black,489,p3
"""
MATCH = "match --catalog catalog.csv listings.csv"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("catalog.csv").write_text(CATALOG, encoding="utf-8")
    Path("listings.csv").write_text(LISTINGS, encoding="utf-8")


def test_match_prints_an_event_for_each_listing_in_order(run):
    out, err = run(f"{MATCH} --candidates 1")
    events = [json.loads(line) for line in out.splitlines()]
    assert [(e["listing_id"], e["product_id"], e["price"]) for e in events] == [
        ("a", "p1", 75),
        ("b", None, None),
        ("c", "p3", 489),
    ]
    for event in events:
        jsonschema.validate(event, message_schemas()["event"])
        assert len(event["candidates"]) <= 1
    assert "'ask' in listing b" in err
    assert "3 listings: 2 matched" in err


def test_match_writes_a_table(run):
    assert run(f"{MATCH} -o out.csv").out == ""
    first, *_ = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (first["product_id"], first["candidate_price"], first["currency"]) == ("p1", "79.0", "EUR")


def test_a_bad_row_is_reported_or_with_strict_stops_the_run(run):
    Path("listings.csv").write_text(LISTINGS + "d,,5,\n", encoding="utf-8")
    out, err = run(MATCH)
    assert len(out.splitlines()) == 3
    assert "skipped listings.csv, row 5" in err
    run(f"{MATCH} --strict -o out.jsonl", status=2)
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("match --catalog absent.csv listings.csv", "absent.csv: No such file"),
        (f"{MATCH} -o listings.csv", "also an input"),
        (f"{MATCH} --column brand=Marke", "no file has a column 'Marke'"),
        (f"{MATCH} --model absent.npz", "absent.npz"),
        ("evaluate listings.csv", "--catalog"),
        ("evaluate --catalog catalog.csv listings.csv --report catalog.csv", "also an input"),
    ],
)
def test_unusable_input_is_one_line_and_status_2(run, command, message):
    out, err = run(command, status=2)
    [line] = err.splitlines()
    assert not out and line.startswith("error: ") and message in line


def test_evaluate_prints_figures_and_compares_models(run):
    command = "evaluate --catalog catalog.csv listings.csv"
    assert "2 right, 0 wrong" in run(command).out
    Model.bundled().save(Path("mine.npz"))
    figures = json.loads(run(f"{command} --json --model mine.npz --baseline bundled --report r.html").out)
    assert (figures["precision"], figures["retrieval_recall"], figures["baseline"]["recall"]) == (1, 1, 1)
    assert "Answers that changed" in Path("r.html").read_text(encoding="utf-8")


def test_a_data_set_can_be_evaluated(run):
    run("dataset --catalog catalog.csv listings.csv --rounds 4 -o pairs.csv")
    assert len(Path("pairs.csv").read_text().splitlines()) == 1 + 2 * 5
    assert json.loads(run("evaluate pairs.csv --json").out)["with_product"] == 2


def test_hard_negatives_are_the_nearest_wrong_products(run):
    Path("catalog.csv").write_text(CATALOG + "p4,Talo N8 256GB Black,Talo,Phones,599\n")
    pairs = list(csv.reader(io.StringIO(run("dataset --catalog catalog.csv listings.csv --hard -n 1").out)))
    assert [pair[1:] for pair in pairs if pair[0].startswith("Talo")] == [
        ["Talo N8 128GB Black", "Phones", "1"],
        ["Talo N8 256GB Black", "Phones", "0"],
    ]


def test_match_reads_a_pipe_and_ends_quietly_when_its_reader_does():
    Path("many.csv").write_text("title\n" + "Talo N8 128GB Black\n" * 5000)
    pipeline = f"gzip -c many.csv | '{sys.executable}' -m workers match --catalog catalog.csv - | head -n 1"
    done = subprocess.run(pipeline, shell=True, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["product_id"] == "p3"
    assert "Error" not in done.stderr and "pipe" not in done.stderr


def test_sigterm_leaves_the_old_output_and_no_draft():
    Path("out.jsonl").write_text("old")
    before = set(Path().iterdir())
    command = [sys.executable, "-m", "workers", "match", "--catalog", "catalog.csv", "-", "-o", "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"title\n" + b"Talo N8 128GB Black\n" * 8000)
        process.stdin.flush()  # The pipe stays open, so the command cannot finish.
        eventually(lambda: any(draft.stat().st_size for draft in Path().glob(".*.part")))
        process.terminate()
        assert process.wait(30) == 128 + signal.SIGTERM
    assert set(Path().iterdir()) == before
    assert Path("out.jsonl").read_text() == "old"


def test_match_names_the_columns_that_it_does_not_use(run):
    Path("listings.csv").write_text("Name,VK,Note,EAN,UPC\nTalo N8 128GB Black,300,gebraucht,,\n")
    assert "not used for matching: 'VK', 'Note';" in run(MATCH).err
    assert "not used" not in run(f"{MATCH} --column price=VK --column condition=Note").err
    Path("catalog.csv").write_text("id,title,UVP\n1,Talo N8 128GB Black,300\n")
    assert "catalog columns not used for matching: 'UVP';" in run(MATCH).err


def test_evaluate_ignores_no_input_silently(run, caplog):
    run("evaluate --catalog catalog.csv listings.csv --listings other.csv")
    assert "`price` is ambiguous or unreadable in 1 of the listings" in caplog.text
    assert "other.csv is not read" in caplog.text


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "workers", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "match" in done.stdout and "typer" in imported
    assert imported.isdisjoint({"matching", "numpy", "confluent_kafka", "redis"})
