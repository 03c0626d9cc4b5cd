"""Folding of case, width and accents, as tables that compiled code can read. No script is transliterated."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, kernel

UNSEEN, LETTER, DIGIT, IDEOGRAPH, SYMBOL, SPACE, BREAK, JOINT, POINT = range(9)
MAX_FOLD = 3
"""The most characters that one folds to, as with the ligature "ffi"."""

_CODE_POINTS = 0x110000
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|\x1b\[[0-9;]*m")
_LETTERS_WITHOUT_DECOMPOSITION = dict(zip("ıłøđðħךםןףץ", "iloddhכמנפצ", strict=True)) | {"æ": "ae", "œ": "oe"}
_PUNCTUATION = dict.fromkeys("”“″״", '"') | {"×": "*", "✕": "*", "‐": "-", "‑": "-", "–": "-"}
_APOSTROPHES = "'’‘`´ʼ׳′"
_ACCENTS = (range(0x300, 0x370), range(0x483, 0x48A), range(0x591, 0x5C8), range(0x64B, 0x660))
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "COMBINING KATAKANA")


class Characters(NamedTuple):
    """Texts as one run of code points, with the tables to fold them."""

    points: Array
    bounds: Array
    folds: Array
    kinds: Array


# Filled as characters turn up. Threads may race, since they write the same values.
_folds = np.zeros((_CODE_POINTS, MAX_FOLD), np.int32)
_kinds = np.zeros(_CODE_POINTS, np.uint8)
_learned = np.zeros(_CODE_POINTS, np.bool_)


def characters_of(texts: Sequence[str]) -> Characters:
    joined = "".join(texts)
    if "&" in joined or "<" in joined or "\x1b" in joined:
        texts = [
            strip_markup(text) if "&" in text or "<" in text or "\x1b" in text else text for text in texts
        ]
        joined = "".join(texts)
    points = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.int32)
    if _any_new(points, _learned):
        for point in set(points[~_learned[points]].tolist()):
            _learn(point)
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=bounds[1:])
    return Characters(points, bounds, _folds, _kinds)


def strip_markup(text: str) -> str:
    # Twice, because feeds often escape text that was already escaped.
    return _MARKUP.sub(" ", html.unescape(html.unescape(text)))


def letter_count(character: str) -> int:
    """How many letters and digits the tokeniser makes of this character."""
    return sum(_kind(part) < SYMBOL for part in _fold(character)[:MAX_FOLD])


@kernel
def _any_new(points: Array, learned: Array) -> bool:
    known = True
    for point in points:
        known &= learned[point]
    return not known


def _learn(point: int) -> None:
    folded = _fold(chr(point))[:MAX_FOLD]
    for position, character in enumerate(folded):
        _kinds[ord(character)] = _kind(character)
        _folds[point, position] = ord(character)
    _learned[point] = True


def _fold(character: str) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if character in _APOSTROPHES or category == "Cf" or 0xFE00 <= ord(character) <= 0xFE0F:
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category in ("Cc", "Cs") or character in "™℠":
        return " "
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    kept = (part for part in plain if not any(ord(part) in accents for accents in _ACCENTS))
    return "".join(_LETTERS_WITHOUT_DECOMPOSITION.get(part, part) for part in kept)


def _kind(character: str) -> int:
    if "0" <= character <= "9":
        return DIGIT
    if unicodedata.category(character)[0] in "LMN":
        return IDEOGRAPH if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS) else LETTER
    if character in '"%+*':
        return SYMBOL
    if character in "-/_⁄":
        return JOINT
    if character in ".,":
        return POINT
    return BREAK if character in "()[]|;【】" else SPACE
