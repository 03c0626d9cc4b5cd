"""Titles that leave it unclear how much is sold."""

from matching.compiled import Array, compiled, int64
from matching.features.alignment import ASIDE, FOUND, same_quantity
from matching.text import marks
from matching.text.characters import DIGIT, SYMBOL
from matching.text.documents import Document
from matching.text.mentions import is_mentioned
from matching.text.tokens import TITLE


@compiled
def has_unclear_amount(side: Document, strengths: Array) -> bool:
    """Whether an amount is a sum, a fraction or a list ("5 l + 1 l"), that the other side lacks."""
    if side.record.marks & (marks.DURABLE | marks.TECHNICAL) and not side.record.marks & marks.SEVERAL:
        return False
    record, unclear, lacking = side.record, False, False
    items = max(record.pack, record.pieces)
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        if token.marks & marks.IN_BUNDLE or not token.marks & (marks.AMOUNT | marks.SEVERAL):
            continue
        lacking |= strengths[at] < FOUND
        unclear |= token.marks & marks.SEVERAL != 0
        for earlier in side.tokens[:at]:
            if earlier.marks & token.marks & marks.AMOUNT and not same_quantity(earlier, token):
                ratio = max(earlier.value, token.value) / min(earlier.value, token.value)
                is_total = token.marks & (marks.MASS | marks.VOLUME) and abs(ratio - items) < 0.03 * items
                unclear |= ratio > 1.05 and not is_total
    return unclear and lacking


@compiled
def adds_an_article(listing: Document, in_product: Array, product: Document) -> bool:
    """Whether a "+" leads to words that the product lacks, and that name no known extra: "X + Acme SP-15"."""
    if not listing.record.marks & marks.WITH:
        return False
    tokens = listing.tokens
    for at in range(2, len(tokens) - 1):
        plus, added = tokens[at], tokens[at + 1]
        is_plus = plus.kind == SYMBOL and plus.marks & marks.WITH and 0 <= in_product[at] < FOUND
        is_word = (
            added.kind != DIGIT
            and added.field == TITLE
            and not added.marks & (marks.HARMLESS | marks.COMPARED)
        )
        if is_plus and is_word and not is_mentioned(product, int64(added.hash)):
            for later in range(at + 1, len(tokens)):
                if tokens[later].field == TITLE and in_product[later] == 0:
                    return True
    return False


@compiled
def offers_other_storage(listing: Document, in_product: Array) -> bool:
    """Whether the listing names other capacities beside the product's, as in "128GB/256GB/512GB"."""
    agrees = differs = False
    for at in range(len(listing.tokens)):
        if listing.tokens[at].marks & marks.STORAGE and in_product[at] != ASIDE:
            agrees |= in_product[at] >= FOUND
            differs |= in_product[at] < FOUND
    return agrees and differs
