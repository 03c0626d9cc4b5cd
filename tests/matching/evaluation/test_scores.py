import math

import pytest

from matching import Candidate, Catalog, Label, LabelledSet, Listing, Match, Product, Related
from matching.evaluation import Outcome, measure
from matching.evaluation.curves import calibration
from matching.evaluation.pairs import shuffled_pairs
from matching.evaluation.report import Run, changes, render_report


def outcome(right, ranking, confidence, status="matched", title="t", **label):
    """Products are single letters."""
    candidates = [Candidate(product, confidence / place) for place, product in enumerate(ranking, 1)]
    match = Match(status, ranking[0] if status == "matched" else None, confidence, "model", candidates)
    return Outcome.of(Label(Listing(title, seller=title), frozenset(right), **label), match, ranking)


def test_each_figure_on_a_worked_example():
    scores = measure(
        [
            outcome("a", "ab", 0.99),
            outcome("", "a", 0.95),
            outcome("bc", "cb", 0.9),
            outcome("a", "a", 0.6, "review"),
            outcome("c", "abc", 0.3, "unmatched"),
            outcome("f", "abcdef", 0.2, "unmatched"),
            outcome("a", "", 0, "unmatched"),
        ]
    )
    assert (scores.listings, scores.with_product, scores.right, scores.wrong) == (7, 6, 2, 1)
    assert scores.statuses == {"matched": 3, "related": 0, "review": 1, "unmatched": 3}
    assert (scores.precision, scores.recall) == (2 / 3, 2 / 6)
    assert (scores.best_f1, scores.best_f1_threshold) == (pytest.approx(0.6), 0.6)
    assert scores.recall_at_95_precision == scores.recall_at_99_precision == 1 / 6
    assert (scores.top_1, scores.success_at_5, scores.retrieval_recall) == (3 / 6, 4 / 6, 5 / 6)
    assert scores.ndcg_at_5 == pytest.approx((3 + 1 / math.log2(4)) / 6)


def test_a_threshold_cannot_split_a_tie():
    assert measure([outcome("a", "a", 0.9), outcome("b", "a", 0.9)]).recall_at_95_precision == 0


def test_related_is_an_answer_only_when_asked():
    match = Match("related", None, 0.9, "model", [Candidate("a", 0.9)], Related("a", "bundle"))
    label = Label(Listing("t"), frozenset("a"))
    assert measure([Outcome.of(label, match)]).recall == 0
    assert measure([Outcome.of(label, match, related=True)]).recall == 1


def test_pairs_judge_only_the_products_that_they_name():
    scores = measure([outcome("a", first, 0.9, wrong=frozenset("b"), complete=False) for first in "abc"])
    assert (scores.right, scores.wrong, scores.unjudged, scores.precision) == (1, 1, 1, 0.5)


def test_a_share_of_nothing_is_none():
    scores = measure([outcome("", "a", 0.1, "unmatched")])
    assert scores.precision is scores.recall is scores.best_f1 is scores.top_1 is None


def test_calibration_bins():
    outcomes = [outcome("a", "a", 1.0), outcome("b", "a", 0.9), outcome("b", "a", 0.1)]
    assert calibration(outcomes) == [(0.1, 0, 1), (0.95, 0.5, 2)]


def test_changes_come_worst_first():
    right, wrong, silent = outcome("a", "a", 0.9), outcome("a", "b", 0.9), outcome("a", "a", 0.5, "review")
    before, after = [silent, wrong, right, right, right], [right, silent, silent, wrong, right]
    effects = [change.effect for change in changes(Run("old", "", before), Run("new", "", after))]
    assert effects == ["now wrong", "now missed", "no longer wrong", "now right"]


def test_scraped_text_is_never_markup_in_the_report():
    hostile = "<script>alert(1)</script>"
    catalog = Catalog([Product("a", hostile, category=hostile), Product("b", "Mug")])
    run = Run(hostile, "1", [outcome("a", "b", 0.9, title=hostile), outcome("a", "", 0, "unmatched")])
    baseline = Run("old", "2", [outcome("a", "a", 0.9), outcome("a", "a", 0.9)])
    page = render_report(hostile, catalog, run, baseline)
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "1 now wrong, 1 now missed" in page


def test_shuffles_are_seeded_stay_in_their_category_and_are_labelled_by_name():
    products = [Product(str(n), f"{n % 2}-{n % 8}", category=str(n % 2)) for n in range(20)]
    labels = [Label(Listing(product.title), frozenset([product.id])) for product in products]
    labelled = LabelledSet("x", Catalog(products), [*labels, Label(Listing("no product"))])
    pairs = list(shuffled_pairs(labelled, 10, seed=1))
    assert len(pairs) == 11 * 20
    assert all(pair.external_name[0] == pair.internal_name[0] == pair.category_label for pair in pairs)
    assert all(pair.match == (pair.external_name == pair.internal_name) for pair in pairs)
    assert 20 < sum(pair.match for pair in pairs) < 110
    assert pairs == list(shuffled_pairs(labelled, 10, seed=1)) != list(shuffled_pairs(labelled, 10, seed=2))
