import pytest

from matching import Catalog, InputError, Likeness, Listing, Matcher, Product
from matching.messages import decode_listing, listing_from_mapping
from matching.similar.ranking import SimilarProducts


def shoe(number, title, brand, price, **extra):
    return Product(f"p{number}", title, brand, price=price, currency="EUR", extra=extra)


CATALOG = Catalog(
    [
        shoe(1, "Trail running shoes", "Norvik", 90, Colour="Red", size="42"),
        shoe(2, "Trail running shoes waterproof", "Orbis", 300, Colour="Blue", size="36"),
        shoe(3, "Road running shoes", "Norvik", 200, Colour="Green", size="39"),
        shoe(4, "Leather shoes", "Talo", 92, Colour="Black", size="38"),
        shoe(5, "Canvas shoes", "Vesk", 20, Colour="Rot", size="30"),
        shoe(6, "Wool socks", "Vesk", None, size="43"),
    ]
)


def ids(item, **likeness):
    [found] = SimilarProducts(CATALOG, Likeness(**likeness)).rank([item])
    return [each.product_id for each in found]


def test_ranks_by_title_and_leaves_out_itself_and_what_shares_nothing():
    found = ids(CATALOG["p1"])
    assert found[:2] == ["p2", "p3"]
    assert set(found[2:]) == {"p4", "p5"}
    assert ids(CATALOG["p1"], count=1) == ["p2"]
    assert ids(Listing("?!")) == []


@pytest.mark.parametrize(
    ("column", "first"), [("brand", "p3"), ("price", "p4"), ("COLOUR", "p5"), ("size", "p6")]
)
def test_a_heavy_column_decides(column, first):
    assert ids(CATALOG["p1"], weights={column: 50})[0] == first


def test_bag_of_words_is_the_plain_cosine_and_tfidf_prefers_the_rare_word():
    [found] = SimilarProducts(CATALOG, Likeness("words")).rank([Listing("wool shoes")])
    assert [(each.product_id, each.score) for each in found[:3]] == [("p4", 0.5), ("p5", 0.5), ("p6", 0.5)]
    assert ids(Listing("wool shoes"))[0] == "p6"


def test_a_column_that_the_query_lacks_does_not_count():
    [[found]] = SimilarProducts(CATALOG, Likeness(weights={"price": 3}, count=1)).rank(
        [Listing("Wool socks")]
    )
    assert (found.product_id, found.score) == ("p6", 1.0)


def test_prices_in_other_currencies_are_not_compared():
    only_price = {"title": 0, "price": 1}
    assert ids(Listing("x", price=90, currency="JPY"), weights=only_price) == []
    assert ids(Listing("x", price=90), weights=only_price)[0] == "p1"


def test_a_listing_is_weighed_by_its_own_other_fields():
    assert (
        ids(listing_from_mapping({"id": "1", "title": "shoes", "colour": "green"}), weights={"colour": 5})[0]
        == "p3"
    )


def test_a_number_out_of_range_in_another_field_does_no_harm():
    listing = decode_listing(b'{"id": "1", "title": "shoes", "size": 30, "stock": 1e999}')
    assert ids(listing, weights={"size": 9})[0] == "p5"


def test_a_ranking_does_not_depend_on_the_batch():
    ranking = SimilarProducts(CATALOG, Likeness(weights={"brand": 1, "price": 1}))
    items = [*CATALOG, Listing("running socks")]
    assert ranking.rank(items) == [ranking.rank([item])[0] for item in items]


def test_the_matcher_adds_them_to_unmatched_answers_and_changes_nothing_else():
    listings = [Listing("Norvik Trail running shoes"), Listing("Ikura ZX900 ballet shoes for children")]
    plain = Matcher(CATALOG).match(listings)
    known, unknown = Matcher(CATALOG, similar=Likeness(count=2)).match(listings)
    assert known == plain[0]
    assert (unknown.status, unknown.product_id, len(unknown.similar)) == ("unmatched", None, 2)
    assert (unknown.candidates, plain[1].similar) == (plain[1].candidates, None)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weights": {"title": 0}}, "every weight is 0"),
        ({"weights": {"price": float("nan")}}, "from 0 up"),
        ({"method": "fused"}, "needs an encoder"),
        ({"weights": {"color": 1}}, "no column 'color'.*colour"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        Likeness(**settings).check_columns(CATALOG)
