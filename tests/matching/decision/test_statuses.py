import pytest

from matching import Catalog, Listing, Matcher, Product


@pytest.mark.parametrize(
    ("title", "product_id"),
    [
        ("Solano olive oil 0,75 l", "oil"),
        ("Solano Olive Oil 75cl", "oil"),
        ("Padma basmati rice 1000g", "rice"),
        ("Orchard Lane raspberry jam 12 oz", "jam"),
        ("Quill Tonic Water 150ml 8-pack", "tonic"),
        ("Torvald hammer drill HD4410", "drill"),
        ("TORVALD HD 4620 HAMMER DRILL 750W", "drill2"),
        ("Mirel Slate 11 64 Go bleu", "tab"),
        ("Mirel Slate 11 4GB+256GB Blue", "tab256"),
        ("Mirel Slate 11 Pro 64GB blau", "tabpro"),
        ("кефир березка 0,93 л", "kefir"),
        ("Nordvit vitamin C 500mg, 60 Tabletten", "vitamin"),
        ("Fellway Ridge Boot Damen Größe 38", "boot"),
        ("<b>Calder</b> Air&nbsp;Fryer 4L - free shipping", "fryer"),
    ],
)
def test_other_spellings_match(answer, title, product_id):
    match = answer(title)
    assert (match.status, match.product_id) == ("matched", product_id)


@pytest.mark.parametrize(
    "title",
    [
        "Mirel Slate 11 128GB Blue",
        "Mirel Slate 11 64GB Green",
        "Mirel Slate 12 64GB Blue",
        "Mirel Slate 11 Lite 64GB Blue",
        "Torvald HD-4411 Hammer Drill",
        "Orchard Lane Apricot Jam 340 g",
        "Nordvit Vitamin C 1000 mg 60 tablets",
        "Fellway Ridge Boot Men Size 38",
        "Fellway Ridge Boot Women Size 39",
        "Calder Air Fryer 6 l",
        "Ashby Earl Grey Decaf Tea 20 bags 50 g",
        "Quill Tonic Water 8 x 150 ml zuckerfrei",
        "Quill Tonic Water",
        "Quill Soda Water 8 x 150 ml",
        "Solano Olive Oil 750 ml + 250 ml",
        "Solano Olive Oil ½ l",
        "Torvald HD-4410 Hammer Drill + Calder SP-15",
        "Torvald HD-4410 Hammer Drill + Torvald sander",
        "Nordvit Vitamin C 500 mg 60 tablets + 20 free",
        "Padma Basmati Rice 1 kg multipack",
        "Mirel Slate 11 64GB/128GB Blue",
        "Torvald HD-4410 Hammer Drill BOX ONLY",
        "Solano Olive Oil 750 ml, 3 шт",
        "Okuma Vista 35mm Lens 2 pcs",
        "Housse pour Mirel Slate 11 64GB Blue",
        "Чехол для Mirel Slate 11 64GB Blue",
        "Mirel Slate 11 Pro 64GB Blue screen protector",
        "Hood for Okuma Vista 35mm Lens",
    ],
)
def test_a_sibling_or_an_accessory_is_not_the_product(answer, title):
    assert answer(title).status in ("review", "unmatched")


@pytest.mark.parametrize(
    ("title", "price", "product_id", "factor", "comparable"),
    [
        ("Solano Olive Oil 3 x 750 ml", 24, "oil", 3, 8),
        ("Solano Olive Oil 1.5 l", 17, "oil", 2, 8.5),
        ("Padma Basmati Rice 500 g", 2, "rice", 0.5, 4),
        ("Quill Tonic Water 150 ml, case of 24", 9, "tonic", 3, 3),
        ("Nordvit Vitamin C 500 mg 120 tablets", 10, "vitamin", 2, 5),
        ("Ashby Earl Grey Tea 40 bags 100 g", None, "tea", 2, None),
        ("Okuma Vista 35mm Lens x2", 780, "lens", 2, 390),
        ("Torvald HD-4410 Hammer Drill twin pack", 220, "drill", 2, 110),
    ],
)
def test_another_pack_is_related(answer, title, price, product_id, factor, comparable):
    match = answer(title, price=price)
    assert (match.status, match.product_id) == ("related", None)
    related = match.related
    assert (related.product_id, related.relation) == (product_id, "other_pack")
    assert (related.pack_factor, related.comparable_price) == (factor, comparable)


@pytest.mark.parametrize(
    ("title", "condition", "relation"),
    [
        ("Okuma Vista 35mm Lens - generalüberholt", None, "not_new"),
        ("Okuma Vista 35mm Lens б/у", None, "not_new"),
        ("Okuma Vista 35mm Lens", "RefurbishedCondition", "not_new"),
        ("Okuma Vista 35mm Lens", "Very good", "not_new"),
        ("Okuma Vista 35mm Lens", "New (other)", "not_new"),
        ("Okuma Vista 35mm Lens", "Used - like new", "not_new"),
        ("Okuma Vista 35mm Lens + UV filter + pouch", None, "bundle"),
    ],
)
def test_used_goods_and_bundles_are_related(answer, title, condition, relation):
    match = answer(title, condition=condition)
    assert (match.product_id, match.related.product_id, match.related.relation) == (None, "lens", relation)


@pytest.mark.parametrize("condition", ["new", "Neu", "https://schema.org/NewCondition", "n/a"])
def test_new_goods_match(answer, condition):
    assert answer("Okuma Vista 35mm Lens", condition=condition).product_id == "lens"


def test_a_catalog_that_sells_refurbished_units_matches_them():
    catalog = Catalog(
        [Product("new", "Okuma Vista 35mm Lens"), Product("old", "Okuma Vista 35mm Lens Refurbished")]
    )
    matches = Matcher(catalog).match(
        [Listing("Okuma Vista 35mm Lens, refurbished"), Listing("Okuma Vista 35mm Lens")]
    )
    assert [match.product_id for match in matches] == ["old", "new"]


def test_a_price_gap_is_checked_unless_the_currencies_differ(answer):
    assert answer("Calder Air Fryer 4 l", price=8).reason == "price_gap"
    assert answer("Calder Air Fryer 4 l", price=8000, currency="EUR").reason == "price_gap"
    assert answer("Calder Air Fryer 4 l", price=8000, currency="RUB").product_id == "fryer"
    assert answer("Solano Olive Oil 12 x 750 ml", price=9).status == "review"


def test_words_of_its_own_narrow_the_price_gap(answer):
    lenient = {"match_threshold": 0.5}
    assert answer("Torvald HD-4410 Hammer Drill", lenient, price=45).status == "matched"
    assert answer("Torvald HD-4410 Hammer Drill gearbox", lenient, price=45).reason == "price_gap"


def test_twins_in_the_catalog_tie():
    catalog = Catalog([Product(name, "Torvald HD-4410 Hammer Drill") for name in "ab"])
    (match,) = Matcher(catalog).match([Listing("Torvald HD-4410 Hammer Drill")])
    assert (match.status, match.reason) == ("review", "ambiguous")


def test_a_barcode_decides_across_categories(answer):
    match = answer("Padma long grain", gtin="04006381333931", category="Tools")
    assert (match.product_id, match.reason) == ("rice", "gtin")


@pytest.mark.parametrize(
    ("title", "gtin"),
    [
        ("Okuma Vista 50mm Lens", "5901234123457"),
        ("Garden gnome", "5901234123457"),
        ("Solano Olive Oil 750 ml", "4006381333931"),
        ("Okuma Vista 35mm Lens", "4012345678901"),
    ],
)
def test_a_barcode_in_conflict_goes_to_review(answer, title, gtin):
    match = answer(title, gtin=gtin)
    assert (match.status, match.reason) == ("review", "conflict")


def test_a_part_number_decides_across_categories(answer):
    match = answer("Torvald percussion drill", mpn="tv88950x", category="Pantry")
    assert (match.product_id, match.reason) == ("drill2", "mpn")


def test_a_part_number_gives_way_to_a_conflict(answer):
    assert answer("Torvald HD-4410 Hammer Drill", mpn="TV-88950-X").product_id != "drill2"


@pytest.mark.parametrize(
    ("product", "same", "other"),
    [
        ("Halvor Road 205/55 R16 91V", "Halvor Road tyre 205/55R16 91V", "Halvor Road 205/55 R16 91H"),
        ("Ovelia Lumo 8 phone", "Ovelia phone Lumo 8", "Ovelia Lumo 8a phone"),
        ("Lumera LED bulb E27 806 lm", "Lumera E27 LED bulb 806lm", "Lumera E14 LED bulb 806lm"),
        ("Brenn brake pads Golf front", "Brenn front brake pads Golf", "Brenn rear brake pads Golf"),
        ("Nordvit Zinc 25 mg tablets", "Nordvit Zinc Tabletten 25mg", "Nordvit Kapseln Zinc 25mg"),
        ("Tovik Stehlampe Arla matt", "Tovik Arla Stehlampe matt", "Tovik Arla glänzend Stehlampe"),
        ("Rask Säge RS-1820 mit Akku", "Rask RS1820 Säge mit Akku", "Rask RS1820 Säge ohne Akku"),
        ("Inkari TN-2420 toner", "Inkari toner TN2420", "Compatible Inkari TN-2420 toner"),
        ("Padma rice 1.5 kg", "Padma rice 1kg500", "Padma rice 1kg250"),
        ("Clarvue reading glasses +2.50", "Clarvue +2.50 reading glasses", "Clarvue reading glasses -2.50"),
    ],
)
def test_one_detail_tells_products_apart(catalog, product, same, other):
    matcher = Matcher(Catalog([*catalog, Product("it", product, product.split()[0])]))
    assert [match.product_id for match in matcher.match([Listing(same), Listing(other)])] == ["it", None]


def test_a_description_that_says_refurbished_needs_a_person(answer):
    match = answer("Okuma Vista 35mm Lens", description="Professionally refurbished, 6 months' warranty")
    assert (match.status, match.reason) == ("review", "conflict")
    assert answer("Okuma Vista 35mm Lens", description="Can be used for portraits").product_id == "lens"
