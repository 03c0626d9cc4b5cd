"""The factorization machine without the trees: how well it matches, and which words it found alike."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from matching.answers import Candidate
from matching.errors import InputError
from matching.evaluation import Scores
from matching.evaluation.rankings import measure_rankings
from matching.keys import places_in
from matching.labels import LabelledSet
from matching.learning.machine import Machine, Refinements
from matching.learning.title_words import spellings
from matching.retrieval.shelf import Shelf
from matching.rules import Rules
from matching.training.lessons import lesson
from matching.training.machine import Epoch, MachineFitter, titles_of
from matching.training.shortlists import FOLDS

_FEWEST_PAIRS = 5


class Equivalent(NamedTuple):
    listing_word: str
    product_word: str
    cosine: float
    pairs: int
    """Right pairs in which each title had its word and lacked the other."""


class MachineAlone:
    """Trained on four fifths of the labelled products. The rest validate each epoch."""

    def __init__(
        self, labelled: LabelledSet, rules: Rules, refinements: Refinements, report: Callable[[Epoch], None]
    ) -> None:
        self._catalog, self._shelf = labelled.catalog, Shelf(labelled.catalog, rules)
        self._lesson = lesson(self._shelf, labelled.labels)
        fitter = MachineFitter([self._lesson], refinements)
        used = fitter.groups % FOLDS != 0
        if len(set(fitter.right[used].tolist())) < 2:
            raise InputError("the labels give no right and wrong candidates to tell apart; add more labels")
        self.machine: Machine = fitter.fit(used, report)

    def measure(self, test: LabelledSet) -> Scores:
        """On labels for the same catalog, by ranking what retrieval returns."""
        asked = lesson(self._shelf, test.labels)
        pairs = asked.comparison.pairs
        log_odds = self.machine.log_odds(*titles_of([(asked, np.arange(len(pairs)))])).astype(float)
        rankings: list[list[Candidate]] = [[] for _ in test.labels]
        for at in np.argsort(-log_odds, kind="stable"):
            product = self._catalog.products[pairs["row"][at]]
            rankings[pairs["listing"][at]].append(Candidate(product.id, 1 / (1 + np.exp(-log_odds[at]))))
        return measure_rankings(test.labels, rankings)

    def equivalents(self) -> list[Equivalent]:
        """Words that stood for each other in right pairs, those with the nearest vectors first."""
        taught, machine = self._lesson, self.machine
        listings, products = titles_of([(taught, np.flatnonzero(taught.truth == 1))])
        sides = machine.sides(listings, products)
        words = [
            list(zip(titles.words["key"].tolist(), side.kinds.tolist(), side.rows.tolist(), strict=True))
            for titles, side in zip((listings, products), sides, strict=True)
        ]
        met: Counter[tuple[int, int, int, int]] = Counter()
        for pair in range(len(listings.starts) - 1):
            ours, theirs = (
                found[side.starts[pair] : side.starts[pair + 1]]
                for found, side in zip(words, sides, strict=True)
            )
            shared = {word[0] for word in ours} & {word[0] for word in theirs}
            met.update(
                (key, other_key, row, other_row)
                for key, kind, row in ours
                for other_key, other_kind, other_row in theirs
                if kind == other_kind and key not in shared and other_key not in shared
            )
        texts = spellings(taught.comparison.listings) | spellings(taught.comparison.products)
        units = machine.vectors / np.linalg.norm(machine.vectors, axis=1, keepdims=True)
        found = [
            Equivalent(texts[key], texts[other_key], round(float(units[row] @ units[other_row]), 2), count)
            for (key, other_key, row, other_row), count in met.items()
            if count >= _FEWEST_PAIRS and (places_in(machine.keys, np.array([key, other_key])) >= 0).all()
        ]
        return sorted(found, key=lambda equivalent: -equivalent.cosine)
