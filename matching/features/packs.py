"""How much a listing sells, against how much the product is."""

from matching.compiled import Record, compiled
from matching.text import marks

_SAME_PACK = 0.02
_COUNTS = marks.PACK | marks.PIECES
_MOST_IN_A_MULTIPACK = 24


@compiled
def pack_factor(listing: Record, product: Record, agreed: int) -> float:
    """The listing's quantity over the product's, or 1 where they agree or cannot be compared.

    `agreed` holds the marks of the tokens that both sides have.
    """
    each = _amount_ratio(listing, product)
    ours, theirs = _items(listing), _items(product)
    if agreed & marks.PACK and (ours == 0 or theirs == 0):
        factor = each or 1.0  # The other side has that number without the word for a pack.
    elif each == 0:
        # A title that gives no count does not mean one piece.
        factor = 1.0 if ours == 0 or (theirs == 0 and listing.pack == 0) else ours / max(theirs, 1.0)
    elif _is_one(each * max(ours, 1.0) / max(theirs, 1.0)):
        factor = 1.0
    else:
        # A weight beside "20 tea bags" is of them all, and one beside "6 x" is of each.
        factor = each * max(listing.pack, 1.0) / max(product.pack, 1.0)
        if _is_one(each) and ours and theirs:
            factor = ours / theirs
    return 1.0 if _is_one(factor) else factor


@compiled
def is_count_unsure(listing: Record, product: Record, agreed: int) -> bool:
    """Whether one side states a count that may or may not be what the other side silently sells."""
    ours, theirs, each = _items(listing), _items(product), _amount_ratio(listing, product)
    if agreed & _COUNTS or (ours and theirs) or max(ours, theirs) <= 1:
        return False
    if each == 0:
        return True
    return bool(_is_one(each) and 1 < listing.pieces <= _MOST_IN_A_MULTIPACK)  # "Shampoo 300 ml, 3 pcs"


@compiled
def _amount_ratio(listing: Record, product: Record) -> float:
    if listing.mass and product.mass:
        return float(listing.mass / product.mass)
    return float(listing.volume / product.volume) if listing.volume and product.volume else 0.0


@compiled
def _is_one(ratio: float) -> bool:
    return abs(ratio - 1) < _SAME_PACK


@compiled
def _items(record: Record) -> float:
    if record.pack and record.pieces and record.pack != record.pieces:
        return float(record.pack * record.pieces)
    return float(max(record.pack, record.pieces))
