import pytest

from matching import Catalog, Listing, Matcher, Product, Rules
from matching.verdicts import Decision, Verdict

CATALOG = Catalog(
    [
        Product("r50", "Canon EOS R50 mirrorless camera body black", gtin="4549292205046", price=700.0),
        Product("r10", "Canon EOS R10 mirrorless camera body black", price=900.0),
        Product("coffee", "Lavazza Qualita Oro coffee beans 500 g", price=10.0),
        Product("tea", "Twinings Earl Grey loose tea"),
        Product("shoe", "Nike Pegasus running shoe"),
        *(Product(f"filler-{n}", f"Norvik NV{n}40 shelf bracket") for n in range(10)),
    ]
)
R50 = CATALOG["r50"].title


@pytest.fixture(scope="module")
def matcher():
    return Matcher(CATALOG)


def listing(title, **fields):
    return Listing(title, "1", "shop", **fields)


def decided(*steps):
    """Each step is a title, a kind, and a product."""
    verdict = Verdict("shop", "1")
    for title, kind, product_id in steps:
        verdict = verdict.deciding(Decision.now(kind, product_id, "ana"), listing(title) if title else None)
    return {verdict.key: verdict}


def answer(matcher, verdicts, title, **fields):
    [match] = matcher.match([listing(title, **fields)], verdicts)
    return match.status, match.reason, match.product_id


def test_a_verdict_beats_the_model_and_the_barcode(matcher):
    assert answer(matcher, None, R50, gtin="4549292205046") == ("matched", "gtin", "r50")
    verdicts = decided((R50, "is", "r10"))
    assert answer(matcher, verdicts, R50, gtin="4549292205046") == ("matched", "verdict", "r10")


def test_a_product_that_search_would_never_find_can_be_settled(matcher):
    assert answer(matcher, decided(("Item 7", "is", "tea")), "Item 7") == ("matched", "verdict", "tea")


def test_a_rejected_product_is_no_candidate(matcher):
    [match] = matcher.match([listing(R50, gtin="4549292205046")], decided((R50, "is_not", "r50")))
    assert match.product_id is None
    assert "r50" not in [candidate.product_id for candidate in match.candidates]


def test_in_no_entry(matcher):
    [match] = matcher.match([listing(R50)], decided((R50, "none", None)))
    assert (match.status, match.reason, match.product_id, match.confidence) == (
        "unmatched",
        "verdict",
        None,
        0,
    )


def test_other_listings_of_the_batch_are_untouched(matcher):
    others = [Listing(R50, "2", "shop"), Listing(R50, "1", "other")] * 600
    matches = matcher.match([*others, listing(R50)], decided((R50, "is", "r10")))
    assert matches[:-1] == matcher.match(others)
    assert matches[-1].product_id == "r10"


def test_the_offer_is_still_checked_at_each_scrape(matcher):
    old = "Gold blend whole beans 500 g"
    verdicts = decided((old, "is", "coffee"))
    assert answer(matcher, verdicts, old, price=11.0) == ("matched", "verdict", "coffee")
    assert answer(matcher, verdicts, old, price=0.5) == ("review", "price_gap", None)
    offers = [listing(old, condition="used"), listing("Gold blend whole beans 1 kg", price=18.0)]
    used, larger = (match.related for match in matcher.match(offers, verdicts))
    assert (used.product_id, used.relation) == ("coffee", "not_new")
    assert (larger.relation, larger.comparable_price) == ("other_pack", 9.0)


OLD = "Aurel Vista QX740 vlogging kit black"


@pytest.mark.parametrize(
    "title",
    [
        "AUREL VISTA QX 740 Vlogging Kit (Black)",
        "Sale! Aurel Vista QX740 vlogging kit black - free shipping",
        "Black vlogging kit Aurel Vista QX740",
        "Aurel Vista QX740 vlogging kit",
        "Aurel Vista QX740 vlogging kit black, lightweight",
        R50,
    ],
)
def test_a_reworded_title_keeps_its_verdict(matcher, title):
    assert answer(matcher, decided((OLD, "is", "r50")), title) == ("matched", "verdict", "r50")


@pytest.mark.parametrize(
    "title",
    [
        "Aurel Vista QX750 vlogging kit black",
        "Aurel Vista QX740B vlogging kit black",
        "Aurel Vista QX740 vlogging kit white",
        "Aurel Vista QX740 Pro vlogging kit black",
        "Aurel Horizon QX740 vlogging kit black",
        "Battery for Aurel Vista QX740 vlogging kit black",
        "Aurel",
        "Nike Pegasus running shoe",
    ],
)
@pytest.mark.parametrize(("kind", "product_id"), [("is", "r50"), ("is_not", "r50"), ("none", None)])
def test_a_title_of_another_product_lapses(matcher, title, kind, product_id):
    assert answer(matcher, decided((OLD, kind, product_id)), title) == ("review", "lapsed", None)


def test_an_amount_that_the_catalog_cannot_check_lapses(matcher):
    verdicts = decided(("Bergamot blend 125 g", "is", "tea"))
    assert answer(matcher, verdicts, "Bergamot blend 500 g") == ("review", "lapsed", None)


def test_a_delisted_product_lapses_only_if_it_was_the_answer(matcher):
    assert answer(matcher, decided((R50, "is", "gone")), R50) == ("review", "lapsed", None)
    assert answer(matcher, decided((R50, "is_not", "gone")), R50) == ("matched", "model", "r50")


def test_a_decision_about_a_new_title_does_not_revive_the_old_ones(matcher):
    verdicts = decided((OLD, "is", "r10"), (OLD, "is_not", "r50"), (R50, "is_not", "tea"))
    assert answer(matcher, verdicts, R50) == ("matched", "model", "r50")


def test_a_verdict_with_no_title_holds_for_any(matcher):
    assert answer(matcher, decided((None, "is", "tea")), R50) == ("matched", "verdict", "tea")


def test_rejecting_one_of_two_tied_products_does_not_match_the_other():
    catalog = Catalog(Product(colour, f"Mirel Slate 11 64GB {colour}") for colour in ("black", "blue"))
    twins = Matcher(catalog, rules=Rules({"match_threshold": 0.6}))
    vague, plain = "Mirel Slate 11 64GB", "Mirel Slate 11 64GB blue"
    assert answer(twins, decided((vague, "is_not", "black")), vague) == ("review", "ambiguous", None)
    assert answer(twins, decided((plain, "is_not", "black")), plain) == ("matched", "model", "blue")
