"""Listings and products as arrays: each record is parsed once, and compared many times."""

from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Record, Records, compiled, inlined
from matching.text import marks
from matching.text.characters import DIGIT, IDEOGRAPH, LETTER
from matching.text.tokens import BRAND_FIELD, JOINED

DOCUMENT = np.dtype(
    [
        ("marks", np.int64),  # of all its tokens together
        ("mention_bits", np.int64),  # one for each mention, so that most words need no search
        ("price", np.float64),  # NaN when unknown
        ("first_token", np.int32),
        ("first_letter", np.int32),
        ("first_mention", np.int32),
        ("mpn", np.uint32),  # hash, or 0
        ("currency", np.int32),  # 0 when unknown
        ("block", np.int32),  # -1 when unknown
        ("mass", np.float32),  # these four are 0 when not stated
        ("volume", np.float32),
        ("pieces", np.float32),
        ("pack", np.float32),
        ("tokens", np.int16),
        ("letters", np.int16),
        ("mentions", np.int16),
        ("title_letters", np.int16),  # then come the brand's, then the part number's
        ("brand_letters", np.int16),
        ("first_number", np.int16),  # these two start the tokens' links
        ("first_code", np.int16),
        ("described", np.bool_),
    ],
    align=True,
)


class Documents(NamedTuple):
    records: Records
    tokens: Records
    """Of the title, the brand and the part number."""
    letters: Array
    mentions: Array
    """Hashes of the words and codes in the description and the category."""


class Document(NamedTuple):
    record: Record
    tokens: Records
    letters: Array
    mentions: Array


@inlined
def document(documents: Documents, index: int) -> Document:
    record = documents.records[index]
    return Document(
        record,
        documents.tokens[record.first_token : record.first_token + record.tokens],
        documents.letters[record.first_letter : record.first_letter + record.letters],
        documents.mentions[record.first_mention : record.first_mention + record.mentions],
    )


@compiled
def link_tokens(record: Record, tokens: Records) -> None:
    """Let each token lead to the end of its word, the next number and the next code."""
    number = code = stop = len(tokens)
    end = 0
    for at in range(len(tokens) - 1, -1, -1):
        token = tokens[at]
        end = token.start + token.length if at + 1 == stop else end
        token.word_stop, token.word_end, token.next_number, token.next_code = stop, end, number, code
        number = at if token.kind == DIGIT else number
        stop = stop if continues_word(tokens, at) else at
        code = at if (stop == at) & (token.marks & marks.IN_CODE != 0) else code
    record.first_number, record.first_code = number, code


@compiled
def continues_word(tokens: Records, at: int) -> bool:
    """Whether the token is of one word with the token before it. "KT-W32/B" is one word."""
    spaced_script = (tokens[at].kind != IDEOGRAPH) & (tokens[at - 1].kind != IDEOGRAPH)
    return bool((at > 0) & (tokens[at].gap <= JOINED) & spaced_script)


@compiled
def find_word_stop(tokens: Records, start: int) -> int:
    """The token after the word that starts at `start`, for tokens that are not linked yet."""
    stop = start + 1
    while stop < len(tokens) and continues_word(tokens, stop):
        stop += 1
    return stop


@compiled
def brand_token(tokens: Records) -> int:
    """The first word of the brand field, else of the title, or -1."""
    leader = -1
    for at in range(len(tokens)):
        token = tokens[at]
        if token.marks & marks.IGNORED:
            continue
        if token.field == BRAND_FIELD:
            return at
        if at == 0 and token.kind == LETTER:
            leader = at
    return leader
