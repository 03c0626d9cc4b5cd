"""The matcher: one entry point for the worker, the file commands and evaluation."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter

import numpy as np

from matching.answers import Match
from matching.catalog import Catalog
from matching.decision.outcomes import as_matches
from matching.decision.policy import policies
from matching.errors import InputError
from matching.explanation import Explanation, explain
from matching.model.model import Model
from matching.pipeline import Pipeline
from matching.records import Listing, naming_wrong_types
from matching.retrieval.pins import ASKED, PinsByListing
from matching.retrieval.shelf import Shelf
from matching.rules import Rules
from matching.similar.likeness import Likeness
from matching.verdicts.applying import match_under
from matching.verdicts.records import Verdicts

_CHUNK = 5000
"""Listings matched at once. Each stage has its own tables, which stay in the processor's cache for longer."""


class Matcher:
    """Matches listings to one catalog. It never changes once built, and threads may share it."""

    def __init__(
        self,
        catalog: Catalog,
        model: Model | None = None,
        rules: Rules | None = None,
        *,
        candidates: int = 3,
        similar: Likeness | None = None,
        earlier: "Matcher | None" = None,
    ) -> None:
        """With `similar`, each `unmatched` answer lists comparable products.

        `earlier` is a matcher for a catalog with many of the same `Product` objects. It changes no answer,
        and makes a large catalog ready sooner.
        """
        if candidates < 1:
            raise InputError(f"{candidates} candidates were asked for; ask for 1 or more")
        self.catalog, self.model = catalog, model or Model.bundled()
        self.rules = (rules or Rules.default()).with_aliases(self.model.extras.aliases)
        self.version: str = hashlib.sha256(self.model.digest + self.rules.digest).hexdigest()[:8]
        """One hash of the model, the rules and the vocabulary."""
        with naming_wrong_types(catalog):
            shelf = earlier._shelf if earlier and earlier.version == self.version else None
            self._shelf: Shelf = Shelf(catalog, self.rules, self.model.extras.categories, shelf)
        self._policies = policies(catalog, self.rules, self.model)
        self._pipeline = Pipeline(self._shelf, self.model, self._policies, candidates)
        self._product_ids = np.fromiter(
            chain(map(attrgetter("id"), catalog), [None]), object, len(catalog) + 1
        )
        self._similar = None
        if similar:
            from matching.similar.ranking import SimilarProducts  # SciPy is slow to import.

            self._similar = SimilarProducts(catalog, similar, self.rules, self.model.extras.fusion)

    def match(self, listings: Sequence[Listing], verdicts: Verdicts | None = None) -> list[Match]:
        """One answer for each listing, in order. Large batches are much faster than single listings.

        `verdicts` are people's decisions, by seller and listing id. They overrule the model.
        """
        matches: list[Match] = []
        for chunk in _chunks(listings):
            if verdicts:
                matches += match_under(verdicts, chunk, self._shelf, self._answer)
            else:
                matches += self._answer(chunk, {})
        return self._similar.add_to(matches, listings) if self._similar else matches

    def _answer(self, listings: Sequence[Listing], pins: PinsByListing) -> list[Match]:
        query, outcomes, _ = self._pipeline.run(listings, pins)
        return as_matches(outcomes, self._product_ids, query.documents.records["price"])

    def explain(self, listing: Listing, also: Sequence[str] = ()) -> Explanation:
        """The listing's answer with the grounds for it. This takes milliseconds, so ask only when needed.

        The products with the ids in `also` are made candidates, and are explained whatever their score.
        """
        asked = {self.catalog.rows[product_id]: ASKED for product_id in also}
        answered = self._pipeline.run([listing], {0: dict(asked)} if asked else {})
        (match,) = as_matches(answered.outcomes, self._product_ids, answered.query.documents.records["price"])
        comparisons = self._pipeline.compare_again(answered)
        return explain(
            listing, match, answered, comparisons, self._shelf, self.model, self._policies, list(asked)
        )

    def retrieve(self, listings: Sequence[Listing]) -> list[list[str]]:
        """The ids of the products that retrieval returns: from the listing's block, then others."""
        shelf, found = self._shelf, list[list[str]]()
        for chunk in _chunks(listings):
            query, ids = shelf.read(chunk), [dict[str, None]() for _ in chunk]
            for scopes in (query.scopes, shelf.scopes[np.full(len(chunk), -1)]):
                pairs = shelf.search(query, scopes=scopes).pairs
                for listing, row in pairs[["listing", "row"]].tolist():
                    ids[listing][self._product_ids[row]] = None
            found += map(list, ids)
        return found


def _chunks(listings: Sequence[Listing]) -> Iterator[Sequence[Listing]]:
    return (listings[start : start + _CHUNK] for start in range(0, len(listings), _CHUNK))
