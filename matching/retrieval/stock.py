"""Keeps the catalog's documents: as they are, or for a large catalog in a tenth of the memory."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from matching.compiled import Array, Records, kernel
from matching.retrieval.fingerprints import take_fingerprints
from matching.retrieval.stretches import gather, positions_in, starts_of
from matching.retrieval.succession import GONE, Succession
from matching.text.documents import DOCUMENT, Documents, link_tokens
from matching.text.tokens import TOKEN

_PART = 20_000
"""Products handled at once, which bounds the memory that building takes."""


class Stock:
    def __init__(self, documents: Documents) -> None:
        self.records, self.tokens = documents.records, documents.tokens
        """Marks and weights that are set on these hold for all that is fetched later."""
        self._documents = documents

    @cached_property
    def numbers(self) -> Array:
        """Where each title's tokens are in `tokens`, from its record's `first_token` on."""
        return np.arange(len(self.tokens), dtype=np.int32)

    def fetch(self, rows: Array) -> tuple[Documents, Array]:
        """Documents that hold these rows, and where each row is in them."""
        return self._documents, rows

    def parts(self, rows: Array) -> Iterator[tuple[Array, Documents, Array]]:
        """Some of the rows at a time, each with what `fetch` gives for them."""
        return ((part, *self.fetch(part)) for part in in_parts(rows))


def in_parts(rows: Array) -> Iterator[Array]:
    return (rows[first : first + _PART] for first in range(0, len(rows), _PART))


class PackedStock(Stock):
    """Titles repeat each other's words, so each distinct token is kept once, and a title is their numbers."""

    def __init__(
        self, fresh: Iterable[Documents], changes: Succession, earlier: "PackedStock | None"
    ) -> None:
        """`fresh` are the documents of the fresh rows, `in_parts`. The other rows' come from `earlier`."""
        stays = np.flatnonzero(changes.moved != GONE)
        origins = np.zeros(len(stays) + len(changes.fresh), np.int64)
        origins[changes.moved[stays]] = stays
        records = earlier.records.take(origins) if earlier else np.empty(len(origins), DOCUMENT)
        known, pieces = dict[int, int](), []
        if earlier:
            known = {each: number for number, each in enumerate(earlier._fingerprints.tolist())}
            pieces.append((earlier.numbers, *earlier._documents[1:]))
        for rows, part in zip(in_parts(changes.fresh), fresh, strict=True):
            piece = (*_new_tokens(part, known), part.mentions.copy())
            part.records["first_token"] += sum(len(numbers) for numbers, *_ in pieces)
            part.records["first_mention"] += sum(len(mentions) for *_, mentions in pieces)
            records[rows] = part.records
            pieces.append(piece)
        numbers, tokens, letters, mentions = map(np.concatenate, zip(*pieces, strict=True))
        del pieces

        # Only what the rows still use is kept, or years of edits would pile up.
        self.numbers = gather(numbers, records["first_token"], records["tokens"])
        mentions = gather(mentions, records["first_mention"], records["mentions"])
        used = _renumber(self.numbers, len(tokens))
        letters = letters[positions_in(starts_of(tokens["length"])[used], tokens["length"][used])]
        tokens = tokens.astype(TOKEN, copy=False)[used]
        self._fingerprints: Array = np.fromiter(known, np.int64, len(known))[used]
        self._spellings = starts_of(tokens["length"])
        super().__init__(Documents(records, tokens, letters, mentions))

    def fetch(self, rows: Array) -> tuple[Documents, Array]:
        records = self.records.take(rows)
        tokens = self.tokens.take(
            numbers := self.numbers.take(positions_in(records["first_token"], records["tokens"]))
        )
        letters = np.empty(records["letters"].sum(), np.int32)
        fetched = Documents(records, tokens, letters, self._documents.mentions)
        _spell_out(fetched, self._spellings.take(numbers), self._documents.letters)
        return fetched, np.arange(len(rows))


def _renumber(numbers: Array, tokens: int) -> Array:
    """Number the tokens in use from 0 on. Returns their former numbers."""
    is_used = np.zeros(tokens, np.bool_)
    for part in in_parts(numbers):
        is_used[part] = True
    renumbered = is_used.cumsum(dtype=np.int32) - 1
    for part in in_parts(numbers):
        part[:] = renumbered[part]
    return is_used.nonzero()[0]


def _new_tokens(part: Documents, known: dict[int, int]) -> tuple[Array, Records, Array]:
    """Number the part's tokens, adding to `known` fingerprints. Also the new tokens, and their letters."""
    fingerprints, spellings = np.empty((2, len(part.tokens)), np.int64)
    take_fingerprints(part, fingerprints, spellings)
    distinct, places = np.unique(fingerprints, return_inverse=True)
    examples, before = np.empty(len(distinct), np.int64), len(known)
    examples[places] = np.arange(len(places))
    numbers = np.array([known.setdefault(each, len(known)) for each in distinct.tolist()], np.int32)
    new = examples[numbers >= before]
    return (
        numbers[places],
        part.tokens[new],
        part.letters[positions_in(spellings[new], part.tokens["length"][new])],
    )


@kernel
def _spell_out(into: Documents, spellings: Array, known_letters: Array) -> None:
    """Give the tokens their letters, and all else that depends on where they stand."""
    at = letters = 0
    for record in into.records:
        record.first_token, record.first_letter = at, letters
        for token in into.tokens[at : at + record.tokens]:
            token.start = letters - record.first_letter
            for letter in known_letters[spellings[at] : spellings[at] + token.length]:
                into.letters[letters] = letter
                letters += 1
            at += 1
        link_tokens(record, into.tokens[record.first_token : at])
