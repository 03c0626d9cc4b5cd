"""Titles as sets of words, which is all that the accessory classifier and the factorization machine see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Record, compiled, int64, kernel
from matching.text import marks
from matching.text.documents import Documents, document
from matching.text.spelling import spell_tokens
from matching.text.tokens import TITLE, extend_hash, mix

KINDS = ("other", "brand", "colour", "quantity", "code")
OTHER, BRAND, COLOUR, QUANTITY, CODE = range(len(KINDS))
WORD = np.dtype([("key", np.uint32), ("token", np.uint16), ("kind", np.uint8)], align=True)

_MOST_WORDS = 40
_LEADS_TITLES = 50


class TitleWords(NamedTuple):
    words: Array
    starts: Array

    @property
    def title_numbers(self) -> Array:
        """For each word, the number of its title."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


def title_words(documents: Documents, which: Array | None = None) -> TitleWords:
    """Each title's distinct words as they are spelled, less sales talk and the extras of a bundle."""
    which = np.arange(len(documents.records)) if which is None else which.astype(np.int64)
    room = np.minimum(documents.records["tokens"][which], _MOST_WORDS).sum()
    found = TitleWords(np.zeros(room, WORD), np.zeros(len(which) + 1, np.int64))
    _write_words(documents, which, found)
    return TitleWords(found.words[: found.starts[-1]], found.starts)


def join_titles(parts: Sequence[TitleWords]) -> TitleWords:
    sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
    return TitleWords(np.concatenate([part.words for part in parts]), sizes.cumsum())


def spellings(documents: Documents) -> dict[int, str]:
    """The text of each key, in the order that they first come."""
    titles = title_words(documents)
    keys, firsts = np.unique(titles.words["key"], return_index=True)
    numbers, places = titles.title_numbers, titles.words["token"]
    return {
        key: spell_tokens(documents, numbers[first])[places[first]]
        for first, key in sorted(zip(firsts.tolist(), keys.tolist(), strict=True))
    }


@kernel
def _write_words(documents: Documents, which: Array, out: TitleWords) -> None:
    for number in range(len(which)):
        title, words, count = document(documents, which[number]), out.words[out.starts[number] :], 0
        for at in range(min(len(title.tokens), _MOST_WORDS)):
            token = title.tokens[at]
            if token.field != TITLE or token.length == 0 or token.marks & (marks.IGNORED | marks.IN_BUNDLE):
                continue
            spelled = extend_hash(
                int64(0), title.letters, int64(token.start), int64(token.start + token.length)
            )
            key, is_new = mix(int64(token.hash) if token.number >= 0 else spelled, int64(0)), True
            for earlier in words[:count]:
                is_new &= earlier.key != key
            if is_new:
                words[count].key, words[count].token, words[count].kind = key, at, _kind(token)
                count += 1
        out.starts[number + 1] = out.starts[number] + count


@compiled
def _kind(token: Record) -> int:
    if token.marks & marks.QUANTITY:
        return QUANTITY
    if token.marks & marks.IN_CODE:
        return CODE
    if token.marks & marks.COLOUR:
        return COLOUR
    return BRAND if token.brandness > _LEADS_TITLES else OTHER
