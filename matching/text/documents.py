"""Listings and products as arrays: each record is parsed once, and compared many times."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from matching.compiled import (
    Array,
    Record,
    Records,
    compiled,
    inlined,
    int64,
    kernel,
)
from matching.records import Listing, Product
from matching.text import marks
from matching.text.characters import DIGIT, IDEOGRAPH, MAX_FOLD, Characters, characters_of
from matching.text.offers import read_offer
from matching.text.tagging import tag
from matching.text.tokens import (
    BRAND_FIELD,
    DESCRIPTION,
    JOINED,
    MPN_FIELD,
    TITLE,
    TOKEN,
    extend_hash,
    split,
)

TITLE_CHARACTERS, NAME_CHARACTERS, DESCRIPTION_CHARACTERS = 2000, 100, 400
"""How much of each field is read."""
_PLURAL_ENDING = ord("s")

DOCUMENT = np.dtype(
    [
        ("first_token", np.int64),
        ("first_letter", np.int64),
        ("first_mention", np.int64),
        ("marks", np.int64),  # of all its tokens together
        ("tokens", np.int32),
        ("letters", np.int32),
        ("mentions", np.int32),
        ("title_letters", np.int32),  # then come the brand's, then the part number's
        ("brand_letters", np.int32),
        ("mpn", np.uint32),  # hash, or 0
        ("currency", np.int32),  # 0 when unknown
        ("block", np.int32),  # -1 when unknown
        ("price", np.float64),  # NaN when unknown
        ("mass", np.float32),  # these four are 0 when not stated
        ("volume", np.float32),
        ("pieces", np.float32),
        ("pack", np.float32),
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


def parse(items: Sequence[Listing] | Sequence[Product], lexicon: Records, dialects: Array) -> Documents:
    """Parse each item in its dialect of `lexicon`. Token weights and blocks are left for the index to set."""
    text = characters_of(
        [item.title[:TITLE_CHARACTERS] for item in items]
        + [item.brand[:NAME_CHARACTERS] if item.brand else "" for item in items]
        + [item.mpn[:NAME_CHARACTERS] if item.mpn else "" for item in items]
        + [item.description[:DESCRIPTION_CHARACTERS] if item.description else "" for item in items]
        + [item.category[:NAME_CHARACTERS] if item.category else "" for item in items]
    )
    room = MAX_FOLD * len(text.points) + 1
    records = np.zeros(len(items), DOCUMENT)
    records["price"] = [item.price or np.nan for item in items]
    records["currency"] = [_currency_number(item.currency) if item.currency else 0 for item in items]
    spacious = Documents(
        records, np.empty(room, TOKEN), np.empty(room, np.int32), np.empty(2 * room, np.uint32)
    )
    tokens, letters, mentions = _parse_all(text, lexicon, dialects, spacious)
    return Documents(
        records, spacious.tokens[:tokens], spacious.letters[:letters], spacious.mentions[:mentions]
    )


def concatenate(parts: Sequence[Documents]) -> Documents:
    whole = Documents(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))
    for first, count in (
        ("first_token", "tokens"),
        ("first_letter", "letters"),
        ("first_mention", "mentions"),
    ):
        whole.records[first] = np.cumsum(whole.records[count]) - whole.records[count]
    return whole


@lru_cache(1000)
def _currency_number(code: str) -> int:
    return int.from_bytes(code.upper().encode(errors="replace")[:3])


@kernel
def _parse_all(text: Characters, lexicon: Records, dialects: Array, into: Documents) -> tuple[int, int, int]:
    size = len(into.records)
    tokens_used = letters_used = mentions_used = 0
    for index in range(size):
        record = into.records[index]
        record.first_token, record.first_letter, record.first_mention = (
            tokens_used,
            letters_used,
            mentions_used,
        )
        letters = into.letters[letters_used:]
        for field in range(DESCRIPTION + 2):
            which = field * size + index
            if text.bounds[which] == text.bounds[which + 1]:
                continue
            tokens = into.tokens[tokens_used + record.tokens :]
            count, end = split(text, which, letters, int64(record.letters), tokens)
            tokens = tokens[: tag(tokens[:count], letters, lexicon, dialects[index])]
            if field >= DESCRIPTION:
                record.mentions += _note_mentions(
                    tokens, letters, into.mentions[mentions_used + record.mentions :]
                )
                record.described |= field == DESCRIPTION
            else:
                _keep_field(record, field, tokens, letters, end)
        read_offer(record, into.tokens[tokens_used : tokens_used + record.tokens])
        tokens_used += record.tokens
        letters_used += record.letters
        mentions_used += record.mentions
    return tokens_used, letters_used, mentions_used


@compiled
def _keep_field(record: Record, field: int, tokens: Records, letters: Array, end: int) -> None:
    has_digit = False
    for at in range(len(tokens)):
        token = tokens[at]
        token.field = field
        token.edges = _edges(token, letters)
        has_digit |= token.kind == DIGIT
        if field != TITLE:
            # A brand called "Orange" states no colour.
            is_legal_form = field == BRAND_FIELD and at > 0 and token.marks & marks.COMPANY
            token.marks = marks.IGNORED if is_legal_form else token.marks & marks.IGNORED
    start = 0
    while start < len(tokens):
        stop = word_end(tokens, start)
        if field != BRAND_FIELD and _holds_bare_number(tokens[start:stop]):
            for at in range(start, stop):
                tokens[at].marks |= marks.IN_CODE
        start = stop
    if field == TITLE:
        record.title_letters = end
    elif field == BRAND_FIELD:
        record.brand_letters = end - record.letters
    elif field == MPN_FIELD and has_digit and end - record.letters >= 4:
        record.mpn = extend_hash(int64(0), letters, int64(record.letters), end)
    record.tokens += len(tokens)
    record.letters = end


@compiled
def _edges(token: Record, letters: Array) -> int:
    if token.length == 0:
        return 0
    first, last = letters[token.start], letters[token.start + token.length - 1]
    edges = 1 << (first % 15) | (0 if token.kind == DIGIT else 1 << (15 + last % 15))
    # These can be alike in meaning, whatever their letters.
    return int(
        edges
        | (token.marks & marks.QUANTITY != 0) << 30
        | (token.marks & (marks.CHOICE | marks.NOT_NEW) != 0) << 31
    )


@compiled
def word_end(tokens: Records, start: int) -> int:
    """The end of the word that starts at token `start`. "KT-W32/B" is one word."""
    stop = start + 1
    while stop < len(tokens) and tokens[stop].gap <= JOINED:
        if tokens[stop].kind == IDEOGRAPH or tokens[stop - 1].kind == IDEOGRAPH:
            break
        stop += 1
    return stop


@compiled
def _holds_bare_number(tokens: Records) -> bool:
    for token in tokens:
        if token.kind == DIGIT and not token.marks & (marks.COMPARED | marks.IGNORED | marks.PLAIN):
            return True
    return False


@compiled
def word_hash(word: Records, letters: Array) -> int:
    end = word[len(word) - 1].start + word[len(word) - 1].length
    return extend_hash(int64(0), letters, int64(word[0].start), int64(end))


@compiled
def _note_mentions(tokens: Records, letters: Array, mentions: Array) -> int:
    count = start = int64(0)
    while start < len(tokens):
        stop = word_end(tokens, start)
        for at in range(start, stop):
            mentions[count] = tokens[at].hash
            count += 1
        first, end = int64(tokens[start].start), int64(tokens[stop - 1].start + tokens[stop - 1].length)
        if stop - start > 1:
            mentions[count] = extend_hash(int64(0), letters, first, end)
            count += 1
        elif end - first > 3 and letters[end - 1] == _PLURAL_ENDING:
            # Categories are named in the plural, and titles in the singular.
            mentions[count] = extend_hash(int64(0), letters, first, end - 1)
            count += 1
        start = stop
    return count
