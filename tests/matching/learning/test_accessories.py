import math

import pytest

from matching import Catalog, InputError, Label, LabelledSet, Listing, Matcher, Model, Product, Rules
from matching.files import read_labels
from matching.training import Additions
from matching.training.accessory_rows import Row, fit_accessories, guess_rows
from matching.training.adaptation import adapt

RULES = Rules.default()
CAMERAS = [Product(f"c{n}", f"Norvik NV{n}70 digital camera", price=400) for n in range(1, 21)]
BATTERIES = [Product(f"b{n}", f"Talo TB{n}5 battery for Norvik NV{n}70", price=20) for n in range(1, 11)]


@pytest.mark.parametrize(
    ("listing", "why"),
    [
        (Listing("Leather wrap for Norvik NV170"), "for"),
        (Listing("Case for cameras"), "for"),
        (Listing("Norvik NV170 wrap", price=9), "price"),
        (Listing("Norvik NV170 digital camera for beginners", price=390), ""),
        (Listing("Norvik NV170 digital camera + case for Norvik"), ""),
    ],
)
def test_rows_are_guessed_from_words_and_prices(listing, why):
    assert guess_rows(Catalog(CAMERAS), [listing, listing], RULES) == [Row(listing.title, bool(why), why)]


def test_without_a_catalog_price_the_other_offers_give_one():
    listings = [Listing(f"Norvik NV170 {at}x", price=price) for at, price in enumerate([400, 380, 410, 15])]
    rows = guess_rows(Catalog([Product("1", "Norvik NV170")]), listings, RULES)
    assert [row.accessory for row in rows] == [False, False, False, True]


def test_explain_shows_each_words_part_on_top_of_the_real_class_ratio():
    rows = [Row(f"camera {n}", False) for n in range(89)] + [Row(f"wrap {n}", True) for n in range(9)]
    model = Model.bundled().with_extras(accessories=fit_accessories(rows, RULES))
    reading = Matcher(Catalog(CAMERAS), model).explain(Listing("Norvik camera wrap")).accessory
    (_, unseen), (_, camera), (word, wrap) = reading.words
    assert (word, unseen, camera < 0 < wrap) == ("wrap", 0, True)
    assert reading.prior == round(math.log(10 / 90), 2)
    assert reading.log_odds == pytest.approx(reading.prior + camera + wrap)


def test_rows_of_one_kind_are_refused():
    with pytest.raises(InputError, match="both kinds"):
        fit_accessories([Row("camera", False)], RULES)


def test_a_catalog_that_sells_accessories_still_matches_them():
    labels = [
        Label(Listing(product.title, price=product.price), frozenset([product.id])) for product in CAMERAS
    ]
    labels += [Label(Listing(f"Vesk battery for Norvik NV{n}70", price=15)) for n in range(1, 21)]
    sets = [LabelledSet("cameras", Catalog(CAMERAS), labels)]
    model = adapt(Model.bundled(), sets, RULES, Additions.of(sets, RULES, ["accessories"]), lambda step: None)
    listing, matcher = (
        Listing("TALO TB35 Battery for Norvik NV370", price=19),
        Matcher(Catalog(CAMERAS + BATTERIES), model),
    )
    assert matcher.explain(listing).accessory.log_odds > 0
    assert matcher.match([listing])[0].product_id == "b3"


def test_cameras_with_no_product_are_seldom_matched(data_folder):
    cameras = read_labels(data_folder / "cameras/test.csv", data_folder / "cameras/catalog.csv")
    matches = Matcher(cameras.catalog).match([label.listing for label in cameras.labels if not label.right])
    assert sum(match.status == "matched" for match in matches) < 0.005 * len(matches)
