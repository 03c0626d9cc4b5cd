import pytest

from matching import Catalog, InputError, Listing, Product
from matching.files import read_labels, read_own_verdicts, read_verdicts, write_verdicts
from matching.verdicts import Decision, Verdict

CATALOG = Catalog([Product("007", "Kettle"), Product("-2", "Toaster")])


def verdict(listing, *claims):
    verdict = Verdict(listing.seller, listing.id)
    for kind, product_id in claims:
        verdict = verdict.deciding(Decision.now(kind, product_id, "Zoë", audited="007"), listing)
    return verdict


VERDICTS = [
    verdict(
        Listing("=Kettle;+1", "-001", "a/b", price=12.345, currency="EUR"), ("is_not", "-2"), ("is", "007")
    ),
    verdict(Listing('Toaster "XL", weiß', "2", "shop", gtin="0012345678905"), ("is_not", "007")),
    verdict(Listing("Sofa", "3", "shop", url="https://shop.example/3"), ("none", None)),
    Verdict("shop", "4").deciding(Decision.now("is", "007", "ana")),
]


@pytest.mark.parametrize("name", ["v.csv", "v.tsv", "v.xlsx", "v.jsonl", "v.json", "v.csv.gz"])
def test_a_file_reads_back_as_written_and_serves_as_labels(tmp_path, name):
    write_verdicts(tmp_path / name, VERDICTS)
    assert list(read_own_verdicts(tmp_path / name).values()) == VERDICTS
    labels = read_labels(tmp_path / name, CATALOG).labels
    assert [(label.listing.id, label.right, label.wrong, label.complete) for label in labels] == [
        ("-001", {"007"}, {"-2"}, True),
        ("2", set(), {"007"}, False),
        ("3", set(), set(), True),
    ]
    write_verdicts(tmp_path / name, [])
    assert read_own_verdicts(tmp_path / name) == {}


def read(tmp_path, text):
    (tmp_path / "matches.csv").write_text(text)
    verdicts = read_verdicts(tmp_path / "matches.csv")
    return {key: (v.decisions[-1].kind, v.decisions[-1].product_id) for key, v in verdicts.items()}


def test_tables_of_existing_matches(tmp_path, caplog):
    assert read(tmp_path, "id;Competitor;Listing ID;Product ID\n9;shop;1;007\n10;shop;2;\n") == {
        ("shop", "1"): ("is", "007")
    }
    assert "rows passed over for naming no product: 1" in caplog.text
    assert read(tmp_path, "url,sku,product_id,label\nhttps://shop.example/1,k,007,0\n") == {
        ("shop.example", "https://shop.example/1"): ("is_not", "007")
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title,product_id\nKettle,007\n", "no column for `id`"),
        ("id,product_id\n,007\n", "row 2: there is no usable `id`"),
        ("id,product_id\n1,007\n1,-2\n", "row 3: an earlier row gives this listing the product '007'"),
        ("id,product_id,verdict\n1,007,maybe\n", "write is, is_not or none"),
        ("id,product_id,verdict\n1,007,\n", "write is, is_not or none"),
        ("id,product_id,verdict\n1,,is\n", "take a product id"),
        ("id,product_id,at\n1,007,yesterday\n", "unreadable"),
        ("id,product_id,verdict,format\n1,007,is,2\n", "upgrade shelfmatch"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_file_is_not_taken_over_if_saving_would_lose_a_column(tmp_path):
    (tmp_path / "mine.csv").write_text("listing_id,product_id,notes\n1,007,checked by phone\n")
    with pytest.raises(InputError, match="saving there could lose"):
        read_own_verdicts(tmp_path / "mine.csv")
