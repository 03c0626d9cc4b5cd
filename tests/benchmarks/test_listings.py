from itertools import islice

import msgspec

from benchmarks.listings import distinct_listings, messy_message
from benchmarks.sets import read_split
from matching.barcodes import gtin_keys
from matching.messages import decode_listing


def test_titles_stay_distinct_when_the_set_is_used_many_times_over(data_folder):
    test = read_split("abt-buy", "test")
    listings = list(islice(distinct_listings(test), 10 * len(test.labels)))
    squeezed = {"".join(filter(str.isalnum, listing.title.casefold())) for listing in listings}
    assert len(squeezed) == len({listing.id for listing in listings}) == len(listings)


def test_a_messy_message_makes_the_worker_do_the_work_that_it_claims(data_folder):
    for listing in islice(distinct_listings(read_split("abt-buy", "test")), 50):
        read = decode_listing(msgspec.json.encode(messy_message(listing)))
        assert read.price and read.currency == "EUR" and gtin_keys(read.gtin)
        assert not read.title.isascii() and read.category is None
