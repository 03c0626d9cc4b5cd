"""Turns the fields of listings and products into documents."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from matching.compiled import Array, Record, Records, compiled, int64, kernel
from matching.keys import first_place, notebook
from matching.records import Listing, Product
from matching.text import marks
from matching.text.characters import DIGIT, MAX_FOLD, Characters, characters_of
from matching.text.documents import DOCUMENT, Documents, brand_token, find_word_stop, link_tokens
from matching.text.mentions import note_mentions
from matching.text.offers import read_offer
from matching.text.tagging import tag
from matching.text.tokens import BRAND_FIELD, DESCRIPTION, MPN_FIELD, TITLE, TOKEN, extend_hash, split

TITLE_CHARACTERS, NAME_CHARACTERS, DESCRIPTION_CHARACTERS = 2000, 100, 400
"""How much of each field is read."""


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
    notes = notebook(
        MAX_FOLD
        * int(np.diff(text.bounds).reshape(DESCRIPTION + 2, -1)[:DESCRIPTION].sum(axis=0).max(initial=1))
    )
    tokens, letters, mentions = _parse_all(text, lexicon, dialects, notes, spacious)
    return Documents(
        records, spacious.tokens[:tokens], spacious.letters[:letters], spacious.mentions[:mentions]
    )


@lru_cache(1000)
def _currency_number(code: str) -> int:
    return int.from_bytes(code.upper().encode(errors="replace")[:3])


@kernel
def _parse_all(
    text: Characters, lexicon: Records, dialects: Array, notes: Records, into: Documents
) -> tuple[int, int, int]:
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
                note_mentions(record, tokens, letters, into.mentions[mentions_used:])
                record.described |= field == DESCRIPTION
            else:
                _keep_field(record, field, tokens, letters, end)
        tokens = into.tokens[tokens_used : tokens_used + record.tokens]
        read_offer(record, tokens)
        link_tokens(record, tokens)
        leader = brand_token(tokens)
        if leader >= 0:
            tokens[leader].marks |= marks.LEADER
        for at in range(len(tokens)):
            tokens[at].marks |= marks.REPEATED * (
                first_place(notes, index + 1, int64(tokens[at].hash), at) != at
            )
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
        stop = find_word_stop(tokens, start)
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
def _holds_bare_number(tokens: Records) -> bool:
    for token in tokens:
        if token.kind == DIGIT and not token.marks & (marks.COMPARED | marks.IGNORED | marks.PLAIN):
            return True
    return False
