"""The nearest product by TF-IDF over character 3-grams within words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from benchmarks.peers.common import answer, clean
from matching import LabelledSet, Listing, Match


class Pairs(NamedTuple):
    """Listings and their nearest products, as rows, in the listings' order and nearest first."""

    listing: NDArray[np.intp]
    product: NDArray[np.intp]
    cosine: NDArray[np.float32]


class TfIdf:
    def __init__(self, training: LabelledSet) -> None:
        self.products = training.catalog.products
        self.titles = [clean(product) for product in self.products]
        self._vectoriser = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 3), lowercase=False, dtype=np.float32
        )
        self._index = self._vectoriser.fit_transform(self.titles).T.tocsr()

    def match(self, listings: Sequence[Listing]) -> list[Match]:
        pairs = self.nearest([clean(listing) for listing in listings], 1)
        return self.best_of(pairs, pairs.cosine, len(listings))

    def nearest(self, titles: Sequence[str], count: int) -> Pairs:
        top = sp_matmul_topn(self._vectoriser.transform(titles), self._index, count, sort=True, n_threads=1)
        return Pairs(np.repeat(np.arange(len(titles)), np.diff(top.indptr)), top.indices, top.data)

    def best_of(self, pairs: Pairs, scores: NDArray[np.float32], listing_count: int) -> list[Match]:
        """Each listing's answer: its pair with the highest score."""
        ranked = np.lexsort((-scores, pairs.listing))
        best = ranked[np.unique(pairs.listing, return_index=True)[1]]
        matches = [answer(None, 0.0)] * listing_count
        winners = zip(
            pairs.listing[best].tolist(), pairs.product[best].tolist(), scores[best].tolist(), strict=True
        )
        for listing, product, score in winners:
            matches[listing] = answer(self.products[product].id, score)
        return matches
