import gzip
import json
import tracemalloc

import openpyxl
import pytest

from matching import InputError
from matching.files import ReadOptions, read_catalog, read_listings
from matching.files.formats import json_files

CLEAN = 'id,title,gtin,price\n007,"Café, 55""",0074123004566,1449.5\n008,Mug,,12\n'
RECORDS = [
    {"id": "007", "title": 'Café, 55"', "gtin": "0074123004566", "price": 1449.5},
    {"id": "008", "title": "Mug", "gtin": None, "price": 12},
]
EXPECTED = [tuple(record.values()) for record in RECORDS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED_AS = {
    "clean.csv": CLEAN,
    "no-suffix": CLEAN,
    "bom.CSV": "\ufeff" + CLEAN,
    "utf16.txt": CLEAN.encode("utf-16"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "blank-rows.csv": CLEAN.replace("\n", "\n,,,\n  \n"),
    "trailing-comma.csv": CLEAN.replace("\n", ",\n"),
    "preamble.csv": "sep=,\nPrice export; January\nName,Weekly\n\n" + CLEAN,
    "joined.csv": CLEAN.replace("008", "id,title,gtin,price\n008"),
    "german.csv": 'SKU;Product Name;EAN;Price (€)\n007;"Café, 55""";0074123004566;1.449,5\n008;Mug;;12\n',
    "upc.tsv": 'ID\tName\tEAN\tUPC\tPrice\n007\tCafé, 55"\t\t0074123004566\t1449.5\n008\tMug\t\t\t12\n',
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "packed.csv": gzip.compress(CLEAN.encode()),
    "unpacked.csv.gz": CLEAN,
    "lines.jsonl": LINES + "\n",
    "lines.json": LINES,
    "names.jsonl": LINES.replace('"title"', '"Name"'),
    "array.json": json.dumps(RECORDS, indent=2),
    "pandas.json": json.dumps(RECORDS).replace("null", "NaN"),
    "utf16.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": json.dumps({"count": 2, "items": RECORDS}),
}


def essentials(records):
    return [(record.id, record.title, record.gtin, record.price) for record in records]


@pytest.mark.parametrize("read", [read_catalog, read_listings])
@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, name, read):
    assert essentials(read(saved(name, SAVED_AS[name]))) == EXPECTED


@pytest.mark.parametrize("piece", [1, 7, 50])
def test_a_json_array_reads_the_same_wherever_its_pieces_end(saved, monkeypatch, piece):
    monkeypatch.setattr(json_files, "_PIECE", piece)
    records = [{"title": '] "é😀, [' * n + "x", "price": 1.25 * n, "x": float("-inf")} for n in range(1, 40)]
    listings = read_listings(saved("a.json", json.dumps(records)))
    assert [(it.title, it.price) for it in listings] == [(it["title"], it["price"]) for it in records]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000"
    book.save(path)
    return path


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    rows = [["Prices"], [], ["ID", "Title", "EAN", "Price"], [7, 1984, 5012345000770, 1.299], [8, "Mug"]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Prices=rows)
    assert essentials(read_catalog(path)) == [
        ("007", "1984", "5012345000770", 1.299),
        ("008", "Mug", None, None),
    ]


def test_of_two_usable_sheets_one_must_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=[["title"], ["Cup"]], New=[["title"], ["Mug"]])
    with pytest.raises(InputError, match=r"Old, New.*a\.xlsx#Old"):
        list(read_listings(path))
    assert [listing.title for listing in read_listings(f"{path}#New")] == ["Mug"]


def test_a_code_page_is_asked_for_and_not_guessed(saved):
    path = saved("a.csv", CLEAN.encode("cp1252"))
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding catalog=cp1252"):
        read_catalog(path)
    options = ReadOptions.parse(encoding="catalog=cp1252")
    assert essentials(read_catalog(path, options)) == EXPECTED
    assert essentials(read_listings(saved("b.csv", CLEAN), options)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "id,title\n", "no products"),
        (
            "a.csv",
            "id;Bezeichnung\n1;Mug\n",
            "no column for `title` among 'id', 'Bezeichnung'.*--column title=",
        ),
        ("a.csv", "id,title,Title\n1,a,b\n", "two columns"),
        ("a.csv", "id,title\n1,a\n2,b\n\n1,c\n", "id '1' is in rows 2, 5"),
        ("a.csv", "id,title\n1,a\n,b\n", "row 3: `id` is missing"),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        ("workbook.csv", b"PK\x03\x04\xff", "a workbook or a zip archive"),
        ("a.json", '[{"id": 1, "title": "a"}, {"id"', "not valid JSON at record 2"),
        ("a.json", '[{"id": 1, "title": "a"},', "record 2 .the file is cut short"),
        ("a.json", '[{"id": 1, "title": a}]', "record 1 .Expecting value at 'a}]'"),
        ("a.json", '[{"id":' * 5000, "record 1 .too deep"),
        ("a.jsonl", '{"name": "a"}', "row 1.*--column id=NAME"),
        ("a.xlsx", CLEAN, "not a workbook"),
        ("a.xls", CLEAN, r"\.xls files cannot be read"),
    ],
)
def test_an_unusable_catalog_is_refused_with_the_cause(saved, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_catalog(saved(name, content))


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("2,,5", "`title` is missing"),
        ("2,Mug,12,50", "3 cells and this row has 4"),
        ("2,Mug", "3 cells and this row has 2"),
        ('2,"Best" mug,5', "not valid CSV"),
        ('2,"Mug,5\n2b,TV 55",7', "quote in the title is not closed"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_read(saved, bad, message):
    path = saved("a.csv", f"id,title,price\n1,Cup,4\n{bad}\n3,Jug,6\n")
    errors = []
    assert [listing.id for listing in read_listings(path, on_bad_row=errors.append)] == ["1", "3"]
    [error] = errors
    assert "row 3: " in str(error) and message in str(error)
    with pytest.raises(InputError, match="row 3"):
        list(read_listings(path))


def test_listings_are_numbered_only_when_that_is_allowed(saved):
    path = saved("a.csv", "title\nCup\n\nMug\n")
    assert [listing.id for listing in read_listings(path)] == ["1", "2"]
    with pytest.raises(InputError, match="no usable `id` or `url`"):
        list(read_listings(path, row_ids=False))


def test_chosen_columns_win_and_nothing_is_lost(saved):
    options = ReadOptions.parse(["title=bezeichnung", "catalog.id=Nr"])
    [listing] = read_listings(saved("a.csv", "Nr,title,Bezeichnung\n9,Herr,Tasse\n"), options)
    assert json.loads(bytes(listing.received)) == {"Nr": "9", "title (column 2)": "Herr", "title": "Tasse"}
    with pytest.raises(InputError, match="no file has a column 'Nr'"):
        options.check_columns_found()


def test_one_column_can_be_both_id_and_title(saved):
    [product] = read_catalog(
        saved("a.jsonl", '{"product_name": "Mug"}'), ReadOptions.parse(["id=product_name"])
    )
    assert (product.id, product.title) == ("Mug", "Mug")


@pytest.mark.parametrize(
    ("columns", "encoding"),
    [(["title"], None), (["colour=Farbe"], None), (["shop.title=x"], None), ([], "klingon"), ([], "base64")],
)
def test_mistaken_options_are_refused(columns, encoding):
    with pytest.raises(InputError):
        ReadOptions.parse(columns, encoding)


def test_prices_that_a_catalog_loses_are_reported(saved, caplog):
    read_catalog(saved("a.csv", "id,title,price\n1,Cup,4\n2,TV,1.299\n"))
    assert "row 3: '1.299'" in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json"])
def test_memory_does_not_grow_with_the_file(saved, name):
    records = [{"title": "x" * 2000}] * 2000
    path = saved(
        name,
        {
            "a.csv": "title\n" + "\n".join(record["title"] for record in records),
            "a.jsonl": "\n".join(map(json.dumps, records)),
            "a.json": json.dumps(records),
        }[name],
    )
    tracemalloc.start()
    count = sum(1 for _ in read_listings(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 2000
    assert peak < path.stat().st_size / 4


def test_the_currency_in_a_price_header_applies_to_rows_without_their_own(saved):
    path = saved("a.csv", "id;title;Price (zł);currency\n1;Mug;49,99;\n2;Cup;12;EUR\n")
    for records in (read_listings(path), read_catalog(path)):
        assert [(record.price, record.currency) for record in records] == [(49.99, "PLN"), (12, "EUR")]
