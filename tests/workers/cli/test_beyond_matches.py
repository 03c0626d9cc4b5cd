import csv
import io
import json
import tomllib
from pathlib import Path

import pytest

from matching import Rules

CODES = ["NF-7710", "NF-8820", "QX-4150"]
CATALOG = """id,title,brand,price,colour
p1,Trail running shoes,Norvik,90,red
p2,Road running shoes \x1b[2J,Orbis,1299.125,blue
p3,Leather shoes,Talo,95,red
"""
LISTINGS = """id,seller,title,price
1,a,=Vesk VK-4410 garden hose 20 m,19
2,b,Vesk VK4410 garden hose 20m,25
3,b,Ikura ZX900 ballet shoes for children,30
4,b,Norvik Trail running shoes,88
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("catalog.csv").write_text(CATALOG, encoding="utf-8")
    Path("listings.csv").write_text(LISTINGS, encoding="utf-8")


def table(output):
    return list(csv.DictReader(io.StringIO(output.out)))


def test_similar_takes_an_id_or_a_title(run):
    shown = run("similar --catalog catalog.csv p1").out
    assert [line.split()[0] for line in shown.splitlines()] == ["product_id", "p2", "p3"]
    assert "\x1b" not in shown
    assert table(run("similar --catalog catalog.csv p1 --weight Colour=2 -o -"))[0]["product_id"] == "p3"
    assert table(run("similar --catalog catalog.csv shoes --with price=1200 -o -"))[0]["product_id"] == "p2"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--weight color=1", "no column 'color'"),
        ("--weight price", "then its value"),
        ("--weight price=much", "give a number"),
        ("--with price=ask", "not a clear price"),
        ("--by fused --encoder .", "holds no encoder"),
        ("--by fused --encoder ./no/such/folder", "neither a folder nor"),
    ],
)
def test_similar_names_mistakes(run, options, message):
    assert message in run(f"similar --catalog catalog.csv p1 {options}", status=2).err


def test_match_adds_similar_to_unmatched_events_when_asked(run):
    assert '"similar"' not in run("match --catalog catalog.csv listings.csv").out
    events = map(json.loads, run("match --catalog catalog.csv listings.csv --similar 2").out.splitlines())
    assert [len(event["similar"]) if "similar" in event else None for event in events] == [0, 0, 2, None]


def test_gaps_are_the_same_from_listings_and_from_events(run):
    run("match --catalog catalog.csv listings.csv -o events.jsonl")
    hose, shoes = table(run("gaps --catalog catalog.csv listings.csv -o -"))
    assert table(run("gaps --events events.jsonl -o -")) == [hose, shoes]
    assert (hose["sellers"], hose["lowest"], hose["highest"], hose["seller_names"]) == (
        "2",
        "19.0",
        "25.0",
        "a, b",
    )
    assert "ballet" not in run("gaps --events events.jsonl --min-sellers 2").out


def test_gaps_go_by_each_listings_last_event(run):
    events = run("match --catalog catalog.csv listings.csv").out.splitlines()
    Path("events.jsonl").write_text("\n".join([*events, events[2].replace('"unmatched"', '"review"')]))
    assert len(table(run("gaps --events events.jsonl -o -"))) == 1


def test_gaps_name_mistakes(run):
    assert "--catalog" in run("gaps listings.csv", status=2).err
    assert "not a match event" in run("gaps --events listings.csv", status=2).err


def test_aliases_print_a_rules_file(run):
    Path("brands.csv").write_text("id,title,brand\n" + "".join(f"{c},Flux {c},Norvikfilm\n" for c in CODES))
    Path("offers.csv").write_text("title,brand\n" + "".join(f'{c} camera,"Norvik ""\\"\n' for c in CODES))
    printed = run("aliases --catalog brands.csv offers.csv").out
    assert tomllib.loads(printed) == {"synonyms": {"Norvikfilm": ['Norvik "\\']}}
    assert "3 of 3 titles" in printed
    assert Rules(tomllib.loads(printed)).digest != Rules().digest
    assert "has no brands" in run("aliases --catalog brands.csv listings.csv", status=2).err


def test_gaps_read_the_topic_unless_a_catalog_is_named_for_nothing(run, monkeypatch):
    monkeypatch.setattr("workers.cli.gaps._published", lambda settings: [])
    assert "needs a file of listings" in run("gaps --catalog catalog.csv", status=2).err
    monkeypatch.setenv("SHELFMATCH_CATALOG", "catalog.csv")
    assert "no gaps were found" in run("gaps").err
