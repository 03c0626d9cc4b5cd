"""The features of each candidate pair on its own."""

import math
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Record, Records, compiled, float32, inlined, kernel
from matching.features import codes, words
from matching.features.alignment import align
from matching.features.codes import describe_codes
from matching.features.columns import EITHER, HARMS, HELPS, Feature, row_type
from matching.features.conflicts import find_conflicts
from matching.features.packs import is_count_unsure, pack_factor
from matching.features.twins import Twins, begin_listing, room_for_twins
from matching.features.words import describe_words
from matching.retrieval.search import Candidates
from matching.retrieval.stock import Stock
from matching.retrieval.stretches import starts_of
from matching.text import marks
from matching.text.documents import Document, Documents, document
from matching.text.offers import price_ratio

SIDE_FEATURES = (*words.FEATURES, *codes.FEATURES)
PAIR_FEATURES = (
    Feature("similarity", HELPS, "the overall similarity of the titles"),
    Feature("similarity_share", HELPS, "the similarity, against that of the nearest product"),
    Feature("shared_order", HELPS, "shared words that come in the same order"),
    Feature("shared_opening", HELPS, "how long the titles read the same from the start"),
    Feature("swapped_word", HARMS, "a different word in the same place"),
    Feature("inserted_word", HARMS, "a word that one side puts between two that the other has side by side"),
    Feature("better_share", HELPS, "how fully one title is contained in the other"),
    Feature("worse_share", HELPS, "how fully each title is contained in the other"),
    Feature("both_missing", HARMS, "rare words on both sides that the other lacks"),
    Feature("shared_code", HELPS, "the longest model code that both have"),
    Feature("unshared_codes", HARMS, "model codes on both sides that the other lacks"),
    Feature("listing_length", EITHER, "the length of the listing's title"),
    Feature("same_mpn", HELPS, "whether the part numbers are the same"),
    Feature("same_category", HELPS, "whether the categories are the same"),
    Feature("same_quantities", HELPS, "quantities that agree"),
    Feature("same_choices", HELPS, "colours, flavours, sizes and editions that agree"),
    Feature("other_amount", HARMS, "a different weight, volume or count"),
    Feature("other_pack", HARMS, "how different the pack sizes are"),
    Feature("other_storage", HARMS, "a different capacity"),
    Feature("other_measure", HARMS, "a different length, power or other measure"),
    Feature("other_colour", HARMS, "a different colour"),
    Feature("other_variant", HARMS, "a different flavour, size, gender, year or licence"),
    Feature("other_kind", HARMS, "a different material, form, finish, position or fitting"),
    Feature("other_edition", HARMS, "a different edition"),
    Feature("other_model", HARMS, "a different model number"),
    Feature("other_brand", HARMS, "a different brand"),
    Feature("is_accessory", HARMS, "one being an accessory for the other"),
    Feature("price_ratio", EITHER, "whether the listing is cheaper or dearer than the product"),
    Feature("price_distance", HARMS, "how far apart the prices are"),
)
SIDE, PAIR_ROW = row_type(SIDE_FEATURES), row_type(PAIR_FEATURES)

_MEASURES = marks.QUANTITY & ~(marks.AMOUNT | marks.STORAGE | marks.SEATS | marks.DURATION)
_VARIANTS = (
    marks.FLAVOUR
    | marks.FORMULA
    | marks.SIZE
    | marks.GENDER
    | marks.VARIANT
    | marks.YEAR
    | marks.SEATS
    | marks.DURATION
)


class Comparison(NamedTuple):
    """Every candidate pair, described."""

    listings: Documents
    products: Documents
    pairs: Records
    starts: Array
    strengths: Array
    """From each pair's `found_at`: the alignment of the listing's tokens, then of the product's."""
    sides: Records
    """For each pair, the features of the listing's side and of the product's."""
    rows: Records


def compare(listings: Documents, stock: Stock, candidates: Candidates) -> Comparison:
    pairs = candidates.pairs
    products, pairs["product"] = stock.fetch(pairs["row"])
    ours, theirs = listings.records["tokens"][pairs["listing"]], products.records["tokens"][pairs["product"]]
    sizes = ours + theirs
    pairs["found_at"] = starts_of(sizes)
    comparison = Comparison(
        listings,
        products,
        *candidates,
        np.empty(sizes.sum(), np.float32),
        np.zeros((len(pairs), 2), SIDE),
        np.zeros(len(pairs), PAIR_ROW),
    )
    _compare_all(comparison, room_for_twins(int(ours.max(initial=0)), int(theirs.max(initial=0))))
    return comparison


@inlined
def documents_of(comparison: Comparison, number: int) -> tuple[Document, Document]:
    """A pair's listing and its product."""
    pair = comparison.pairs[number]
    return document(comparison.listings, pair.listing), document(comparison.products, pair.product)


@compiled
def strengths_of(
    comparison: Comparison, number: int, listing: Document, product: Document
) -> tuple[Array, Array]:
    start = comparison.pairs[number].found_at
    middle = start + len(listing.tokens)
    return comparison.strengths[start:middle], comparison.strengths[middle : middle + len(product.tokens)]


@kernel
def _compare_all(comparison: Comparison, twins: Twins) -> None:
    for searched in range(len(comparison.starts) - 1):
        numbers = range(comparison.starts[searched], comparison.starts[searched + 1])
        nearest, sold_as = 1e-6, 0
        for number in numbers:
            pair = comparison.pairs[number]
            if pair.similarity > nearest:
                nearest, sold_as = pair.similarity, comparison.products.records[pair.product].marks
        # Condition and extras tell products apart only where the catalog itself sells them so.
        aside = 0 if sold_as & marks.NOT_NEW else marks.NOT_NEW
        aside |= 0 if sold_as & (marks.BUNDLE | marks.IN_BUNDLE) else marks.BUNDLE | marks.IN_BUNDLE

        for number in numbers:
            pair, sides, out = comparison.pairs[number], comparison.sides[number], comparison.rows[number]
            listing, product = documents_of(comparison, number)
            in_product, in_listing = strengths_of(comparison, number, listing, product)
            if number == comparison.starts[searched]:
                begin_listing(listing, twins)
            align(
                listing,
                product,
                twins,
                in_product,
                in_listing,
                aside | (marks.AMOUNT if pair.any_pack else 0),
            )
            describe_words(listing, product, in_product, sides[0])
            describe_words(product, listing, in_listing, sides[1])
            describe_codes(listing, product, in_product, sides[0])
            describe_codes(product, listing, in_listing, sides[1])
            pair.conflicts, agreed = find_conflicts(listing, product, in_product, in_listing, sides)
            pair.pack_factor = pack_factor(listing.record, product.record, agreed)
            pair.count_unsure = is_count_unsure(listing.record, product.record, agreed)
            if pair.pack_factor == 1 and (listing.record.pack or product.record.pack):
                pair.conflicts &= ~marks.AMOUNT  # "6 x 100 g" is "600 g".

            out.similarity, out.similarity_share = pair.similarity, pair.similarity / nearest
            _describe_order(listing, product, twins.of_product, in_product, in_listing, out)
            _describe_both(sides[0], sides[1], out)
            _describe_attributes(pair, agreed, out)
            _describe_fields(pair, listing.record, product.record, out)


@compiled
def _describe_order(
    listing: Document, product: Document, twins: Array, in_product: Array, in_listing: Array, out: Record
) -> None:
    ours, theirs = listing.tokens, product.tokens
    in_order = 0
    for j in range(1, len(theirs) if len(ours) else 0):
        follows = (twins[j - 1] >= 0) & (twins[j - 1] + 1 < len(ours))
        i = (twins[j - 1] + 1) * follows
        in_order += follows & (ours[i].hash == theirs[j].hash)
        swapped = follows & (in_product[i] == 0) & (in_listing[j] == 0) & (ours[i].kind == theirs[j].kind)
        out.swapped_word = max(out.swapped_word, min(ours[i].weight, theirs[j].weight) * float32(swapped))
        out.inserted_word = max(
            out.inserted_word, _inserted_weight(listing, product, twins, j, in_product, in_listing)
        )
    out.shared_order = min(in_order / max(min(len(ours), len(theirs)) - 1, 1), 1.0)
    shorter, same = min(listing.record.title_letters, product.record.title_letters), 0
    while same < shorter and listing.letters[same] == product.letters[same]:
        same += 1
    out.shared_opening = same / max(shorter, 1)
    out.listing_length = min(listing.record.title_letters, 100)


@compiled
def _inserted_weight(
    listing: Document, product: Document, twins: Array, j: int, in_product: Array, in_listing: Array
) -> float:
    """Of a lone word that one side adds before the product's token `j`: "Redmi 13", "Redmi Note 13"."""
    if twins[j - 1] >= 0 and twins[j] == twins[j - 1] + 2:
        token, strength = listing.tokens[twins[j] - 1], in_product[twins[j] - 1]
    elif j > 1 and twins[j - 2] >= 0 and twins[j] == twins[j - 2] + 1:
        token, strength = product.tokens[j - 1], in_listing[j - 1]
    else:
        return float32(0.0)
    return float32(token.weight * (strength == 0) * (token.marks & ~(marks.QUALIFIER | marks.LEADER) == 0))


@compiled
def _describe_both(ours: Record, theirs: Record, out: Record) -> None:
    """What holds whichever side has the longer title, so that it carries over between catalogs."""
    out.better_share = max(ours.found_share, theirs.found_share)
    out.worse_share = min(ours.found_share, theirs.found_share)
    out.both_missing = min(ours.missing_rarest, theirs.missing_rarest)
    out.shared_code = max(ours.longest_whole_code, theirs.longest_whole_code)
    out.unshared_codes = min(ours.longest_missing_code, theirs.longest_missing_code)


@compiled
def _describe_attributes(pair: Record, agreed: int, out: Record) -> None:
    out.same_quantities = _count_bits(agreed & marks.QUANTITY) + pair.any_pack
    out.same_choices = _count_bits(agreed & marks.CHOICE)
    out.other_pack = 0.0 if pair.any_pack else min(abs(math.log(pair.pack_factor)), 2.0)
    out.other_amount = pair.conflicts & marks.AMOUNT != 0
    out.other_storage = pair.conflicts & marks.STORAGE != 0
    out.other_measure = _count_bits(pair.conflicts & _MEASURES)
    out.other_colour = pair.conflicts & marks.COLOUR != 0
    out.other_variant = pair.conflicts & _VARIANTS != 0
    out.other_kind = pair.conflicts & marks.KINDS != 0
    out.other_edition = pair.conflicts & marks.EDITION != 0
    out.other_model = pair.conflicts & marks.MODEL != 0
    out.other_brand = pair.conflicts & marks.BRAND != 0
    out.is_accessory = pair.conflicts & marks.ACCESSORY != 0


@compiled
def _describe_fields(pair: Record, listing: Record, product: Record, out: Record) -> None:
    out.same_mpn = 1.0 * (listing.mpn == product.mpn) if listing.mpn and product.mpn else np.nan
    out.same_category = 1.0 * (listing.block == product.block) if listing.block >= 0 else np.nan
    # Large packs are cheaper by the unit, so the price says little about whether it is the same thing.
    ratio = np.nan if pair.any_pack else math.log(price_ratio(listing, product))
    # Roots spread out the small differences, which are the telling ones.
    out.price_distance = np.nan if np.isnan(ratio) else math.sqrt(min(abs(ratio), 3.0))
    out.price_ratio = math.copysign(out.price_distance, ratio)


@compiled
def _count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
