"""Attributes that both sides state differently."""

from matching.compiled import Array, Record, compiled, int64
from matching.features.alignment import ASIDE, FOUND
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document
from matching.text.mentions import is_mentioned
from matching.text.tokens import APART, BRAND_FIELD, TITLE

_ACCESSORY_WITHIN = 2
"""Words that may stand between a product's name and an accessory's, as in "X slim leather case"."""
_OFTEN_SEVERAL = (
    marks.LENGTH
    | marks.FREQUENCY
    | marks.VOLTAGE
    | marks.POWER
    | marks.MATERIAL
    | marks.FORM
    | marks.FINISH
    | marks.FITTING
)
"""One title often states several of these, so a shared value outweighs the others."""
_IDENTIFYING_CODE = 5
"""A shared code of this length outweighs a difference in some other number."""


@compiled
def _stated_marks(side: Document, strengths: Array) -> tuple[int, int]:
    """The marks of the side's tokens that the other side has, and of those that it lacks."""
    found = missing = 0
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        found |= token.marks * (strengths[at] >= FOUND)
        missing |= token.marks * ((strengths[at] < FOUND) & (strengths[at] != ASIDE) & (token.field == TITLE))
    return found, missing


@compiled
def find_conflicts(
    listing: Document, product: Document, in_product: Array, in_listing: Array, sides: Record
) -> tuple[int, int]:
    """The marks of the attributes in conflict, and those of the shared tokens.

    `sides` holds the pair's word and code features.
    """
    found, only_listing = _stated_marks(listing, in_product)
    found_in_listing, only_product = _stated_marks(product, in_listing)
    # Each side having a value of its own is a conflict. One side saying more than the other is not.
    conflicts = only_listing & only_product & marks.COMPARED
    conflicts &= ~(found & _OFTEN_SEVERAL)
    ours, theirs = sides[0], sides[1]
    shares_code = max(ours.longest_whole_code, theirs.longest_whole_code) >= _IDENTIFYING_CODE
    if _adds_edition(listing, in_product, product, shares_code) or _adds_edition(
        product, in_listing, listing, shares_code
    ):
        conflicts |= marks.EDITION
    if not shares_code:
        if not (listing.record.marks | product.record.marks) & (marks.TECHNICAL | marks.LENGTH):
            conflicts |= (only_listing | only_product) & marks.FORMULA
        if _has_other_number(listing, product, in_product, in_listing):
            conflicts |= marks.MODEL
        if ours.brand_found < FOUND and theirs.brand_found < FOUND and not _brands_overlap(listing, product):
            conflicts |= marks.BRAND
    if _is_accessory(listing, in_product, product) or (
        not shares_code and _is_accessory(product, in_listing, listing)
    ):
        conflicts |= marks.ACCESSORY
    return conflicts, found | found_in_listing


@compiled
def _adds_edition(side: Document, strengths: Array, other: Document, shares_code: bool) -> bool:
    """Whether a name that both share goes on with an edition on this side alone: "Air" and "Air Mini"."""
    if not side.record.marks & marks.EDITION:
        return False
    for at in range(1, len(side.tokens)):
        token = side.tokens[at]
        adds = token.marks & marks.EDITION and 0 <= strengths[at] < FOUND and token.gap != APART
        follows_name = strengths[at - 1] >= FOUND and not side.tokens[at - 1].marks & marks.COMPARED
        follows_name |= strengths[at - 1] >= FOUND and token.length == 0  # "size 4+"
        if shares_code:
            # Away from the code, such words are praise: "ultra efficient", "slim design".
            follows_name &= side.tokens[at - 1].kind == DIGIT and token.length <= 5
        if adds and follows_name and not is_mentioned(other, int64(token.hash)):
            return True
    return False


@compiled
def _has_other_number(listing: Document, product: Document, in_product: Array, in_listing: Array) -> bool:
    """Whether the same word is followed by different numbers, as in "QX740" and "QX 520"."""
    j = int64(product.record.first_number)
    while j < len(product.tokens):
        if _is_own_model_number(product, in_listing, j):
            i = int64(listing.record.first_number)
            while i < len(listing.tokens):
                if _is_own_model_number(listing, in_product, i) and _same_series(listing, i, product, j):
                    return True
                i = int64(listing.tokens[i].next_number)
        j = int64(product.tokens[j].next_number)
    return False


@compiled
def _same_series(listing: Document, i: int, product: Document, j: int) -> bool:
    ours, theirs = listing.tokens[i - 1], product.tokens[j - 1]
    shorter = min(ours.length, theirs.length)
    if shorter < 2:
        return bool(ours.hash == theirs.hash)
    for back in range(1, shorter + 1):  # "DAV-HDX" ends as "DAVHDX" does.
        if (
            listing.letters[ours.start + ours.length - back]
            != product.letters[theirs.start + theirs.length - back]
        ):
            return False
    return True


@compiled
def _is_own_model_number(side: Document, strengths: Array, at: int) -> bool:
    token = side.tokens[at]
    is_model_number = (token.marks & marks.IN_CODE != 0) & (token.field == TITLE) & (token.gap != APART)
    return bool(is_model_number & (strengths[at] == 0) & (side.tokens[at - 1].kind == LETTER))


@compiled
def _brands_overlap(listing: Document, product: Document) -> bool:
    """Whether one brand field holds the other's initials, as "HP" does for "Hewlett Packard"."""
    return _spells_initials(listing, product) or _spells_initials(product, listing)


@compiled
def _spells_initials(short: Document, long: Document) -> bool:
    spelled = 0
    for token in long.tokens:
        if token.field == BRAND_FIELD and token.length and spelled < short.record.brand_letters:
            if long.letters[token.start] != short.letters[short.record.title_letters + spelled]:
                return False
            spelled += 1
    return bool(spelled == short.record.brand_letters and spelled > 1)


@compiled
def _is_accessory(side: Document, strengths: Array, other: Document) -> bool:
    """Whether this side sells something for the other: "battery for X" or "X battery" against "X"."""
    if not side.record.marks & (marks.ACCESSORY | marks.FOR):
        return False
    before = after = 0.0
    names_accessory = passed_for = is_named_so = False
    since_found = -1
    for at in range(len(side.tokens)):
        token, found = side.tokens[at], strengths[at] >= FOUND
        if token.field != TITLE or strengths[at] == ASIDE or token.marks & marks.IGNORED:
            continue
        passed_for |= token.marks & marks.FOR != 0
        if token.marks & marks.ACCESSORY:
            if found:
                return False
            if not is_mentioned(other, int64(token.hash)):
                names_accessory = True
                is_named_so |= since_found <= _ACCESSORY_WITHIN and not passed_for
        if found:
            after += token.weight * passed_for
            before += token.weight * (not passed_for)
        if found or since_found >= 0:
            since_found = (
                0 if found else since_found + (_ACCESSORY_WITHIN + 1 if token.marks & marks.WITH else 1)
            )
    if is_named_so and not other.record.marks & (marks.ACCESSORY | marks.FOR | marks.IN_BUNDLE):
        return True
    return bool(not other.record.marks & marks.FOR and after > (before if names_accessory else 4 * before))
