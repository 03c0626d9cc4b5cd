import pytest

from matching import Catalog, Listing, Product
from matching.files import ReadOptions, read_catalog, read_listings
from matching.learning.aliases import find_aliases

CODES = ["NF-7710", "NF-8820", "QX-4150", "QX-9360"]


def aliases(name, title="{} camera", brand="Norvikfilm", codes=CODES):
    catalog = Catalog(Product(code, f"{brand} Flux {code}", brand, mpn=code) for code in codes)
    listings = [Listing(title.format(code.replace("-", "")), brand=name) for code in codes]
    return [(alias.name, alias.brand, alias.joined) for alias in find_aliases(catalog, listings)]


@pytest.mark.parametrize(
    ("name", "brand"),
    [
        ("Norvik", "Norvikfilm"),
        ("Norvikfilm Nordic AB", "Norvikfilm"),
        ("Talo Vesk", "TV"),
        ("TV", "Talo Vesk"),
    ],
)
def test_a_similar_name_that_sells_the_same_models_is_an_alias(name, brand):
    assert aliases(name, brand=brand) == [(name, brand, 4)]


@pytest.mark.parametrize("name", ["Orbis", "NORVIKFILM", "Norvikfilm Flux"])
def test_another_maker_the_brand_itself_and_a_product_line_are_not(name):
    assert aliases(name) == []


def test_a_similar_name_is_not_enough():
    assert aliases("Norvik", "Battery for {}") == []
    assert aliases("Norvik", "Garden hose") == []
    assert aliases("Norvik", codes=CODES[:2]) == []


@pytest.mark.parametrize(
    ("name", "title", "is_alias"),
    [
        ("Talo-Vesk", "TV {} camera", True),
        ("Talo-Vesk", "TV {} case", False),
        ("Talo-Vesk", "Camera like TV {}", False),
        ("TV Outlet", "TV {} camera", False),
    ],
)
def test_initials_that_start_the_titles_need_no_model_in_the_catalog(name, title, is_alias):
    catalog = Catalog([Product("old", "TV Flux C20", "TV")])
    listings = [Listing(title.format(f"R{model}07"), brand=name) for model in range(10)]
    assert [alias.brand for alias in find_aliases(catalog, listings)] == ["TV"] * is_alias
    assert find_aliases(catalog, listings[1:]) == []


def test_a_model_named_by_a_common_word_is_no_evidence():
    words = ["zoom", "digital", "compact"]
    catalog = Catalog(Product(word, f"Norvikfilm {word}", "Norvikfilm", mpn=word) for word in words)
    listings = [Listing(f"{words[at % 3]} lens {at}", brand="Norvik") for at in range(90)]
    assert find_aliases(catalog, listings) == []


def test_the_sortable_files(data_folder):
    options = ReadOptions.parse(["catalog.id=product_name", "mpn=model"])
    catalog = read_catalog(data_folder / "raw/sortable-products.jsonl", options)
    listings = list(read_listings(data_folder / "raw/sortable-listings.jsonl", options))
    found = {alias.name.casefold(): alias.brand for alias in find_aliases(catalog, listings)}
    assert (found["fuji"], found["canon canada"]) == ("Fujifilm", "Canon")
    assert found.pop("hewlett packard") == "HP"
    # Every other camera maker's alias has the start of its name, and no maker of accessories does.
    assert all(brand.casefold()[:4] in name for name, brand in found.items())
