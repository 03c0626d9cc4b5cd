"""Gathers an explanation from the arrays that the decision was made on."""

from collections.abc import Sequence

import numpy as np

from matching.answers import Match
from matching.compiled import Array, Records
from matching.explanation.parts import AccessoryReading, CandidateExplanation, Explanation, Influence
from matching.explanation.steps import retell
from matching.explanation.titles import attributes_of, spans_of
from matching.features.columns import EITHER, Feature, as_matrix
from matching.features.layout import ALL_FEATURES
from matching.features.pairs import Comparison
from matching.model.forest import contributions, levels_as_matrix
from matching.model.model import Model
from matching.model.scoring import context_of, levels_of
from matching.pipeline import Answered
from matching.records import Listing
from matching.retrieval.shelf import Shelf
from matching.text import marks
from matching.text.documents import Document, Documents
from matching.text.spelling import letters_of, tokens_of

_MOST_INFLUENCES = 8
_SLIGHTEST = 0.1


def explain(
    listing: Listing,
    match: Match,
    answered: Answered,
    comparisons: Sequence[Comparison],
    shelf: Shelf,
    model: Model,
    policies: Records,
    asked_rows: list[int],
) -> Explanation:
    ours = _document(answered.query.documents, 0)
    attributes = attributes_of(listing, ours)
    if not match.candidates:
        return Explanation(match, attributes, ["No product has a word or a code in common with it."], [])

    candidates, scores = [], {shelf.catalog.rows[found.product_id]: found.score for found in match.candidates}
    for row in dict.fromkeys([*scores, *asked_rows]):
        comparison = next(each for each in comparisons if row in each.pairs["row"])
        chosen = np.flatnonzero(comparison.pairs["row"] == row)
        pair, product = comparison.pairs[chosen[0]], shelf.catalog.products[row]
        theirs = _document(comparison.products, pair["product"])
        strengths = comparison.strengths[pair["found_at"] :]
        context = context_of(model, comparison, chosen)
        levels = levels_as_matrix(levels_of(model.scale, comparison, chosen, context), 1)
        values = np.hstack(
            [as_matrix(rows) for rows in (comparison.sides[chosen], comparison.rows[chosen], *context)]
        )
        candidates.append(
            CandidateExplanation(
                product,
                scores.get(row, round(float(pair["score"]), 4)),
                attributes_of(product, theirs),
                marks.attribute_names(int(pair["conflicts"] | pair["vetoes"])),
                marks.attribute_names(int(pair["vetoes"])),
                spans_of(listing.title, ours, strengths[: len(ours.tokens)]),
                spans_of(product.title, theirs, strengths[len(ours.tokens) :][: len(theirs.tokens)]),
                _influences(model, levels[0], values[0]),
            )
        )
    policy = policies[shelf.products.records["block"][answered.outcomes.decisions["row"][0]]]
    rules = retell(listing, attributes, match, candidates, policy)
    return Explanation(match, attributes, list(rules), candidates, _read_accessory(model, answered))


def _read_accessory(model: Model, answered: Answered) -> AccessoryReading | None:
    if not (classifier := model.extras.accessories):
        return None
    words, prior = classifier.contributions(answered.query.documents), round(classifier.prior, 2)
    return AccessoryReading(round(prior + sum(effect for _, effect in words), 2), prior, words)


def _document(documents: Documents, index: int) -> Document:
    tokens = tokens_of(documents, index)
    return Document(documents.records[index], tokens, letters_of(documents, index), tokens[:0])


def _influences(model: Model, levels: Array, values: Array) -> list[Influence]:
    # The first trees' score is an input of the second, so their features are shown in its place.
    effects = contributions(model.first, levels) + contributions(model.second, levels)
    found = [
        Influence(feature.name, f"{feature.meaning}: {_amount(feature, value, effect)}", round(effect, 2))
        for feature, value, effect in zip(ALL_FEATURES, values.tolist(), effects.tolist(), strict=True)
        if abs(effect) >= _SLIGHTEST and feature.name != "first_score"
    ]
    return sorted(found, key=lambda influence: -abs(influence.effect))[:_MOST_INFLUENCES]


def _amount(feature: Feature, value: float, effect: float) -> str:
    if np.isnan(value):
        return "nothing to compare"
    if feature.meaning.startswith("whether") and feature.direction != EITHER:
        return "yes" if value >= 1 else "partly" if value > 0 else "no"
    if value == 0:
        return "none"
    if feature.direction == EITHER:
        return "typical of a match" if effect > 0 else "not typical of a match"
    if feature.meaning.startswith(("a ", "an ", "one ")):
        return "yes"
    return "high" if effect * feature.direction > 0 else "low"
