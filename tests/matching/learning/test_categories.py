import pytest

from matching import Catalog, Listing, Matcher, Model, Product, Rules
from matching.learning.categories import CategoryTable
from matching.retrieval.shelf import Shelf

SIZES = {"Cables": 60, "Kettles": 5, "Mice": 5, "Mouse pads": 2, "Tents": 100}
PRODUCTS = [
    Product(
        f"{block}-{n}", f"Norvik {block} {block[:2]}{len(block)}{n}40", category=block, mpn=f"{block}{n}X"
    )
    for block, size in SIZES.items()
    for n in range(size)
]
CATALOG = Catalog(PRODUCTS)
MATCHES = [("PC Zubehör", f"Mice-{n % 5}") for n in range(10)] + [("pc  zubehör", "Mouse pads-0")]
TABLE = CategoryTable.fit(CATALOG, [*MATCHES, ("PC Zubehör", "Cables-7"), (None, "Tents-1"), ("x", "gone")])
MODEL = Model.bundled().with_extras(categories=TABLE)


def first_pass(catalog, category="PC Zubehör"):
    shelf = Shelf(catalog, Rules.default(), TABLE)
    query = shelf.read([Listing("Norvik", category=category)])
    pairs = shelf.search(query, depth=len(catalog)).pairs
    return {catalog.products[row].id for row in pairs["row"]}


def test_a_route_has_its_main_and_small_blocks_and_single_products_of_large_ones():
    [(name, route)] = TABLE.routes.items()
    assert (name, route.blocks, route.products) == ("pc zubehör", {"mice": 10, "mouse pads": 1}, ["Cables-7"])
    assert first_pass(CATALOG) == {p.id for p in PRODUCTS if p.category[0] == "M"} | {"Cables-7"}
    assert TABLE.sizes(CATALOG) == [8]


def test_an_unknown_category_searches_everything():
    assert len(first_pass(CATALOG, "Garten")) == len(CATALOG)


def test_new_and_moved_products_are_always_eligible():
    changed = [
        Product("new", "Norvik Tents Te599", category="Tents"),
        Product("Cables-0", "Norvik x1", category="Z"),
    ]
    assert first_pass(Catalog([*PRODUCTS[1:], *changed])) == first_pass(CATALOG) | {"new", "Cables-0"}


def test_a_route_whose_products_are_all_gone_searches_everything():
    tents = Catalog(product for product in PRODUCTS if product.category == "Tents")
    assert len(first_pass(tents)) == len(tents)


@pytest.mark.parametrize(("product_id", "fell_back"), [("Mice-2", False), ("Tents-31", True)])
def test_a_product_off_the_route_is_still_matched(product_id, fell_back):
    [match] = Matcher(CATALOG, MODEL).match([Listing(CATALOG[product_id].title, category="PC Zubehör")])
    assert (match.product_id, match.left_block) == (product_id, fell_back)


def test_a_part_number_holds_off_the_route():
    tent = CATALOG["Tents-31"]
    [match] = Matcher(CATALOG, MODEL).match([Listing(tent.title, category="PC Zubehör", mpn=tent.mpn)])
    assert (match.product_id, match.reason, match.left_block) == (tent.id, "mpn", False)
