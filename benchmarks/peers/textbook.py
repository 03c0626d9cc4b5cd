"""The usual pipeline: TF-IDF's top ten, RapidFuzz scores, token overlaps, the price ratio and XGBoost."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import cpdist
from xgboost import XGBClassifier

from benchmarks.peers.common import clean, tokenise
from benchmarks.peers.tfidf import Pairs, TfIdf
from matching import LabelledSet, Listing, Match, Product

CANDIDATES = 10
SCORERS = (
    fuzz.ratio,
    fuzz.partial_ratio,
    fuzz.token_sort_ratio,
    fuzz.token_set_ratio,
    JaroWinkler.similarity,
)


class Textbook:
    """Trained on the set's own labels. Whatever depends on the catalog alone is computed once."""

    def __init__(self, training: LabelledSet) -> None:
        self._tfidf = TfIdf(training)
        products = self._tfidf.products
        self._titles = np.array(self._tfidf.titles, dtype=object)
        self._tokens = [tokenise(title) for title in self._tfidf.titles]
        self._sizes = np.array([list(map(len, tokens)) for tokens in self._tokens])
        self._prices = _prices(products)

        labels = training.labels
        pairs, features = self._compare([label.listing for label in labels])
        rows = zip(pairs.listing, pairs.product, strict=True)
        is_right = [products[product].id in labels[listing].right for listing, product in rows]
        self._trees = XGBClassifier(n_estimators=200, max_depth=6, learning_rate=0.1, n_jobs=1)
        self._trees.fit(features, is_right)

    def match(self, listings: Sequence[Listing]) -> list[Match]:
        pairs, features = self._compare(listings)
        return self._tfidf.best_of(pairs, self._trees.predict_proba(features)[:, 1], len(listings))

    def _compare(self, listings: Sequence[Listing]) -> tuple[Pairs, NDArray[np.float32]]:
        titles = [clean(listing) for listing in listings]
        pairs = self._tfidf.nearest(titles, CANDIDATES)
        left, right = np.array(titles, dtype=object)[pairs.listing], self._titles[pairs.product]
        columns = [
            pairs.cosine,
            *(cpdist(left, right, scorer=scorer, workers=1) for scorer in SCORERS),
            self._overlaps(titles, pairs),
            _prices(listings)[pairs.listing] / self._prices[pairs.product],
        ]
        return pairs, np.column_stack(columns).astype(np.float32)

    def _overlaps(self, titles: Sequence[str], pairs: Pairs) -> NDArray[np.float64]:
        """For words, numbers and codes: how many are shared, and their share of either side's."""
        tokens = [tokenise(title) for title in titles]
        left = map(tokens.__getitem__, pairs.listing.tolist())
        right = map(self._tokens.__getitem__, pairs.product.tolist())
        shared = np.array(
            [
                (len(a.words & b.words), len(a.numbers & b.numbers), len(a.codes & b.codes))
                for a, b in zip(left, right, strict=True)
            ]
        )
        sizes = np.array([list(map(len, each)) for each in tokens])
        with np.errstate(invalid="ignore"):  # 0/0 is NaN, which XGBoost reads as missing.
            return np.hstack([shared, shared / sizes[pairs.listing], shared / self._sizes[pairs.product]])


def _prices(records: Sequence[Listing | Product]) -> NDArray[np.float64]:
    return np.array([record.price or np.nan for record in records])
