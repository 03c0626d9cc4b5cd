"""The one tokeniser: runs of letters, numbers, and single characters of unspaced scripts.

Besides the tokens it writes the text's `letters`: its letters and digits with everything else squeezed out,
in which "MOB 20231 BG" and "MOB20231BG" are the same.
"""

import numpy as np

from matching.compiled import Array, Record, Records, compiled, int64
from matching.text.characters import (
    BREAK,
    DIGIT,
    IDEOGRAPH,
    JOINT,
    LETTER,
    MAX_FOLD,
    POINT,
    SPACE,
    SYMBOL,
    Characters,
)

# What stands between a token and the one before it, from closest to farthest.
GLUED, DOTTED, JOINED, SPACED, APART = range(5)
TITLE, BRAND_FIELD, MPN_FIELD, DESCRIPTION = range(4)

TOKEN = np.dtype(
    [
        ("marks", np.int64),
        ("hash", np.uint32),
        ("number", np.float32),  # as written; -1 for a word
        ("value", np.float32),  # in the attribute's base unit, or the family of a colour or flavour
        ("weight", np.float32),  # rarity in the catalog, up to about 1
        ("edges", np.uint32),  # bits for its first and last letter; tokens that share none are not alike
        ("start", np.uint16),  # in the record's letters
        ("length", np.uint16),
        ("word_end", np.int16),  # the letter after its word
        ("word_stop", np.int16),  # the token after its word
        ("next_number", np.int16),  # the number of tokens, when none follows
        ("next_code", np.int16),
        ("kind", np.uint8),
        ("gap", np.uint8),
        ("field", np.uint8),
        ("brandness", np.uint8),  # 0: not in the catalog; else 1 + the percentage of titles that it leads
        ("telling", np.uint8),  # how often it alone tells two products of the catalog apart, in percent
    ],
    align=True,
)

HASH_BASE = 0x01000193
HASH_MASK = 0xFFFFFFFF


@compiled
def extend_hash(value: int, letters: Array, start: int, stop: int) -> int:
    """Hash `letters[start:stop]` on top of `value`, so that a phrase hashes as its words run together."""
    result = int64(value)
    for position in range(start, stop):
        result = (result * HASH_BASE + letters[position]) & HASH_MASK
    return result


@compiled
def mix(first: int, second: int) -> int:
    """One well-spread 32-bit hash of two numbers."""
    value = (int64(first) * 0x2545F491 + int64(second)) & HASH_MASK
    value = ((value ^ (value >> 16)) * 0x45D9F3B) & HASH_MASK
    value = ((value ^ (value >> 15)) * 0x2C1B3C6D) & HASH_MASK
    return value ^ (value >> 16)


@compiled
def split(text: Characters, index: int, letters: Array, used: int, tokens: Records) -> tuple[int, int]:
    """Tokenise one text, appending to the `used` letters. Returns the counts of tokens and of letters."""
    count, running, gap = 0, SPACE, APART
    for position in range(text.bounds[index], text.bounds[index + 1]):
        for part in range(MAX_FOLD):
            character = text.folds[text.points[position], part]
            if character == 0:
                break
            kind = text.kinds[character]
            if kind > SYMBOL:
                gap, running = _widen(gap, kind), SPACE
                continue
            if kind != running or kind >= IDEOGRAPH:
                _begin(tokens[count], kind, gap, used)
                count += 1
            token = tokens[count - 1]
            token.hash = (int64(token.hash) * HASH_BASE + character) & HASH_MASK
            running, gap = kind, GLUED
            if kind != SYMBOL:
                letters[used] = character
                used += 1
                token.length += 1
    return _read_numbers(tokens, count, letters), used


@compiled
def _widen(gap: int, kind: int) -> int:
    if gap == GLUED and kind == POINT:
        return DOTTED
    if gap <= DOTTED and kind == JOINT:
        return JOINED
    if gap <= JOINED and kind == SPACE:
        return SPACED
    return APART if kind in (BREAK, JOINT) else max(gap, SPACED)


@compiled
def _begin(token: Record, kind: int, gap: int, start: int) -> None:
    token.kind, token.gap, token.start = kind, gap, start
    token.hash = token.length = token.marks = token.field = token.brandness = token.telling = 0
    token.number, token.value, token.weight = -1.0, 0.0, 0.0


@compiled
def _read_numbers(tokens: Records, count: int, letters: Array) -> int:
    """Give numbers their values, and join "1.5" or "1,5", but not "1.2.3", into one token."""
    kept = at = 0
    while at < count:
        tokens[kept] = tokens[at]
        token = tokens[kept]
        if token.kind == DIGIT:
            token.number = _digits(token, letters)
            continues_dots = token.gap == DOTTED and kept > 0 and tokens[kept - 1].kind == DIGIT
            if _is_fraction(tokens, at + 1, count) and not (
                continues_dots or token.length > 4 or _is_fraction(tokens, at + 2, count)
            ):
                at += 1
                _add_fraction(token, tokens[at], letters)
        elif token.kind == LETTER and token.gap == DOTTED:
            token.gap = JOINED
        kept += 1
        at += 1
    return kept


@compiled
def _is_fraction(tokens: Records, at: int, count: int) -> bool:
    return bool(
        at < count and tokens[at].kind == DIGIT and tokens[at].gap == DOTTED and tokens[at].length < 4
    )


@compiled
def _digits(token: Record, letters: Array) -> float:
    number = 0.0
    for position in range(token.start, token.start + min(token.length, 20)):
        number = number * 10 + (letters[position] - 48)
    return number


@compiled
def _add_fraction(token: Record, fraction: Record, letters: Array) -> None:
    whole, part = float(token.number), _digits(fraction, letters)
    thousandths = part * (100 if fraction.length == 1 else 10 if fraction.length == 2 else 1)
    token.length += fraction.length
    if fraction.length == 3 and whole > 0:
        # "1,500" and "1.500" are read as thousands. A large unit after them turns that back.
        token.hash = extend_hash(token.hash, letters, fraction.start, fraction.start + 3)
        token.number, token.value = whole * 1000 + part, whole + part / 1000
    elif part > 0:
        token.hash = mix(token.hash, int(thousandths))
        token.number = whole + thousandths / 1000
