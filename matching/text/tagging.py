"""Turns plain tokens into attributes: phrases get their meaning, and numbers their units."""

import math

import numpy as np

from matching.compiled import Array, Record, Records, compiled, int64
from matching.text import marks
from matching.text.characters import DIGIT, IDEOGRAPH, LETTER, SYMBOL
from matching.text.lexicon import longest_phrase
from matching.text.tokens import APART, GLUED, HASH_BASE, HASH_MASK, JOINED, SPACED, mix

_PLUS_SIGN = ord("+")
_PLUS_WORD = sum(ord(letter) * HASH_BASE**power for power, letter in enumerate("sulp")) & HASH_MASK
_LAST_LATIN_OR_CYRILLIC = 0x52F
_MAX_MULTIPACK = 200


@compiled
def tag(tokens: Records, letters: Array, lexicon: Records, dialect: int) -> int:
    """Rewrite `tokens` in place, merging each phrase or quantity into one. Returns how many are left."""
    kept = at = int64(0)
    while at < len(tokens):
        slot, length = longest_phrase(lexicon, dialect, tokens, at, letters, False)
        tokens[kept] = tokens[at]
        token, entry = tokens[kept], lexicon[slot]
        if length > 0 and _stands_alone(tokens, kept, at, length, entry):
            token.hash, token.marks, token.value = entry.hash, entry.marks, entry.value
            if token.kind == SYMBOL and length > 1 and not token.marks:
                token.kind = LETTER  # "+size" may be a synonym, and a bare symbol would be dropped.
            if token.marks & marks.MULTIPACK:
                _make_quantity(token, marks.PACK, token.value)
        else:
            length = 1
            if token.kind == DIGIT:
                length += _read_unit(tokens, kept, at, letters, lexicon, dialect)
        last = tokens[at + length - 1]
        token.length = last.start + last.length - token.start
        at += length
        if token.hash == _PLUS_SIGN and token.kind == SYMBOL:
            _read_plus(tokens, kept, at)
        if token.kind != SYMBOL or token.marks:
            kept += 1
        elif at < len(tokens):
            tokens[at].gap = max(tokens[at].gap, token.gap, JOINED)
    _read_context(tokens[:kept])
    return kept


@compiled
def _stands_alone(tokens: Records, kept: int, at: int, length: int, entry: Record) -> bool:
    """False for a short word inside a code, such as the "red" of "MDR12RED5"."""
    token, after = tokens[kept], at + length
    inside = after < len(tokens) and tokens[after].gap == GLUED and tokens[after].kind <= DIGIT
    ends_code = token.gap == GLUED and tokens[kept - 1].kind <= DIGIT
    if token.kind == DIGIT:
        return not (inside or ends_code)
    if token.kind != LETTER or token.length > 3 or entry.marks & (marks.TIMES | marks.MEMORY):
        return True
    return bool(not inside and (not ends_code or entry.marks & marks.EDITION != 0))


@compiled
def _read_unit(tokens: Records, kept: int, at: int, letters: Array, lexicon: Records, dialect: int) -> int:
    """Make the number at `kept` a quantity if a unit follows. Returns the unit's tokens."""
    number = tokens[kept]
    if at + 1 == len(tokens) or tokens[at + 1].gap == APART or _is_in_code(tokens, kept, letters):
        return 0
    slot, length = longest_phrase(lexicon, dialect, tokens, at + 1, letters, True)
    if length == 0:
        return 0
    unit, after, first = lexicon[slot], at + 1 + length, tokens[at + 1]
    if after < len(tokens) and first.kind == LETTER and first.length < 3:
        following = tokens[after]
        if unit.factor == 1000 and unit.unit & marks.AMOUNT and _is_tail_of_amount(tokens, kept, after):
            number.number += following.number / 10.0**following.length  # "1kg500"
            length += 1
        elif following.kind == DIGIT and following.gap <= (JOINED if unit.unit == marks.POWER else GLUED):
            return 0  # "32W600" and "5W-30" are codes.
        if following.number == 1 and first.length == 2 and unit.unit == marks.LENGTH:
            return 0  # "2 in 1"
    if number.value > 0 and unit.factor >= 400:
        number.number = number.value  # "1.500 kg"
    if length == 1 and first.kind == LETTER and first.length == 1:
        if number.gap == GLUED and _is_cased_word(tokens[kept - 1], letters):
            return 0  # "DAVHDX279W"
        number.marks |= marks.UNSURE_UNIT
    _make_quantity(number, unit.unit, number.number * unit.factor)
    if (
        unit.unit & marks.AMOUNT
        and number.gap == JOINED
        and number.length == 1
        and 0 < tokens[kept - 1].number < number.number
    ):
        number.marks |= marks.SEVERAL  # "1/2 kg" or "2-3 kg": not to be taken at face value.
        number.hash, number.number = mix(number.hash, int64(tokens[kept - 1].hash)), -2.0
    return length


@compiled
def _is_tail_of_amount(tokens: Records, number: int, at: int) -> bool:
    tail, ends_word = tokens[at], at + 1 == len(tokens) or tokens[at + 1].gap >= SPACED
    is_tail = tail.kind == DIGIT and tail.gap == GLUED and tail.length <= 3 and tail.number % 5 == 0
    return bool(is_tail and ends_word and tokens[number].length == 1 and tokens[number].gap >= SPACED)


@compiled
def _is_in_code(tokens: Records, at: int, letters: Array) -> bool:
    # Codes have short Latin or Cyrillic parts. Anything else is a word that lost its space.
    return bool(
        tokens[at].gap == GLUED and _is_cased_word(tokens[at - 1], letters) and tokens[at - 1].length < 6
    )


@compiled
def _is_cased_word(token: Record, letters: Array) -> bool:
    is_word = token.kind == LETTER and not token.marks & marks.TIMES
    return bool(is_word and letters[token.start] <= _LAST_LATIN_OR_CYRILLIC)


@compiled
def _make_quantity(token: Record, attribute: int, value: float) -> None:
    token.marks = (token.marks & marks.UNSURE_UNIT) | attribute
    token.value = value
    counted = marks.PACK if attribute == marks.PIECES else attribute
    token.hash = mix(counted, int(math.log(max(value, 1e-9)) * 1000 + 30000.5))


@compiled
def _read_plus(tokens: Records, at: int, following: int) -> None:
    """The sign is an edition in "S9+", joins a bundle in "S9 + case", and is nothing in "A++"."""
    token = tokens[at]
    if token.gap != GLUED and following < len(tokens) and _is_signed_power(tokens, following):
        token.marks = 0
        tokens[following].hash, tokens[following].number = mix(tokens[following].hash, _PLUS_SIGN), -3.0
    elif token.gap == GLUED and at > 0:
        before = tokens[at - 1]
        ends_word = following == len(tokens) or tokens[following].gap != GLUED
        if before.kind == SYMBOL or (before.kind == LETTER and before.length == 1):
            token.marks = 0
        elif ends_word and not before.marks & marks.QUANTITY:
            token.hash, token.marks, token.kind = _PLUS_WORD, marks.EDITION, LETTER
            token.value = _PLUS_WORD % 2**24


@compiled
def _is_signed_power(tokens: Records, at: int) -> bool:
    """A lens of +2.50 is not one of -2.50."""
    number, ends_word = tokens[at], at + 1 == len(tokens) or tokens[at + 1].gap != GLUED
    is_quarters = number.length == 3 and 0 < number.number < 10 and number.number * 4 % 1 == 0
    return bool(number.kind == DIGIT and number.gap == GLUED and is_quarters and ends_word)


@compiled
def _read_context(tokens: Records) -> None:
    """Read the numbers that get their meaning from a neighbour: "6 x 330 ml", "pack of 6", "size 43"."""
    stated = 0
    for token in tokens:
        stated |= token.marks
    for at in range(len(tokens)):
        token = tokens[at]
        if token.marks & marks.TIMES:
            _read_multiplication(tokens, at, stated)
        elif at + 1 < len(tokens) and token.marks & (marks.PACK_OF | marks.SIZE_IS):
            following = tokens[at + 1]
            if token.marks & marks.PACK_OF and _is_count(tokens, at + 1):
                _make_quantity(following, marks.PACK, following.number)
                token.marks = marks.IGNORED
            elif token.marks & marks.SIZE_IS and _is_size(following):
                following.marks, following.value = marks.SIZE, following.hash % 2**24
                token.marks = marks.IGNORED
        elif token.kind == SYMBOL and token.marks & marks.WITH and 0 < at < len(tokens) - 1:
            if tokens[at - 1].marks & marks.AMOUNT and tokens[at + 1].kind == DIGIT:
                tokens[at + 1].marks |= marks.SEVERAL  # "60 tablets + 30"
        elif 1990 <= token.number < 2040 and token.length == 4 and _is_count(tokens, at):
            token.marks, token.value = marks.YEAR, token.number


@compiled
def _is_size(token: Record) -> bool:
    short_word = token.kind == LETTER and token.length == 1
    return bool(not token.marks & marks.COMPARED and (short_word or 0 < token.number < 200))


@compiled
def _is_count(tokens: Records, at: int) -> bool:
    """Whether the token is a whole number on its own, and not part of a code."""
    token = tokens[at]
    if token.kind != DIGIT or token.marks or token.number < 1 or token.number != int(token.number):
        return False
    return _is_word_edge(tokens, at, at - 1) and _is_word_edge(tokens, at + 1, at + 1)


@compiled
def _is_word_edge(tokens: Records, gap_at: int, neighbour: int) -> bool:
    if neighbour < 0 or neighbour == len(tokens) or tokens[gap_at].gap >= SPACED:
        return True
    return bool(tokens[neighbour].marks & marks.TIMES or tokens[neighbour].kind == IDEOGRAPH)


@compiled
def _read_multiplication(tokens: Records, at: int, stated: int) -> None:
    sign = tokens[at]
    sign.marks = marks.TIMES | (marks.IGNORED if sign.kind == SYMBOL else 0)
    if at + 1 == len(tokens):
        return
    multiplied = marks.MASS | marks.VOLUME | marks.STORAGE | marks.PIECES
    count = amount = -1
    if at > 0 and _is_count(tokens, at - 1) and tokens[at + 1].marks & multiplied:
        count, amount = at - 1, at + 1
    elif at > 0 and _is_count(tokens, at + 1) and tokens[at - 1].marks & multiplied:
        count, amount = at + 1, at - 1
    elif at == 1 and _is_count(tokens, at - 1) and tokens[2].kind != DIGIT and tokens[2].gap >= SPACED:
        count = 0  # "3x toner"
    elif at > 1 and at + 2 == len(tokens) and sign.gap >= SPACED and _is_count(tokens, at + 1):
        is_dimension = tokens[at - 1].marks & marks.LENGTH or (
            tokens[at - 1].number > 0 and tokens[at + 1].gap != GLUED
        )
        # "toner x3", but not "PCIe 3.0 x4"
        count = -1 if is_dimension or stated & marks.TECHNICAL or tokens[at + 1].number > 48 else at + 1
    if count < 0 or tokens[count].number > _MAX_MULTIPACK:
        return
    if amount >= 0 and tokens[amount].marks & marks.STORAGE and stated & marks.MEMORY:
        _read_kit(tokens[count], sign, tokens[amount])
    else:
        _make_quantity(tokens[count], marks.PACK, tokens[count].number)
        sign.marks = marks.IGNORED


@compiled
def _read_kit(count: Record, sign: Record, module: Record) -> None:
    """Read "2 x 16 GB" as 32 GB in a certain arrangement, which is neither 16 GB nor a pack of two."""
    _make_quantity(sign, marks.STORAGE, count.number * module.value)
    sign.kind, count.marks = DIGIT, marks.IGNORED
    if count.number > 1:
        module.hash, module.value = mix(module.hash, int64(count.number)), np.nan
