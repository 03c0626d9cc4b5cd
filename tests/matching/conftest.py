import pytest

from matching import Catalog, Listing, Matcher, Product, Rules

# Invented.
PRODUCTS = [
    Product("tea", "Ashby Earl Grey Tea 20 bags 50 g", "Ashby", "Pantry", price=2.5, currency="EUR"),
    Product("oil", "Solano Olive Oil 750 ml", "Solano", "Pantry", price=9, currency="EUR"),
    Product("rice", "Padma Basmati Rice 1 kg", "Padma", "Pantry", "4006381333931", price=3, currency="EUR"),
    Product("jam", "Orchard Lane Raspberry Jam 340 g", "Orchard Lane", "Pantry", price=3, currency="EUR"),
    Product("tonic", "Quill Tonic Water 8 x 150 ml", "Quill", "Pantry", price=4, currency="EUR"),
    Product("drill", "Torvald HD-4410 Hammer Drill", "Torvald", "Tools", mpn="TV-88213-X", price=120),
    Product("drill2", "Torvald HD-4620 Hammer Drill", "Torvald", "Tools", mpn="TV-88950-X", price=160),
    Product("tab", "Mirel Slate 11 64GB Blue", "Mirel", "Tablets", price=300, currency="EUR"),
    Product("tabpro", "Mirel Slate 11 Pro 64GB Blue", "Mirel", "Tablets", price=450, currency="EUR"),
    Product("tab256", "Mirel Slate 11 256GB Blue", "Mirel", "Tablets", price=400, currency="EUR"),
    Product("fryer", "Calder Air Fryer 4 l", "Calder", "Kitchen", price=80, currency="EUR"),
    Product("kefir", "Берёзка Кефир 930 мл", "Берёзка", "Молочное", price=1),
    Product("vitamin", "Nordvit Vitamin C 500 mg 60 tablets", "Nordvit", "Health", price=6),
    Product("boot", "Fellway Ridge Boot Women Size 38", "Fellway", "Shoes", price=140),
    Product("lens", "Okuma Vista 35mm Lens", "Okuma", "Photo", "5901234123457", price=400),
]


@pytest.fixture(scope="session")
def catalog():
    return Catalog(PRODUCTS)


@pytest.fixture(scope="session")
def matcher(catalog):
    return Matcher(catalog)


@pytest.fixture(scope="session")
def answer(catalog, matcher):
    """`answer("title", price=3, rules={...})` is the match for one listing."""

    def answer(title, rules=None, **fields):
        chosen = matcher if rules is None else Matcher(catalog, rules=Rules(rules))
        return chosen.match([Listing(title, **fields)])[0]

    return answer
