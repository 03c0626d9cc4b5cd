"""Splink on DuckDB, with blocking and comparisons written for product titles."""

import logging
import math
import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

from benchmarks.peers.common import answer, clean, tokenise
from matching import LabelledSet, Listing, Match, Product

MOST_LABELS = 3000
# A listing meets the products that share one of its rarest words, unless too many have that word.
BLOCKING_WORDS = 4
LARGEST_BLOCK = 300
RUN = re.compile(r"\d+|[^\d ]+")
WORDS = pa.list_(pa.string())
COLUMNS = pa.schema(
    {
        "unique_id": pa.int64(),
        "title": pa.string(),
        "squeezed": pa.string(),
        "runs": WORDS,
        "weights": pa.list_(pa.float32()),
        "numbers": WORDS,
        "codes": WORDS,
        "keys": WORDS,
        "rarest": pa.string(),
        "price": pa.float64(),
    }
)


def _terms(title: str) -> set[str]:
    return {*title.split(), *RUN.findall(title)}


def _weight_found(side: str, other: str) -> str:
    """The share of one title's IDF weight that the other has too."""
    found = f"list_transform(runs_{side}, lambda run: list_contains(runs_{other}, run))"
    return f"list_sum(list_where(weights_{side}, {found}))"


CODES_FOUND = "list_filter(codes_l, lambda code: contains(squeezed_r, code))"
# Measures of a pair, null where they cannot be taken, and the lower bounds of their levels.
# `_l` is the product and `_r` the listing.
MEASURES: dict[str, tuple[str, list[float]]] = {
    "product_found": (f"coalesce({_weight_found('l', 'r')}, 0)", [0.999, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.25]),
    "listing_found": (f"coalesce({_weight_found('r', 'l')}, 0)", [0.999, 0.8, 0.6, 0.45, 0.3, 0.15]),
    "numbers_found": ("len(list_intersect(numbers_l, numbers_r)) / nullif(len(numbers_l), 0)", [1, 0.5]),
    "codes_found": (f"len({CODES_FOUND}) / nullif(len(codes_l), 0)", [1, 0.3]),
    "rarest_found": ("contains(squeezed_r, rarest_l)::int", [1]),
    "spelling": ("jaro_winkler_similarity(title_l, title_r)", [0.95, 0.88, 0.8, 0.7]),
    "prices": ("-abs(ln(price_l / price_r))", [-0.1, -0.3, -0.7]),
}


def _settings(odds: Mapping[tuple[str, int], dict[str, float]], prior: float) -> SettingsCreator:
    comparisons: list[Any] = []
    for name, (measure, bounds) in MEASURES.items():
        conditions = [*(f"({measure}) >= {bound}" for bound in bounds), "ELSE"]
        levels = [
            {"sql_condition": condition, **odds.get((name, len(bounds) - position), {})}
            for position, condition in enumerate(conditions)
        ]
        null = {"sql_condition": f"({measure}) IS NULL", "is_null_level": True}
        comparisons.append({"output_column_name": name, "comparison_levels": [null, *levels]})
    return SettingsCreator(
        link_type="link_only",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=[block_on("keys", arrays_to_explode=["keys"])],
        probability_two_random_records_match=prior,
        # Splink does not see a column that is named only inside a lambda.
        additional_columns_to_retain=["squeezed", "runs"],
    )


def _fitted_settings(pairs: pa.Table, right: NDArray[np.bool_]) -> SettingsCreator:
    """Sets each level's m over u to its weight in a logistic regression on the labelled pairs."""
    levels = [(name, level) for name, (_, bounds) in MEASURES.items() for level in range(len(bounds) + 1)]
    reached = np.column_stack([pairs[f"gamma_{name}"].to_numpy() == level for name, level in levels])
    fit = LogisticRegression(max_iter=1000).fit(reached, right)
    odds = {
        level: {"m_probability": m, "u_probability": 1 - m}
        for level, m in zip(levels, expit(fit.coef_[0]).tolist(), strict=True)
    }
    return _settings(odds, float(expit(fit.intercept_[0])))


class Splink:
    """Its match weights are fitted to the set's own labels, among the pairs that blocking gives.

    Splink's usual estimates, from random pairs, make every sibling of the right product look certain.
    """

    def __init__(self, training: LabelledSet) -> None:
        self._products = training.catalog.products
        self._frequency = Counter(word for product in self._products for word in _terms(clean(product)))
        self._database = DuckDBAPI(duckdb.connect(config={"threads": 1}))
        self._catalog = self._database.register(self._table(self._products), dataset_display_name="catalog")

        labels = random.Random(0).sample(list(training.labels), min(MOST_LABELS, len(training.labels)))
        listings = self._database.register(
            self._table([label.listing for label in labels]), dataset_display_name="listings"
        )
        tables = [self._catalog, listings]
        untrained = Linker(tables, _settings({}, 0.5), log_level=logging.ERROR)
        pairs = untrained.inference.predict(warning_mode="never").as_pyarrow_table()
        rows = zip(pairs["unique_id_l"].to_pylist(), pairs["unique_id_r"].to_pylist(), strict=True)
        right = np.array([self._products[product].id in labels[listing].right for product, listing in rows])
        self._linker = Linker(tables, _fitted_settings(pairs, right), log_level=logging.ERROR)

    def match(self, listings: Sequence[Listing]) -> list[Match]:
        table = self._database.register(self._table(listings))
        scored = self._linker.inference.predict_between(self._catalog, table, warning_mode="never")
        best = scored.as_duckdbpyrelation().aggregate(
            "unique_id_r, arg_max(unique_id_l, match_weight), max(match_probability)"
        )
        matches = [answer(None, 0.0)] * len(listings)
        for listing, product, probability in best.fetchall():
            matches[listing] = answer(self._products[product].id, probability)
        scored.drop_table_from_database_and_remove_from_cache()
        return matches

    def _table(self, records: Sequence[Listing | Product]) -> pa.Table:
        return pa.Table.from_pylist([self._row(*numbered) for numbered in enumerate(records)], COLUMNS)

    def _row(self, number: int, record: Listing | Product) -> dict[str, object]:
        title = clean(record)
        _, numbers, codes = tokenise(title)
        known = sorted((self._frequency[word], word) for word in _terms(title) if word in self._frequency)
        runs = sorted(set(RUN.findall(title)))
        weights = [math.log(1 + len(self._products) / (1 + self._frequency[run])) ** 2 for run in runs]
        total = sum(weights)
        keys = [word for frequency, word in known if frequency <= LARGEST_BLOCK]
        return {
            "unique_id": number,
            "title": title,
            "squeezed": title.replace(" ", ""),
            "runs": runs,
            "weights": [weight / total for weight in weights],
            "numbers": list(numbers),
            "codes": list(codes),
            "keys": keys if isinstance(record, Product) else keys[:BLOCKING_WORDS],
            "rarest": known[0][1] if known else None,
            "price": record.price or None,
        }
