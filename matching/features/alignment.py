"""Finds each token of a listing in a product, and the reverse, allowing for the ways that sellers write."""

from matching.compiled import Array, Record, compiled, int64
from matching.features.twins import Twins, pair_twins
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document
from matching.text.tokens import GLUED

ASIDE = -1.0
"""In place of a strength: the token says nothing about which product this is."""
FOUND = 0.5
"""Tokens of this strength or more count as found."""

_ROUNDING = 0.012
"""How far converted quantities may differ: 12 oz is sold as 340 g."""
_ROUNDED_LENGTH = 0.02


@compiled
def align(
    listing: Document, product: Document, twins: Twins, in_product: Array, in_listing: Array, aside: int
) -> None:
    """Write how surely each token is on the other side, from 0 to 1.

    Missing tokens of the listing with a mark in `aside`, and the product's with an amount in it, get ASIDE.
    """
    ours, theirs = listing.tokens, product.tokens
    lacking, lacked = pair_twins(listing, product, twins, in_product, in_listing)
    for i in twins.lacking[:lacking]:
        for j in twins.lacked[:lacked]:
            if (ours[i].edges & theirs[j].edges != 0) & (in_listing[j] < 1) & (in_product[i] < 1):
                strength = _likeness(listing, int64(i), product, int64(j), in_product, in_listing)
                if strength > 0:
                    in_product[i], in_listing[j] = max(in_product[i], strength), max(in_listing[j], strength)

    if aside & (listing.record.marks | marks.AMOUNT):
        for i in range(len(ours)):
            if ours[i].marks & aside and (in_product[i] < FOUND or ours[i].marks & aside & marks.AMOUNT):
                in_product[i] = ASIDE
    if aside & marks.AMOUNT:
        for j in range(len(theirs)):
            if theirs[j].marks & marks.AMOUNT:
                in_listing[j] = ASIDE
    if listing.record.marks & product.record.marks & marks.STORAGE:
        _set_memory_aside(listing, product, in_product, in_listing)


@compiled
def _set_memory_aside(listing: Document, product: Document, in_product: Array, in_listing: Array) -> None:
    """Where the storage agrees and the product states no more, a far smaller capacity is only a detail."""
    shared = 0.0
    for j in range(len(product.tokens)):
        if product.tokens[j].marks & marks.STORAGE:
            if in_listing[j] < FOUND:
                return
            shared = max(shared, product.tokens[j].value)
    for i in range(len(listing.tokens)):
        token = listing.tokens[i]
        if token.marks & marks.STORAGE and in_product[i] < FOUND and token.value * 5 <= shared:
            in_product[i] = ASIDE


@compiled
def same_quantity(ours: Record, theirs: Record) -> bool:
    if ours.marks & theirs.marks & marks.QUANTITY and not (ours.marks | theirs.marks) & marks.SEVERAL:
        slack = _ROUNDED_LENGTH if ours.marks & marks.LENGTH else _ROUNDING
        converted = ours.value * theirs.number != theirs.value * ours.number
        return bool(abs(ours.value - theirs.value) <= (slack if converted else 0) * ours.value) or bool(
            ours.marks & marks.STORAGE and converted and abs(ours.value - theirs.value) < 0.025 * ours.value
        )
    return False


@compiled
def _likeness(
    listing: Document, i: int, product: Document, j: int, in_product: Array, in_listing: Array
) -> float:
    ours, theirs = listing.tokens[i], product.tokens[j]
    if ours.kind != theirs.kind or ours.length == 0 or theirs.length == 0:
        return 0.0
    if ours.kind == DIGIT:
        if same_quantity(ours, theirs):
            return 1.0
        both = ours.marks & marks.QUANTITY and theirs.marks & marks.QUANTITY
        if ours.number == theirs.number:
            if (ours.marks | theirs.marks) & marks.QUANTITY and _is_glued_code(ours) != _is_glued_code(
                theirs
            ):
                return 0.45  # "S12" is not "12 MP".
            return 0.0 if both and not (ours.marks | theirs.marks) & marks.UNSURE_UNIT else 0.9
        if not ours.marks & theirs.marks & marks.IN_CODE or min(ours.length, theirs.length) < 2:
            return 0.0
    elif ours.marks & theirs.marks & marks.NOT_NEW:
        return 1.0
    elif ours.marks & theirs.marks & marks.CHOICE:
        return 0.6 if ours.value == theirs.value else 0.0
    elif ours.kind != LETTER or _extends(ours, theirs):
        return 0.0

    a, b = listing.letters, product.letters
    if a[ours.start] == b[theirs.start]:
        if _align_run_together(listing, i, product, j, in_product, in_listing):
            return 1.0
    elif a[ours.start + ours.length - 1] != b[theirs.start + theirs.length - 1]:
        return 0.0
    if ours.kind == DIGIT:
        return 0.0
    follows = i > 0 and j > 0 and listing.tokens[i - 1].hash == product.tokens[j - 1].hash
    ends = i == len(listing.tokens) - 1 or j == len(product.tokens) - 1
    in_code = (ours.marks | theirs.marks) & marks.IN_CODE != 0
    word, other = a[ours.start : ours.start + ours.length], b[theirs.start : theirs.start + theirs.length]
    return _spelling_likeness(word, other, follows and ends, in_code)


@compiled
def _extends(ours: Record, theirs: Record) -> bool:
    """Whether the longer word is a known one that means something else: "salted" and "unsalted"."""
    longer, shorter = (ours, theirs) if ours.length > theirs.length else (theirs, ours)
    return bool(longer.marks & (marks.FORMULA | marks.ACCESSORY) and longer.length > shorter.length + 1 > 6)


@compiled
def _is_glued_code(token: Record) -> bool:
    return bool(token.marks & marks.IN_CODE and token.gap == GLUED and token.length < 3)


@compiled
def _align_run_together(
    listing: Document, i: int, product: Document, j: int, in_product: Array, in_listing: Array
) -> bool:
    """Match "storyteller" with "story teller": the same letters, cut in other places."""
    ours, theirs = listing.tokens, product.tokens
    a, b = int64(ours[i].start), int64(theirs[j].start)
    last_i, last_j, run = i, j, 0
    while a + run < len(listing.letters) and b + run < len(product.letters):
        if listing.letters[a + run] != product.letters[b + run]:
            return False
        run += 1
        ours_ends = a + run >= ours[last_i].start + ours[last_i].length
        theirs_ends = b + run >= theirs[last_j].start + theirs[last_j].length
        if ours_ends and theirs_ends:
            if ours[i].kind == DIGIT and (run < 4 or (last_i == i and last_j == j)):
                return False
            for at in range(i, last_i + 1):
                in_product[at] = 1.0
            for at in range(j, last_j + 1):
                in_listing[at] = 1.0
            return True
        last_i, last_j = last_i + ours_ends, last_j + theirs_ends
        if last_i == len(ours) or last_j == len(theirs):
            break
    return False


@compiled
def _spelling_likeness(word: Array, other: Array, may_be_cut: bool, in_code: bool) -> float:
    shorter, longer = min(len(word), len(other)), max(len(word), len(other))
    head, tail = common_ends(word, other)
    if in_code:
        return 0.4 if max(head, tail) == shorter else 0.0
    if head == shorter:
        return 0.8 if head > 2 or may_be_cut else 0.3 if head == 2 else 0.0
    if longer >= 4 and head + tail >= longer - 1:
        return 0.7  # One letter slipped.
    if (tail == shorter and tail >= 4) or (head >= 4 and 2 * head > longer):
        return 0.6  # The end of a compound, or another inflection.
    if longer >= 5 and head + tail >= longer - 2:
        return 0.5
    if head > 0 and shorter > 2 and _is_abbreviation(word, other):
        return 0.45
    return 0.0


@compiled
def common_ends(word: Array, other: Array) -> tuple[int, int]:
    """How many letters the two share at the start, and how many of the rest at the end."""
    shorter, head, tail = min(len(word), len(other)), 0, 0
    while head < shorter and word[head] == other[head]:
        head += 1
    while head + tail < shorter and word[len(word) - 1 - tail] == other[len(other) - 1 - tail]:
        tail += 1
    return head, tail


@compiled
def _is_abbreviation(word: Array, other: Array) -> bool:
    short, full = (word, other) if len(word) < len(other) else (other, word)
    used = 0
    for letter in full:
        used += used < len(short) and letter == short[used]
    return used == len(short)
