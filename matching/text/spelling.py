"""Tokens as text again, for showing people what was learned."""

import string
from collections.abc import Iterator

import numpy as np

from matching.text import marks
from matching.text.documents import Documents
from matching.text.tokens import JOINED


def spell_tokens(documents: Documents, number: int) -> list[str]:
    """The folded letters of each token of one document."""
    text = letters_of(documents, number).astype("<i4").tobytes().decode("utf-32-le", "replace")
    tokens = tokens_of(documents, number)[["start", "length", "number"]].tolist()
    return [_with_point(text[start : start + length], number) for start, length, number in tokens]


def _with_point(letters: str, number: float) -> str:
    return f"{number:g}{letters.lstrip(string.digits)}" if number % 1 else letters


def tokens_of(documents: Documents, number: int) -> np.ndarray:
    record = documents.records[number]
    tokens: np.ndarray = documents.tokens[record["first_token"] :][: record["tokens"]]
    return tokens


def letters_of(documents: Documents, number: int) -> np.ndarray:
    record = documents.records[number]
    return documents.letters[record["first_letter"] :][: record["letters"]]


def spell_words(documents: Documents, number: int) -> Iterator[str]:
    """Whole words, so that "KT-W32" is "ktw32". Sales talk, "with" and "for" are left out."""
    word, tokens = "", tokens_of(documents, number)[["gap", "marks"]].tolist()
    for text, (gap, marked) in zip(spell_tokens(documents, number), tokens, strict=True):
        if word and gap > JOINED:
            yield word
            word = ""
        word += "" if marked & (marks.IGNORED | marks.WITH | marks.FOR) else text
    if word:
        yield word
