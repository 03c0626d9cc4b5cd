"""What a title offers as a whole: how much of the product, with which extras, and at what price."""

import numpy as np

from matching.compiled import Record, Records, compiled
from matching.text import marks
from matching.text.characters import SYMBOL
from matching.text.tokens import TITLE

_EXTRA_WITHIN = 5
"""How many tokens after "with" or "+" the name of an extra may come."""


@compiled
def read_offer(record: Record, tokens: Records) -> None:
    extras_start = _find_extras(tokens)
    for at in range(len(tokens)):
        token = tokens[at]
        if at > 0 and tokens[at - 1].marks & marks.WITHOUT:
            token.marks &= ~(marks.NOT_NEW | marks.BUNDLE | marks.ACCESSORY)  # "never used"
        if at >= extras_start and token.field == TITLE:
            token.marks |= marks.IN_BUNDLE
            record.marks |= token.marks & (marks.NOT_NEW | marks.BUNDLE | marks.IN_BUNDLE)
            continue
        record.marks |= token.marks
        if token.marks & marks.MASS and record.mass == 0:
            record.mass = token.value
        elif token.marks & marks.VOLUME and record.volume == 0:
            record.volume = token.value
        elif token.marks & marks.PIECES and record.pieces == 0:
            record.pieces = token.value
        elif token.marks & marks.PACK and record.pack == 0:
            record.pack = token.value


@compiled
def _find_extras(tokens: Records) -> int:
    """Where a list of extras starts, as in "camera + bag" or "camera bundle with a bag", or else the end."""
    joiner = plus = -1
    for at in range(1, len(tokens)):
        token = tokens[at]
        if token.field != TITLE or token.marks & marks.FOR:
            break
        if token.marks & marks.WITH and at > 1:
            if tokens[at - 1].marks & marks.BUNDLE:
                return at - 1
            joiner = at
        elif token.marks & marks.ACCESSORY and joiner >= 0 and at - joiner <= _EXTRA_WITHIN:
            return joiner if plus < 0 else plus
        if plus < 0 and at > 1 and token.marks & marks.WITH and token.kind == SYMBOL:
            plus = -1 if tokens[at - 1].marks & marks.STORAGE else at  # "8GB + 256GB" is one phone.
        elif plus >= 0 and token.marks & (marks.ACCESSORY | marks.EXTRA) and at - plus <= 2 * _EXTRA_WITHIN:
            return plus
    return len(tokens)


@compiled
def price_ratio(listing: Record, product: Record) -> float:
    """NaN when a price is missing or the currencies are known to differ."""
    if listing.currency and product.currency and listing.currency != product.currency:
        return np.nan
    return float(listing.price / product.price)
