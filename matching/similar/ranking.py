"""Ranks every product by the weighted mean of its columns' scores."""

import logging
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from matching.answers import Candidate, Match
from matching.catalog import Catalog
from matching.records import Listing, Product
from matching.rules import Rules
from matching.similar.fusion import Fusion
from matching.similar.likeness import NEEDS_ENCODER, Likeness, columns_of
from matching.similar.measures import EmbeddingCosine, Measure, Ratio, TermCosine, positive_number

log = logging.getLogger("matching")

_SCORES_AT_ONCE = 1_000_000


class SimilarProducts:
    """Unchanging once built, and safe to share between threads."""

    def __init__(
        self,
        catalog: Catalog,
        likeness: Likeness | None = None,
        rules: Rules | None = None,
        fusion: Fusion | None = None,
        advance: Callable[[int], None] = lambda steps: None,
    ) -> None:
        """`fusion` is a model's fitted one. `advance` is told of the titles that have been encoded."""
        self._catalog, self._likeness = catalog, likeness or Likeness()
        self._rules = rules or Rules.default()
        self._measures: list[tuple[str, float, Measure]] = []
        products = [columns_of(product) for product in catalog]
        for name, share in self._likeness.shares.items():
            column = [columns.get(name, "") for columns in products]
            if not any(column):
                log.warning("Similar products are to be weighed by %r, which no product has.", name)
            elif name == "title":
                self._measures.append((name, share, self._for_titles(column, fusion, advance)))
            elif name == "price" or _holds_amounts(name, column):
                self._measures.append((name, share, Ratio(column)))
            else:
                self._measures.append((name, share, TermCosine(column, self._rules)))

    def rank(self, items: Sequence[Listing | Product]) -> list[list[Candidate]]:
        """For each item, the products most like it, best first. A product is not listed as like itself."""
        ranked, step = [], max(_SCORES_AT_ONCE // max(len(self._catalog), 1), 1)
        for start in range(0, len(items), step):
            chunk = items[start : start + step]
            for item, scores in zip(chunk, self._scores(chunk), strict=True):
                if isinstance(item, Product) and item.id in self._catalog:
                    scores[self._catalog.rows[item.id]] = 0
                ranked.append(self._best(scores))
        return ranked

    def add_to(self, matches: list[Match], listings: Sequence[Listing]) -> list[Match]:
        """The same answers, in which the unmatched ones list similar products."""
        unmatched = [at for at, match in enumerate(matches) if match.status == "unmatched"]
        found = dict(zip(unmatched, self.rank([listings[at] for at in unmatched]), strict=True))
        return [
            replace(match, similar=found[at]) if at in found else match for at, match in enumerate(matches)
        ]

    def _for_titles(
        self, titles: list[str], fusion: Fusion | None, advance: Callable[[int], None]
    ) -> Measure:
        method, encoder = self._likeness.method, self._likeness.encoder
        if encoder is None or method not in NEEDS_ENCODER:
            return TermCosine(titles, self._rules, plain=method == "words")
        meaning = EmbeddingCosine(titles, encoder, advance)
        if method == "embedding":
            return meaning
        if fusion and fusion.encoder != encoder.digest:
            log.warning("The model's fusion was fitted with another encoder, so the default one is used.")
            fusion = None
        fuse, words = fusion or Fusion(), TermCosine(titles, self._rules)
        return lambda texts: fuse(words(texts), meaning(texts))

    def _scores(self, items: Sequence[Listing | Product]) -> np.ndarray:
        """A column that the item lacks does not count. One that the product lacks scores 0."""
        asked = [columns_of(item) for item in items]
        scores = np.zeros((len(items), len(self._catalog)), np.float32)
        total = np.full((len(items), 1), 1e-30, np.float32)
        for name, share, measure in self._measures:
            if having := [at for at, columns in enumerate(asked) if name in columns]:
                scores[having] += share * measure([asked[at][name] for at in having])
                total[having] += share
        return (scores / total).round(4)

    def _best(self, scores: np.ndarray) -> list[Candidate]:
        count, rows = self._likeness.count, np.flatnonzero(scores > 0)
        if len(rows) > count:
            rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
        rows = rows[np.argsort(-scores[rows], kind="stable")[:count]]
        return [Candidate(self._catalog.products[row].id, round(float(scores[row]), 4)) for row in rows]


def _holds_amounts(name: str, column: list[str]) -> bool:
    return name not in ("gtin", "mpn") and all(positive_number(text) > 0 for text in column if text)
