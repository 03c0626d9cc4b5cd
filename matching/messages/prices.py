"""Prices as scraped, in any locale. A price that could be read in two ways is not read at all."""

import html
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from matching.messages import price_words
from matching.messages.currencies import (
    COMMA_GROUPS,
    ISO_CODES,
    NO_DECIMALS,
    POINT_GROUPS,
    SIGNS,
    THREE_DECIMALS,
    currencies_of,
)

MAX_PRICE = 1e12
_LONGEST_TEXT = 200
_LETTER = r"[^\W\d_]"

_PLAIN = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,2})?|[0-9](?:\.[0-9]+)?[eE][-+]?[0-9]{1,2}")
_NUMBER = re.compile(r"(?:(?<![\w.,])[.,](?=\d\d(?!\d)))?\d+(?:[.,'’]\d+| \d{3}(?!\d))*")
_DECIMAL = re.compile(r"(.*)([.,])(\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'’ ])(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3}")
_SIGN = "|".join(
    map(re.escape, sorted((sign for sign in SIGNS if not sign.isalpha()), key=len, reverse=True))
)
_TOKEN = re.compile(rf"{_SIGN}|{_LETTER}+|[^\s.,:;*!()|]", re.IGNORECASE)
_FORMER = "|".join(price_words.listed(price_words.FORMER_PRICE))
_FORMER_PRICE = re.compile(
    rf"(?<!{_LETTER})(?:{_FORMER})(?!{_LETTER})\W{{0,3}}(?:{_LETTER}{{1,3}}\W{{0,2}})?({_NUMBER.pattern})",
    re.IGNORECASE,
)
_PERCENTAGE = re.compile(r"[-−]?\d\d?(?:[.,]\d)? ?%(?: off)?", re.IGNORECASE)
_UNIT_PRICE = re.compile(r"\([^()]*(?:/|\bper\b|\bpro\b|\bje\b)[^()]*\)", re.IGNORECASE)
_NO_CENTS = re.compile(r"(?<=\d)(?:[.,:] ?[-–—]{1,2}|/-)(?!\s*\d)")
_SIGN_AS_POINT = re.compile(r"(?<=\d)€(\d\d)(?![\d.,]| ?€)")
_HARMLESS = frozenset(price_words.listed(price_words.HARMLESS))
_ALSO_WORDS = frozenset(["all", "bob", "cup", "gel", "mad", "mop", "pen", "top", "try"])


Price = tuple[float | None, str | None, tuple[str, ...]]
"""An amount, an ISO code, and which of `price` and `currency` were given and could not be read."""


def read_price(price: str | float | None, currency: str | None = None) -> Price:
    """What a record's `price` and `currency` state together."""
    possible, code, unreadable = _stated(currency)
    if isinstance(price, str):
        if not price:
            return None, code, unreadable
        price, code = (float(price), code) if _PLAIN.fullmatch(price) else _read_text(price, possible)
    elif price is None:
        return None, code, unreadable
    if price is None or not 0.0 < price < MAX_PRICE:
        return None, code, ("price", *unreadable)
    return float(price), code, unreadable


@lru_cache(maxsize=256)
def _stated(currency: str | None) -> tuple[frozenset[str], str | None, tuple[str, ...]]:
    possible = currencies_of(currency) if currency else frozenset()
    return possible, _only(possible), ("currency",) if currency and not possible else ()


def _only(currencies: frozenset[str]) -> str | None:
    return next(iter(currencies)) if len(currencies) == 1 else None


class _Setting(NamedTuple):
    """What the text around a number says of it."""

    currencies: frozenset[str]
    code: str | None
    printed: bool
    """A currency sign stood beside the number, so a shop wrote it and not a program."""
    sign_first: bool


def _read_text(text: str, stated: frozenset[str]) -> tuple[float | None, str | None]:
    """The one amount in the text, and its currency."""
    if len(text) > _LONGEST_TEXT:
        return None, _only(stated)
    former = []
    if (parts := _split(text, stated)) is None:
        text = _plain_characters(text)
        former = _FORMER_PRICE.findall(text)
        if (parts := _split(_without_asides(text), stated)) is None:
            return None, _only(stated)
    number, setting = parts
    amount = _read_number(number, setting)
    if amount is None or (setting.printed and not setting.currencies):
        return None, setting.code
    for old in former:
        # A "former" price that is not higher means that its word belonged to the other number.
        if (_read_number(old, setting) or 0) <= amount:
            return None, setting.code
    return amount, setting.code


def _split(text: str, stated: frozenset[str]) -> tuple[str, _Setting] | None:
    """A text's only number, and its setting. None if there is more in the text."""
    found = _NUMBER.search(text)
    if found and (setting := _setting(text[: found.start()], text[found.end() :], stated)):
        return found[0], setting
    return None


@lru_cache(maxsize=1024)
def _setting(before: str, after: str, stated: frozenset[str]) -> _Setting | None:
    first, last = _signs(before), _signs(after)
    if first is None or last is None:
        return None
    possible = (stated or ISO_CODES).intersection(*first, *last) if first or last else stated
    return _Setting(possible, _only(possible), printed=bool(first or last), sign_first=bool(first))


def _signs(text: str) -> list[frozenset[str]] | None:
    """What each currency sign in the text can mean. None if anything else there could change the price."""
    signs = []
    for token in _TOKEN.findall(text.replace("US $", "US$").replace("AU $", "AU$").replace("C $", "C$")):
        if token.lower() in _HARMLESS:
            continue
        meanings = currencies_of(token)
        if not meanings or (token.lower() in _ALSO_WORDS and not token.isupper()):
            return None
        signs.append(meanings)
    return signs


def _plain_characters(text: str) -> str:
    text = html.unescape(text)
    if any(character.isdigit() and not character.isdecimal() for character in text):
        return ""  # Raised cents, as in 19⁹⁹, would run into the whole amount.
    text = unicodedata.normalize("NFKC", text.replace("٫", ".").replace("٬", ","))
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def _without_asides(text: str) -> str:
    """The text less the former price, the unit price and percentages."""
    for aside in (_FORMER_PRICE, _UNIT_PRICE, _PERCENTAGE, _NO_CENTS):
        text = aside.sub(" ", text)
    return _SIGN_AS_POINT.sub(r",\1 €", text)


def _read_number(number: str, setting: _Setting) -> float | None:
    currencies = setting.currencies
    if setting.sign_first and " " in number and not currencies.isdisjoint(("GBP", "USD")):
        return None  # "$199 299" is two prices.
    found = _DECIMAL.fullmatch(number)
    if found is None:
        whole = _digits(number)
        return float(whole) if whole else None
    whole, mark, fraction = found.groups()
    if mark in whole:
        whole, fraction = number, ""
    elif len(fraction) == 3 and _GROUPED.fullmatch(number):  # 1,299 or 1.299
        if _groups_thousands(mark, setting):
            return float(whole + fraction)
        if not (currencies and currencies <= THREE_DECIMALS):
            return None
    whole = _digits(whole or "0")
    return float(f"{whole}.{fraction}") if whole else None


def _digits(whole: str) -> str:
    """A whole number without its group marks, or "" if they stand wrongly."""
    if whole.isdecimal():
        return whole
    return "".join(filter(str.isdecimal, whole)) if _GROUPED.fullmatch(whole) else ""


def _groups_thousands(mark: str, setting: _Setting) -> bool:
    """Whether the currency settles that the one mark before three digits is no decimal mark."""
    currencies, _, printed, sign_first = setting
    if not currencies:
        return False
    if currencies <= NO_DECIMALS:
        return True
    if mark == ".":
        return printed and currencies <= POINT_GROUPS | NO_DECIMALS
    # "$1,299" and "€1,299" are English, whereas "1,299 €" may be the price of a litre of fuel.
    return currencies <= COMMA_GROUPS | NO_DECIMALS or (sign_first and not currencies & THREE_DECIMALS)
