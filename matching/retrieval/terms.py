"""The terms under which a product is indexed and a listing is searched."""

import numpy as np

from matching.compiled import Array, Records, compiled, int64
from matching.text import marks
from matching.text.characters import DIGIT, LETTER
from matching.text.documents import Document
from matching.text.tokens import APART, extend_hash, mix

WORD, PAIR, STEM, GRAM = range(4)
KIND_BITS = 3
"""The low bits of a term, which hold its kind."""

_HEBREW_AND_ARABIC = (0x590, 0x6FF)


def most_terms(records: Records) -> Array:
    """A bound for each document, for sizing buffers: four terms a token, and a gram at each letter."""
    bounds: Array = 4 * records["tokens"].astype(np.int32) + records["letters"]
    return bounds


@compiled
def term(value: int, kind: int) -> int:
    return (mix(value, kind) & ~KIND_BITS) | kind


@compiled
def write_terms(source: Document, terms: Array) -> int:
    """Write the document's terms, with repeats, and return their number."""
    count, tokens, letters = 0, source.tokens, source.letters
    gram_start = 0
    for at in range(len(tokens)):
        token = tokens[at]
        if token.marks & marks.IGNORED:
            continue
        start, stop = int64(token.start), int64(token.start + token.length)
        terms[count] = term(token.hash, WORD)
        count += 1
        if at > 0 and token.gap != APART:
            # Hashed as if run together, so that "story teller" finds "storyteller".
            both = extend_hash(int64(0), letters, int64(tokens[at - 1].start), stop)
            terms[count] = term(both, PAIR)
            count += 1
        if token.kind == LETTER and token.length > 2:
            # Scripts that leave out their vowels have shorter words.
            stem = 3 if _HEBREW_AND_ARABIC[0] <= letters[start] <= _HEBREW_AND_ARABIC[1] else 4
            if token.length >= stem:
                terms[count] = term(extend_hash(int64(0), letters, start, start + stem), STEM)
                count += 1
            if token.length >= 6:
                terms[count] = term(token.hash, PAIR)
                count += 1
        elif token.kind == DIGIT and token.marks & marks.QUANTITY:
            if token.number == int(token.number):
                terms[count] = term(_digits_hash(letters, start, stop), WORD)
                count += 1
        elif token.kind == DIGIT:
            for first in range(max(gram_start, start - 2), min(stop, len(letters) - 2)):
                terms[count] = term(extend_hash(int64(0), letters, first, first + 3), GRAM)
                count += 1
            gram_start = stop
    return count


@compiled
def _digits_hash(letters: Array, start: int, stop: int) -> int:
    """The hash that a quantity's number has where it is written without its unit."""
    end = start
    while end < stop and 48 <= letters[end] <= 57:
        end += 1
    return extend_hash(int64(0), letters, start, end)
