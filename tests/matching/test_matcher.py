import gc
import os
import random
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from matching import Catalog, InputError, Listing, Matcher, Product, Rules
from matching.files import read_labels


def test_a_listing_stays_in_its_block_when_that_settles_it(answer):
    assert not answer("Solano Olive Oil 750 ml", category=" PANTRY").left_block


@pytest.mark.parametrize("category", [None, "Groceries > Oils", "Tools"])
def test_any_other_listing_is_searched_everywhere(answer, category):
    match = answer("Solano Olive Oil 750 ml", category=category)
    assert (match.product_id, match.left_block) == ("oil", True)


@pytest.mark.parametrize("title", ["", "   ", "🔥🔥", "zzz"])
def test_a_title_with_nothing_to_go_on_is_unmatched(answer, title):
    match = answer(title)
    assert (match.status, match.reason, match.confidence, match.candidates) == (
        "unmatched",
        "no_candidate",
        0,
        [],
    )


def test_an_empty_catalog_and_an_empty_batch(matcher):
    assert Matcher(Catalog([])).match([Listing("tea", category="x")])[0].status == "unmatched"
    assert matcher.match([]) == []


def test_candidates_come_best_first(catalog):
    (match,) = Matcher(catalog, candidates=2).match([Listing("Mirel Slate 11 256GB")])
    first, second = match.candidates
    assert first.product_id == "tab256"
    assert match.confidence == first.score >= second.score


def test_a_barcode_on_many_products_neither_names_nor_rules_out_any(catalog):
    fillers = [Product(f"f{n}", f"Filler {n}", gtin="4012345678901") for n in range(12)]
    matcher = Matcher(Catalog([*catalog, *fillers, Product("it", "Talo K2050 kettle", gtin="4012345678901")]))
    listings = [Listing("Talo K2050 kettle", gtin=gtin) for gtin in ("4012345678901", "9780201379624")]
    matches = matcher.match([*listings, Listing("Okuma Vista 35mm Lens", gtin="4012345678901")])
    assert [(match.product_id, match.reason) for match in matches] == [
        ("it", "model"),
        ("it", "model"),
        ("lens", "model"),
    ]


def test_a_synonym_may_start_with_a_symbol():
    catalog = Catalog([Product("curvy", "Fellway Ridge coat curvy"), Product("plain", "Fellway Ridge coat")])
    matcher = Matcher(catalog, rules=Rules({"synonyms": {"curvy": ["+size"]}}))
    assert matcher.match([Listing("Fellway Ridge coat +size")])[0].candidates[0].product_id == "curvy"


def test_a_repeated_id_is_refused():
    with pytest.raises(InputError, match="'a' is in the catalog twice"):
        Catalog([Product("a", "x"), Product("a", "y")])


@pytest.mark.parametrize(
    "fields",
    [
        {"brand": float("nan")},
        {"price": "12,99 €"},
        {"gtin": 4006381333931},
        {"currency": 978},
        {"category": float("nan")},
    ],
)
def test_a_field_of_the_wrong_type_is_named(matcher, fields):
    with pytest.raises(InputError, match=f"listing 'tea'.*{min(fields)}"):
        matcher.match([Listing("jam"), Listing("tea", **fields)])
    with pytest.raises(InputError, match=f"product 'tea'.*{min(fields)}"):
        Matcher(Catalog([Product("a", "tea", **fields)]))


@pytest.mark.parametrize("name", ["walmart-amazon", "grocery-il"])
def test_answers_do_not_depend_on_batch_order_or_thread(data_folder, name):
    labelled = read_labels(data_folder / name / "train.csv", data_folder / name / "catalog.csv")
    listings = [label.listing for label in labelled.labels[:1500]]
    expected = Matcher(labelled.catalog).match(listings)

    products = list(labelled.catalog)
    random.Random(0).shuffle(products)
    other = Matcher(Catalog(products))
    assert other.match(listings[::-1])[::-1] == expected
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda listing: other.match([listing])[0], listings[:300])) == expected[:300]


def test_a_packed_catalog_gives_the_same_answers_when_built_on_an_earlier_one(data_folder, monkeypatch):
    folder = data_folder / "walmart-amazon"
    labelled = read_labels(folder / "train.csv", folder / "catalog.csv")
    listings = [label.listing for label in labelled.labels]
    expected = Matcher(labelled.catalog).match(listings)
    monkeypatch.setattr("matching.retrieval.shelf._PACKED_FROM", 1)
    assert Matcher(labelled.catalog).match(listings) == expected

    before = [
        replace(product, title=f"{product.title} old", category="Old") if row % 7 == 0 else product
        for row, product in enumerate(labelled.catalog)
        if row % 5
    ]
    earlier = Matcher(Catalog([*before, Product("gone", "Delisted kettle")]))
    assert Matcher(labelled.catalog, earlier=earlier).match(listings) == expected


def test_the_library_imports_no_service_and_no_training():
    banned = "{'workers', 'confluent_kafka', 'redis', 'prometheus_client', 'sklearn'}"
    script = f"import sys, matching; sys.exit(str({banned} & set(sys.modules)).replace('set()', '') or 0)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_compiled_code_stays_in_bounds(tmp_path):
    """Bounds checks are chosen when Numba compiles, so the property tests run again in a new process."""
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    properties = Path(__file__).parent / "text" / "test_properties.py"
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", properties], env=environment, capture_output=True
    )
    assert run.returncode == 0, run.stdout.decode()[-3000:]


def test_a_dropped_matcher_frees_its_index_at_once(catalog):
    gc.disable()
    try:
        matcher = Matcher(catalog)
        matcher.match([Listing("tea", category="Pantry", condition="used")])
        postings = weakref.ref(matcher._shelf.index.postings)
        del matcher
        assert postings() is None
    finally:
        gc.enable()
