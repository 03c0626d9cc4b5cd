import unicodedata
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from matching import Catalog, Listing, Matcher, Product, Rules
from matching.retrieval import shelf, stock
from matching.text.parsing import parse

PIECES = [
    *'0123456789.,-/+*x"% ()',
    " ",
    " ",
    "ml",
    "GB",
    "pack of",
    "size",
    "for",
    "with",
    "case",
    "pro",
    "kg",
]
PIECES += [
    "red",
    "ﷺ",
    "ﬃ",
    "½",
    "克",
    "红色",
    "\ud800",
    "\0",
    "&amp;",
    "<b>",
    "2024",
    "used",
    "bundle",
    "ab",
    "abcd",
]
titles = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
optional = st.none() | titles
prices = st.none() | st.floats(0.01, 1e9)
gtins = st.sampled_from([None, "4006381333931", "01234531"])
fields = {"brand": optional, "mpn": optional, "description": optional, "price": prices, "gtin": gtins}
fields["category"] = st.sampled_from([None, "a", "b"])
any_products = st.builds(Product, id=st.uuids().map(str), title=titles, **fields)
any_listings = st.builds(Listing, title=titles, condition=optional, **fields)
patient = settings(deadline=None, max_examples=150)


def hashes(title):
    return parse([Listing(title)], Rules.default().lexicon, np.zeros(1, np.int64)).tokens["hash"].tolist()


@patient
@given(st.lists(any_products, max_size=14), st.lists(any_listings, max_size=5))
def test_any_text_gets_a_sound_answer_whatever_its_batch(products, listings):
    matcher = Matcher(Catalog(products))
    listings += [Listing(product.title * 30, category=product.category) for product in products[:2]]
    for listing, match in zip(listings, matcher.match(listings), strict=True):
        assert (match.product_id is not None) == (match.status == "matched")
        assert (match.related is not None) == (match.status == "related")
        assert 0 <= match.confidence <= sum(found.score for found in match.candidates) <= 1.001
        assert matcher.explain(listing).match == match


@patient
@given(st.lists(any_products, max_size=14), st.lists(any_listings, max_size=5), st.data())
def test_a_packed_catalog_answers_the_same_whatever_came_before(products, listings, data):
    listings += [Listing(product.title, gtin=product.gtin) for product in products]
    packed = None
    for _ in range(3):
        catalog = Catalog(product for product in products if data.draw(st.booleans()))
        with patch.object(shelf, "_PACKED_FROM", 1), patch.object(stock, "_PART", 3):
            packed = Matcher(catalog, earlier=packed)
        assert packed.match(listings) == Matcher(catalog).match(listings)


@patient
@given(st.text(st.characters(max_codepoint=0x52F, categories=["Lu", "Ll", "Nd", "Zs"]), max_size=30))
def test_composition_and_outer_spaces_make_no_difference(title):
    assert hashes(title) == hashes(f" {unicodedata.normalize('NFD', title)} ")


@patient
@given(st.text("abcxyz019 -.éßж", max_size=30))
def test_case_and_width_make_no_difference(title):
    wide = title.translate({point: point + 0xFEE0 for point in range(0x21, 0x7F)})
    assert hashes(title) == hashes(title.upper()) == hashes(wide)


@patient
@given(
    st.lists(st.characters(min_codepoint=0x9000, max_codepoint=0x9FA5), min_size=2, max_size=2, unique=True)
)
def test_chinese_characters_stay_distinct(pair):
    assert hashes(pair[0]) != hashes(pair[1])
