import random

from matching import Listing
from matching.gaps import cluster, find_gaps

LISTINGS = [
    Listing("Norvik Flux NF-7710 SSD 1TB", "1", "a", price=80, currency="EUR"),
    Listing("NORVIK NF7710 Flux 1 TB SSD", "2", "b", price=70, currency="EUR"),
    Listing("Norvik Flux NF-7710 1TB internal SSD free delivery", "3", "c", price=9000, currency="JPY"),
    Listing("Norvik Flux NF-7710 SSD 2TB", "4", "d", price=150),
    Listing("Talo K20 kettle white", "5", "a"),
    Listing("talo k20 kettle white", "6", "a"),
]


def test_products_are_ranked_by_sellers_and_summarised():
    drive, kettle, larger = find_gaps(LISTINGS)
    assert (drive.sellers, drive.prices, drive.currency) == (["a", "b", "c"], (70, 75, 80), "EUR")
    assert "nf7710" in drive.key_words
    assert "delivery" not in drive.title
    assert (kettle.sellers, len(kettle.listings), kettle.prices) == (["a"], 2, None)
    assert larger.listings == [LISTINGS[3]]


def test_the_order_of_the_listings_makes_no_difference():
    def groups(listings):
        return {frozenset(listings[at].id for at in members) for members in cluster(listings)}

    assert groups(random.Random(0).sample(LISTINGS, len(LISTINGS))) == groups(LISTINGS)


def test_barcodes_join_and_part():
    listings = [
        Listing("Oat drink barista", gtin="4006381333931"),
        Listing("Haferdrink", gtin="4006381333931"),
        Listing("Oat drink barista", gtin="5901234123457"),
    ]
    assert sorted(cluster(listings)) == [[0, 1], [2]]


def test_a_barcode_that_very_many_sellers_give_does_not_part_them():
    words = [
        "new",
        "boxed",
        "internal",
        "fast",
        "solid",
        "state",
        "drive",
        "disk",
        "retail",
        "original",
        "nvme",
        "storage",
        "laptop",
        "desktop",
    ]
    listings = [Listing(f"Norvik Flux NF-7710 SSD 1TB {word}", gtin="4006381333931") for word in words]
    assert len(cluster(listings)) == 1


def test_no_listings_and_wordless_ones():
    assert find_gaps([]) == []
    assert [gap.key_words for gap in find_gaps([Listing("???")])] == [[]]
