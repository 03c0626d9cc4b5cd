"""Each optional method with and without, on sets that the starting model was not trained on."""

import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from benchmarks.sets import SETS, read_split
from benchmarks.timing import print_table
from matching import LabelledSet, Likeness, Matcher, Model, Rules
from matching.evaluation import RANKS, Outcome, measure
from matching.evaluation.rankings import measure_rankings
from matching.learning.aliases import as_synonyms, find_aliases
from matching.learning.categories import CategoryTable
from matching.similar.ranking import SimilarProducts
from matching.training import Additions, train
from matching.training.adaptation import adapt
from matching.training.fusion import fit_fusion
from workers.cli.likeness import DEFAULT_ENCODER
from workers.encoders import load_encoder

LEFT_OUT_TOGETHER = (
    ("pricerunner", "abt-buy", "cameras"),
    ("amazon-google", "walmart-amazon", "wdc", "grocery-il"),
)
ADDITIONS = {"without": [], "accessories": ["accessories"], "machine": ["machine"]}
RANKED_SETS = ("foods", "abt-buy", "wdc")
"""Small enough to encode in a minute."""

RULES = Rules.default()
Figure = tuple[str, str, float, float]
"""A row's name, a set's name, the best F1, and the microseconds for each listing."""


def _matching(split: str) -> Iterator[Figure]:
    for left_out in LEFT_OUT_TOGETHER:
        others = [read_split(name, "train") for name in SETS if name not in left_out]
        strangers = {
            method: train(others, base=None, additions=Additions.of(others, RULES, names)).model
            for method, names in ADDITIONS.items()
        }
        for name in left_out:
            own, test = read_split(name, "train"), read_split(name, split)
            for row, model in _variants(strangers, own, with_labels=split == "test"):
                yield row, name, *_measure(model, test)


def _variants(
    strangers: dict[str, Model], own: LabelledSet, with_labels: bool
) -> Iterator[tuple[str, Model]]:
    base, listings = strangers["without"], [label.listing for label in own.labels]
    yield from ((f"No labels: {method}", model) for method, model in strangers.items())

    answers = zip(listings, Matcher(own.catalog, base).match(listings), strict=True)
    confident = [(listing.category, match.product_id) for listing, match in answers if match.product_id]
    yield "No labels: categories", base.with_extras(categories=CategoryTable.fit(own.catalog, confident))
    yield "No labels: aliases", base.with_extras(aliases=as_synonyms(find_aliases(own.catalog, listings)))
    for method, names in ADDITIONS.items() if with_labels else ():
        yield (
            f"Own labels: {method}",
            adapt(base, [own], RULES, Additions.of([own], RULES, names), lambda step: None),
        )


def _measure(model: Model, test: LabelledSet) -> tuple[float, float]:
    matcher, listings = (
        Matcher(test.catalog, model, candidates=RANKS),
        [label.listing for label in test.labels],
    )
    matcher.match(listings[:100])
    started = time.process_time()
    matches = matcher.match(listings)
    spent = time.process_time() - started
    return measure(list(map(Outcome.of, test.labels, matches))).best_f1 or 0, 1e6 * spent / len(listings)


def _ranking(split: str) -> Iterator[Figure]:
    encoder = load_encoder(DEFAULT_ENCODER)
    for name in RANKED_SETS:
        fusion, test = fit_fusion(read_split(name, "train"), encoder, RULES), read_split(name, split)
        for method in ("words", "tfidf", "fused"):
            ranking = SimilarProducts(test.catalog, Likeness(method, {}, RANKS, encoder), RULES, fusion)
            started = time.process_time()
            ranked = ranking.rank([label.listing for label in test.labels])
            spent = 1e6 * (time.process_time() - started) / len(ranked)
            yield f"Similar alone: {method}", name, measure_rankings(test.labels, ranked).best_f1 or 0, spent


def run(split: str) -> None:
    names = (*SETS, "foods")
    figures: dict[str, dict[str, str]] = defaultdict(dict)
    costs: dict[str, list[float]] = defaultdict(list)
    for row, name, best_f1, cost in (*_matching(split), *_ranking(split)):
        figures[row][name] = f"{100 * best_f1:.1f}"
        costs[row].append(cost)
    rows = (
        [row, *(figures[row].get(name, "") for name in names), f"{mean(costs[row]):.0f}"] for row in figures
    )
    print_table(f"Best F1 on {split}.csv, in percent", ["", *names, "µs a listing"], rows)
