"""Features of one side's words: how many the other side has, and what sort are missing."""

import numpy as np

from matching.compiled import Array, Record, compiled, int64, uint32
from matching.features.alignment import ASIDE, FOUND
from matching.features.columns import EITHER, HARMS, HELPS, Feature
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document
from matching.text.tokens import BRAND_FIELD, JOINED, MPN_FIELD, TITLE

FEATURES = (
    Feature("weight", EITHER, "how much the {own}'s title says"),
    Feature("found_share", HELPS, "the share of the {own}'s words that the {other} has"),
    Feature("exact_share", HELPS, "the share of the {own}'s words that the {other} spells the same"),
    Feature("opening_share", HELPS, "the share of the {own}'s opening words that the {other} has"),
    Feature("found_weight", HELPS, "how many rare words of the {own} the {other} has"),
    Feature("found_rarest", HELPS, "the rarest word of the {own} that the {other} has"),
    Feature("first_found", HELPS, "whether the {other} has the {own}'s first word"),
    Feature("last_found", HELPS, "whether the {other} has the {own}'s last word"),
    Feature("missing_weight", HARMS, "words that only the {own} has"),
    Feature("missing_rarest", HARMS, "the rarest word that only the {own} has"),
    Feature("missing_known", HARMS, "words that only the {own} has, and that occur in the catalog"),
    Feature("missing_known_rarest", HARMS, "the rarest catalog word that only the {own} has"),
    Feature("missing_unmentioned", HARMS, "words of the {own} that not even the {other}'s description has"),
    Feature("missing_inside", HARMS, "words that only the {own} has, between shared ones"),
    Feature("missing_opening", HARMS, "words that only the {own} has, before any shared one"),
    Feature("missing_short", HARMS, "short words that only the {own} has, straight after a shared one"),
    Feature("missing_attached", HARMS, "parts that only the {own} has, attached to a shared word"),
    Feature("missing_brand", HARMS, "a brand name that only the {own} has"),
    Feature("missing_numbers", HARMS, "numbers that only the {own} has"),
    Feature("missing_model_number", HARMS, "a number that only the {own} has, straight after a shared word"),
    Feature("found_numbers", HELPS, "numbers of the {own} that the {other} has"),
    Feature("missing_quantities", HARMS, "quantities that only the {own} states"),
    Feature("missing_amount", HARMS, "a pack size that only the {own} states"),
    Feature("missing_colours", HARMS, "colours that only the {own} states"),
    Feature(
        "missing_variants", HARMS, "a flavour, size, gender, year or 'without' that only the {own} states"
    ),
    Feature("missing_edition", HARMS, "an edition, such as Pro or Mini, that only the {own} states"),
    Feature("missing_accessory", HARMS, "the name of an accessory that only the {own} has"),
    Feature("found_before_for", HELPS, "whether the {other} is what the {own} sells, and not what it fits"),
    Feature("brand_found", HELPS, "whether the {other} names the {own}'s brand"),
    Feature("mpn_found", HELPS, "whether the {other} has the {own}'s part number"),
    Feature("mentioned_share", HELPS, "the {own}'s other words that the {other}'s description has"),
)

_VARIANTS = marks.FLAVOUR | marks.FORMULA | marks.SIZE | marks.GENDER | marks.YEAR | marks.WITHOUT
_OPENING_TOKENS = 4


@compiled
def is_mentioned(mentions: Array, value: int) -> bool:
    mentioned, wanted = False, uint32(value)
    for at in range(len(mentions)):
        mentioned |= mentions[at] == wanted
    return mentioned


@compiled
def describe_words(own: Document, other: Document, strengths: Array, out: Record) -> None:
    total = exact = opening = opening_found = mentioned = 0.0
    last_found, seen = -1, 0
    for at in range(len(own.tokens)):
        counts = (strengths[at] >= FOUND) & (own.tokens[at].field == TITLE) & (own.tokens[at].weight > 0)
        last_found = at if counts else last_found
    out.found_before_for = np.nan

    for at in range(len(own.tokens)):
        token, strength = own.tokens[at], strengths[at]
        weight = token.weight
        if weight == 0 or strength == ASIDE:
            continue
        if token.marks & marks.FOR and np.isnan(out.found_before_for):
            out.found_before_for = out.found_weight / total if total > 0 else 0.0
        total += weight
        exact += weight * (strength == 1)
        if token.field == TITLE:
            if seen == 0:
                out.first_found = strength
            if seen < _OPENING_TOKENS:
                opening, opening_found = opening + weight, opening_found + weight * strength
            out.last_found = strength
            seen += 1
        if strength >= FOUND:
            out.found_rarest = max(out.found_rarest, weight * strength)
            out.found_numbers += weight * (token.kind == DIGIT)
        else:
            if is_mentioned(other.mentions, int64(token.hash)):
                mentioned += weight
            else:
                out.missing_unmentioned += weight
            _note_missing(token, at > 0 and strengths[at - 1] >= FOUND, out)
            if token.field == TITLE and at < last_found:
                if out.found_rarest == 0:
                    out.missing_opening += weight
                else:
                    out.missing_inside += weight
        out.found_weight += weight * strength

    out.weight = np.log1p(total)
    out.missing_weight = np.log1p(max(total - out.found_weight, 0.0))
    out.found_share, out.exact_share = out.found_weight / (total + 1e-6), exact / (total + 1e-6)
    out.opening_share = opening_found / (opening + 1e-6)
    described = other.record.described and mentioned + out.missing_unmentioned > 0
    out.mentioned_share = mentioned / (mentioned + out.missing_unmentioned) if described else np.nan
    out.brand_found = out.mpn_found = np.nan
    if own.record.letters > own.record.title_letters:
        out.brand_found = _field_found(own, strengths, BRAND_FIELD)
        out.mpn_found = _field_found(own, strengths, MPN_FIELD)


@compiled
def _note_missing(token: Record, follows_found: bool, out: Record) -> None:
    weight = token.weight
    out.missing_rarest = max(out.missing_rarest, weight)
    if token.brandness:
        out.missing_known += weight
        out.missing_known_rarest = max(out.missing_known_rarest, weight)
        out.missing_brand = max(out.missing_brand, token.brandness - 1)
    if token.marks & marks.QUANTITY:
        out.missing_quantities += 1
        out.missing_amount += token.marks & marks.AMOUNT != 0
    elif token.kind == DIGIT:
        out.missing_numbers += weight
        if follows_found and token.field == TITLE:
            out.missing_model_number = max(out.missing_model_number, weight)
    if follows_found and token.field == TITLE:
        out.missing_attached += token.gap <= JOINED and token.kind <= DIGIT
        out.missing_short += token.kind == LETTER and token.length <= 2 and token.gap > JOINED
    out.missing_colours += token.marks & marks.COLOUR != 0
    out.missing_variants += token.marks & _VARIANTS != 0
    out.missing_edition += (token.marks & marks.EDITION != 0) * (2 if follows_found else 1)
    out.missing_accessory += token.marks & marks.ACCESSORY != 0


@compiled
def _field_found(own: Document, strengths: Array, field: int) -> float:
    """The share of a field's letters that the other side has. Of a brand, the first word is enough."""
    letters = found = 0.0
    for at in range(len(own.tokens)):
        token = own.tokens[at]
        if token.field == field and not token.marks & marks.IGNORED:
            letters += token.length
            found += token.length * max(strengths[at], 0.0)
            if field == BRAND_FIELD and found == letters and letters > 1:
                return 1.0
    return found / letters if letters > 0 else np.nan
