"""Features of one side's words: how many the other side has, and what sort are missing."""

import numpy as np

from matching.compiled import Array, Record, compiled, float32, int64
from matching.features.alignment import ASIDE, FOUND
from matching.features.columns import EITHER, HARMS, HELPS, Feature
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document
from matching.text.mentions import is_mentioned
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
    Feature(
        "missing_telling", HARMS, "a word that only the {own} has, and that tells catalog products apart"
    ),
    Feature("missing_numbers", HARMS, "numbers that only the {own} has"),
    Feature("missing_model_number", HARMS, "a number that only the {own} has, straight after a shared word"),
    Feature("found_numbers", HELPS, "numbers of the {own} that the {other} has"),
    Feature("missing_quantities", HARMS, "quantities that only the {own} states"),
    Feature("missing_amount", HARMS, "a pack size that only the {own} states"),
    Feature("missing_colours", HARMS, "colours that only the {own} states"),
    Feature(
        "missing_variants", HARMS, "a flavour, size, gender, year or 'without' that only the {own} states"
    ),
    Feature("missing_kinds", HARMS, "a material, form, finish or fitting that only the {own} states"),
    Feature("missing_edition", HARMS, "an edition, such as Pro or Mini, that only the {own} states"),
    Feature("missing_qualifier", HARMS, "a word such as Turbo or Classic that only the {own} has"),
    Feature("missing_accessory", HARMS, "the name of an accessory that only the {own} has"),
    Feature("found_before_for", HELPS, "whether the {other} is what the {own} sells, and not what it fits"),
    Feature("brand_found", HELPS, "whether the {other} names the {own}'s brand"),
    Feature("mpn_found", HELPS, "whether the {other} has the {own}'s part number"),
    Feature("mentioned_share", HELPS, "the {own}'s other words that the {other}'s description has"),
)

_VARIANTS = (
    marks.FLAVOUR | marks.FORMULA | marks.SIZE | marks.GENDER | marks.VARIANT | marks.YEAR | marks.WITHOUT
)
_OPENING_TOKENS = 4


@compiled
def describe_words(own: Document, other: Document, strengths: Array, out: Record) -> None:
    total = exact = opening = opening_found = mentioned = unplaced = float32(0.0)
    seen, follows_found, is_placed = 0, False, False
    out.found_before_for = np.nan

    for at in range(len(own.tokens)):
        token, strength = own.tokens[at], strengths[at]
        weight, in_title = token.weight, token.field == TITLE
        if weight > 0 and strength != ASIDE:
            if token.marks & marks.FOR and np.isnan(out.found_before_for):
                out.found_before_for = out.found_weight / total if total > 0 else 0.0
            total, exact = total + weight, exact + weight * float32(strength == 1)
            out.found_weight += weight * strength
            if in_title:
                share = weight * float32(seen < _OPENING_TOKENS)
                opening, opening_found = opening + share, opening_found + share * strength
                out.first_found += strength * float32(seen == 0)
                out.last_found = strength
                seen += 1
            if strength >= FOUND:
                out.found_rarest = max(out.found_rarest, weight * strength)
                out.found_numbers += weight * float32(token.kind == DIGIT)
                if in_title:
                    out.missing_opening += unplaced * float32(not is_placed)
                    out.missing_inside += unplaced * float32(is_placed)
                    unplaced, is_placed = float32(0.0), True
            else:
                excused = weight * float32(is_mentioned(other, int64(token.hash)))
                mentioned, unplaced = mentioned + excused, unplaced + weight * float32(in_title)
                out.missing_unmentioned += weight - excused
                _note_missing(token, follows_found & in_title, out)
        follows_found = strength >= FOUND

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
    """Conditions are multiplied in, since no processor could predict them."""
    weight, is_quantity = token.weight, token.marks & marks.QUANTITY != 0
    known, number = (
        weight * float32(token.brandness > 0),
        weight * float32((token.kind == DIGIT) & ~is_quantity),
    )
    out.missing_rarest = max(out.missing_rarest, weight)
    out.missing_known += known
    out.missing_known_rarest = max(out.missing_known_rarest, known)
    out.missing_brand = max(out.missing_brand, float32(token.brandness) - float32(1))
    out.missing_telling = max(out.missing_telling, float32(token.telling))
    out.missing_numbers += number
    out.missing_model_number = max(out.missing_model_number, number * float32(follows_found))
    out.missing_attached += float32(follows_found & (token.gap <= JOINED) & (token.kind <= DIGIT))
    out.missing_short += float32(
        follows_found & (token.gap > JOINED) & (token.kind == LETTER) & (token.length <= 2)
    )
    out.missing_quantities += float32(is_quantity)
    out.missing_amount += float32(token.marks & marks.AMOUNT != 0)
    out.missing_colours += float32(token.marks & marks.COLOUR != 0)
    out.missing_variants += float32(token.marks & _VARIANTS != 0)
    out.missing_kinds += float32(token.marks & marks.KINDS != 0)
    out.missing_edition += float32((token.marks & marks.EDITION != 0) * (1 + follows_found))
    out.missing_qualifier = max(
        out.missing_qualifier, float32((token.marks & marks.QUALIFIER != 0) * (1 + follows_found))
    )
    out.missing_accessory += float32(token.marks & marks.ACCESSORY != 0)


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
