"""Titles that differ by a word or a letter which makes another product."""

from matching.compiled import Array, compiled, int64
from matching.features.alignment import FOUND
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document, brand_token
from matching.text.mentions import is_mentioned
from matching.text.tokens import GLUED, JOINED, TITLE

_MOST_REPLACED = 2
_NAMING_CODE = 5
_A, _Z = ord("a"), ord("z")


@compiled
def replaces_a_word(listing: Document, product: Document, in_product: Array, in_listing: Array) -> bool:
    """Whether the titles read alike but for a word: "brake pads front" and "brake pads rear"."""
    i, j = _sole_difference(listing, in_product, product), _sole_difference(product, in_listing, listing)
    if i < 0 or j < 0:
        return False
    ours, theirs = listing.tokens, product.tokens
    if ours[i].marks & theirs[j].marks & marks.COMPARED:
        return False  # That is the attribute's own conflict, which the rules may choose to allow.
    if (ours[i].marks | theirs[j].marks) & marks.COMPARED and ours[i].kind != theirs[j].kind:
        return False
    before = ours[i - 1].hash == theirs[j - 1].hash if i > 0 and j > 0 else i == j
    after = i + 1 < len(ours) and j + 1 < len(theirs) and ours[i + 1].hash == theirs[j + 1].hash
    return bool(before or after)


@compiled
def _sole_difference(side: Document, strengths: Array, other: Document) -> int:
    """The first word that the other side lacks, or -1 if there are none or many."""
    first, count = -1, 0
    for at in range(len(side.tokens)):
        token = side.tokens[at]
        missing = token.field == TITLE and 0 <= strengths[at] < FOUND and not token.marks & marks.HARMLESS
        if missing and not is_mentioned(other, int64(token.hash)):
            first, count = at if first < 0 else first, count + 1
    return first if count <= _MOST_REPLACED else -1


@compiled
def shares_name(side: Document, strengths: Array) -> bool:
    """Whether both sides have a code that names one model, unlike a size or a span of years."""
    start = side.record.first_code
    while start < len(side.tokens):
        length, kinds, is_long, shared = 0, 0, False, True
        for at in range(start, side.tokens[start].word_stop):
            length, kinds = length + side.tokens[at].length, kinds | 1 << side.tokens[at].kind
            shared &= strengths[at] >= FOUND
            is_long |= side.tokens[at].number >= 1000 and not 1950 <= side.tokens[at].number < 2040
        if shared and (is_long or (length >= _NAMING_CODE and kinds == 1 << LETTER | 1 << DIGIT)):
            return True
        start = side.tokens[start].next_code
    return False


@compiled
def has_other_suffix(listing: Document, product: Document) -> bool:
    """Whether a short number ends in one letter on each side, and they differ: "91V" and "91H"."""
    i = int64(listing.record.first_number)
    while i < len(listing.tokens):
        ours, j = listing.tokens[i], int64(product.record.first_number)
        suffix = _suffix(listing, i)
        while suffix and j < len(product.tokens):
            if product.tokens[j].number == ours.number and _suffix(product, j) not in (0, suffix):
                return True
            j = int64(product.tokens[j].next_number)
        i = int64(ours.next_number)
    return False


@compiled
def _suffix(side: Document, at: int) -> int:
    """The letter of a word that is two or three digits and one letter, else 0."""
    token, last = side.tokens[at], side.tokens[at].word_end - 1
    if token.gap <= JOINED or not 10 <= token.number < 1000 or token.marks & marks.AMOUNT:
        return 0
    is_short = last - token.start == (2 if token.number < 100 else 3)
    return int64(side.letters[last]) if is_short and _A <= side.letters[last] <= _Z else 0


@compiled
def adds_a_letter(side: Document, strengths: Array, other: Document) -> bool:
    """Whether a name goes on with a number on both sides, and with a letter on this one: "Pixel 8a"."""
    tokens, i = side.tokens, int64(side.record.first_number)
    while i + 1 < len(tokens):
        number, letter = tokens[i], tokens[i + 1]
        is_suffix = letter.gap == GLUED and letter.length == 1 and letter.word_stop == i + 2
        if i > 0 and number.gap != GLUED and is_suffix and 0 <= strengths[i + 1] < FOUND:
            j = int64(other.record.first_number)
            while j < len(other.tokens):
                bare = other.tokens[j].hash == number.hash and other.tokens[j].word_stop == j + 1
                if bare and j > 0 and other.tokens[j - 1].hash == tokens[i - 1].hash:
                    return True
                j = int64(other.tokens[j].next_number)
        i = int64(number.next_number)
    return False


@compiled
def denies_a_word(side: Document, other: Document) -> bool:
    """Whether this side is sold without something that the other comes with."""
    if not side.record.marks & marks.WITHOUT:
        return False
    for at in range(1, len(side.tokens)):
        if side.tokens[at - 1].marks & marks.WITHOUT:
            for j in range(1, len(other.tokens)):
                comes_with = other.tokens[j].marks & marks.IN_BUNDLE or other.tokens[j - 1].marks & marks.WITH
                if (
                    comes_with
                    and other.tokens[j].hash == side.tokens[at].hash
                    and not other.tokens[j - 1].marks & marks.WITHOUT
                ):
                    return True
    return False


@compiled
def imitates_the_maker(listing: Document, product: Document) -> bool:
    """Whether the listing names the product's maker only after a word such as "compatible"."""
    if not listing.record.marks & ~product.record.marks & marks.IMITATION:
        return False
    maker, imitates, named = brand_token(product.tokens), False, False
    if maker < 0:
        return False
    for token in listing.tokens:
        imitates |= token.marks & marks.IMITATION != 0
        if token.hash == product.tokens[maker].hash:
            if token.field != TITLE or not imitates:
                return False
            named = True
    return named
