"""Texts as sparse vectors of the index's terms, for when every text needs a score and not the nearest few."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from matching.keys import places_in
from matching.records import Listing
from matching.retrieval.index import build_index
from matching.retrieval.stock import Stock
from matching.rules import Rules
from matching.text.documents import Documents
from matching.text.lexicon import EVERY_CATEGORY
from matching.text.parsing import parse


def parse_texts(texts: Sequence[str], rules: Rules) -> Documents:
    """Parse each text as a title."""
    return parse([Listing(text) for text in texts], rules.lexicon, np.full(len(texts), EVERY_CATEGORY))


class TermTable:
    """Which of some texts hold which terms."""

    def __init__(self, texts: Sequence[str], rules: Rules) -> None:
        index = build_index(Stock(parse_texts(texts, rules)))
        self.keys, self.rarity = index.terms.keys, index.rarity[:-1]
        postings = index.postings[: index.starts[-1]]
        self.holders = sparse.csr_array(
            (np.ones(len(postings), np.float32), postings, index.starts[:-1]), (len(self.keys), len(texts))
        )
        """A row for each term, with a 1 for each text that holds it."""

    def shared_with(self, other: "TermTable") -> tuple[np.ndarray, np.ndarray]:
        """Where the terms that both have are: here, and in `other`. Quickest when this one is small."""
        places = places_in(other.keys, self.keys)
        ours = np.flatnonzero(places >= 0)
        return ours, places[ours]

    def overlap(self, other: "TermTable", weights: np.ndarray) -> sparse.csr_array:
        """For each text here and each in `other`, the sum over shared terms of their `weights` here."""
        ours, theirs = self.shared_with(other)
        return self.holders[ours].T.multiply(weights[ours]).tocsr() @ other.holders[theirs]
