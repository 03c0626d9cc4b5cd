"""Differences that the trees forgive too readily, because labelled data holds so few of them."""

from matching.compiled import Array, compiled, kernel
from matching.features.doubts.amounts import adds_an_article, has_unclear_amount, offers_other_storage
from matching.features.doubts.wording import (
    adds_a_letter,
    denies_a_word,
    has_other_suffix,
    imitates_the_maker,
    replaces_a_word,
    shares_name,
)
from matching.features.pairs import Comparison, documents_of, strengths_of
from matching.retrieval.pins import RETRIEVED
from matching.text import marks
from matching.text.documents import Document

_NO_CHANCE = 0.05


@kernel
def add_doubts(comparison: Comparison) -> None:
    """Add to the conflicts of the scored pairs that stand a chance."""
    for number in range(len(comparison.pairs)):
        pair = comparison.pairs[number]
        if pair.score > _NO_CHANCE or pair.evidence != RETRIEVED:
            listing, product = documents_of(comparison, number)
            in_product, in_listing = strengths_of(comparison, number, listing, product)
            pair.conflicts |= _find_doubts(listing, product, in_product, in_listing)


@compiled
def _find_doubts(listing: Document, product: Document, in_product: Array, in_listing: Array) -> int:
    doubts, named = 0, shares_name(product, in_listing) or shares_name(listing, in_product)
    if not named and replaces_a_word(listing, product, in_product, in_listing):
        doubts |= marks.WORDING
    if has_unclear_amount(listing, in_product) or (not named and has_unclear_amount(product, in_listing)):
        doubts |= marks.UNCLEAR_AMOUNT
    if adds_an_article(listing, in_product, product):
        doubts |= marks.UNCLEAR_AMOUNT
    if offers_other_storage(listing, in_product):
        doubts |= marks.STORAGE
    if has_other_suffix(listing, product) or (
        not named
        and (adds_a_letter(listing, in_product, product) or adds_a_letter(product, in_listing, listing))
    ):
        doubts |= marks.MODEL
    if denies_a_word(listing, product) or denies_a_word(product, listing):
        doubts |= marks.FORMULA
    if imitates_the_maker(listing, product):
        doubts |= marks.BRAND
    return doubts
