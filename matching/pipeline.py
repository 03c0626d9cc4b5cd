"""The passes that take a batch of listings from text to decisions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records
from matching.decision.decide import decide
from matching.decision.outcomes import (
    CONFLICT,
    NONE,
    OTHER_PACK,
    RELATED,
    REVIEW,
    UNMATCHED,
    Outcomes,
    empty_outcomes,
)
from matching.features.pairs import Comparison, compare
from matching.model.model import Model
from matching.model.scoring import score
from matching.records import Listing
from matching.retrieval.narrowing import contenders, list_the_rest, with_rivals_outside
from matching.retrieval.pins import PinsByListing
from matching.retrieval.search import Candidates
from matching.retrieval.shelf import Query, Shelf

_CONVINCING = 0.9
"""A listing whose best score in its own block is below this is searched across the whole catalog."""


class Answered(NamedTuple):
    query: Query
    outcomes: Outcomes
    scopes: Array
    """The rows from which each listing's final candidates came."""


class Pipeline:
    """No listing's answer depends on the others in the batch."""

    def __init__(self, shelf: Shelf, model: Model, policies: Records, candidates: int) -> None:
        self._shelf, self._model, self._policies, self._candidates = shelf, model, policies, candidates

    def run(self, listings: Sequence[Listing], pins: PinsByListing) -> Answered:
        shelf = self._shelf
        query = shelf.read(listings, pins)
        answered = self._answer(query)
        if shelf.dialects.any():
            # A category's own words apply once it is known which category the listing is in.
            rows = answered.outcomes.decisions["row"]
            dialects = shelf.dialects[np.where(rows == NONE, NONE, shelf.products.records["block"][rows])]
            if (dialects != shelf.dialects[query.documents.records["block"]]).any():
                return self._answer(shelf.read(listings, pins, dialects))
        return answered

    def compare_again(self, answered: Answered) -> list[Comparison]:
        """The scored pairs behind the answers, which are not kept; then those of all that was retrieved."""
        everyone = np.arange(len(answered.scopes))
        found = self._shelf.search(answered.query, everyone, answered.scopes)
        decided = answered.outcomes.decisions[found.pairs["listing"]]
        found.pairs["any_pack"] = (decided["relation"] == OTHER_PACK) & (decided["row"] == found.pairs["row"])
        return [
            self._compare(answered.query, compared, everyone, empty_outcomes(len(everyone), 1))
            for compared in (self._contenders(answered.query, found), found)
        ]

    def _answer(self, query: Query) -> Answered:
        everyone = np.arange(len(query.scopes))
        outcomes = empty_outcomes(len(everyone), self._candidates)
        self._judge(query, self._shelf.search(query), everyone, outcomes)
        scopes = self._leave_blocks(query, outcomes)
        self._try_other_packs(query, scopes, outcomes)
        return Answered(query, outcomes, scopes)

    def _leave_blocks(self, query: Query, outcomes: Outcomes) -> Array:
        """Search further for the listings that their block did not settle. Returns the scopes that count."""
        whole, scopes = self._shelf.scopes[NONE], query.scopes.copy()
        narrowed = (scopes != whole).any(axis=1)
        unsettled = narrowed & (outcomes.scores[:, 0] < _CONVINCING)
        outcomes.decisions["left_block"] = unsettled | ~narrowed
        which = unsettled.nonzero()[0]
        if len(which):
            found = self._shelf.search(query, which, np.tile(whole, (len(which), 1)))
            # Scoring again is worth it only where a product from elsewhere comes near the top.
            found, changed = with_rivals_outside(self._shelf.index, found, scopes)
            if len(changed):
                self._judge(query, found, changed, outcomes)
            scopes[changed] = whole
        return scopes

    def _try_other_packs(self, query: Query, scopes: Array, outcomes: Outcomes) -> None:
        """Ask whether a listing would be the product if the packs were the same."""
        repack_rows = outcomes.decisions["repack_row"]
        which = (repack_rows != NONE).nonzero()[0]
        if len(which):
            found = self._shelf.search(query, which, scopes[which])
            found.pairs["any_pack"] = found.pairs["row"] == repack_rows[found.pairs["listing"]]
            repacked = empty_outcomes(len(repack_rows), self._candidates)
            repacked.decisions["left_block"] = outcomes.decisions["left_block"]
            self._judge(query, found, which, repacked)
            plausible = which[repacked.decisions["status"][which] == REVIEW]
            plausible = plausible[outcomes.decisions["status"][plausible] == UNMATCHED]
            outcomes.decisions["status"][plausible], outcomes.decisions["reason"][plausible] = (
                REVIEW,
                CONFLICT,
            )
            proven = which[repacked.decisions["status"][which] == RELATED]
            for column, repacked_column in zip(outcomes, repacked, strict=True):
                column[proven] = repacked_column[proven]

    def _contenders(self, query: Query, found: Candidates) -> Candidates:
        return contenders(found, query.documents.records, self._shelf.products.records)

    def _judge(self, query: Query, found: Candidates, which: Array, outcomes: Outcomes) -> None:
        compared = self._contenders(query, found)
        self._compare(query, compared, which, outcomes)
        list_the_rest(found, compared, which, outcomes.rows)

    def _compare(self, query: Query, candidates: Candidates, which: Array, outcomes: Outcomes) -> Comparison:
        products = self._shelf.products
        comparison = compare(query.documents, products, candidates)
        score(self._model, comparison)
        decide(query.documents.records, products.records, self._policies, comparison, which, outcomes)
        return comparison
