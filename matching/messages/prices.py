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


class Price(NamedTuple):
    amount: float | None
    currency: str | None
    unreadable: tuple[str, ...] = ()
    """Which of `price` and `currency` were given and could not be read."""


@lru_cache(maxsize=32_768)
def read_price(price: str | float | None, currency: str | None = None) -> Price:
    """The amount and ISO code that a record's `price` and `currency` state together."""
    possible = currencies_of(currency) if currency else frozenset()
    unreadable = ("currency",) if currency and not possible else ()
    if price is None or price == "":
        return Price(None, _only(possible), unreadable)

    amount: float | None
    if not isinstance(price, str):
        amount = price
    elif _PLAIN.fullmatch(price):
        amount = float(price)
    else:
        amount, possible = _read_text(price, possible)
    if amount is None or not 0 < amount < MAX_PRICE:
        return Price(None, _only(possible), ("price", *unreadable))
    return Price(float(amount), _only(possible), unreadable)


def _only(currencies: frozenset[str]) -> str | None:
    return next(iter(currencies)) if len(currencies) == 1 else None


def _read_text(text: str, stated: frozenset[str]) -> tuple[float | None, frozenset[str]]:
    """The one amount in the text, and the currencies that it can be in."""
    if len(text) > _LONGEST_TEXT:
        return None, stated
    former = []
    if (parts := _split(text)) is None:
        text = _plain_characters(text)
        former = _FORMER_PRICE.findall(text)
        if (parts := _split(_without_asides(text))) is None:
            return None, stated
    number, signs, sign_first = parts
    possible = (stated or ISO_CODES).intersection(*signs) if signs else stated
    if signs and not possible:
        return None, possible
    amount, *higher = (
        _read_number(each, possible, printed=bool(signs), sign_first=sign_first) for each in (number, *former)
    )
    # A "former" price that is not higher means that its word belonged to the other number.
    is_believable = amount is not None and all(old is not None and old > amount for old in higher)
    return (amount if is_believable else None), possible


def _split(text: str) -> tuple[str, list[frozenset[str]], bool] | None:
    """A text's only number, what its signs mean, and whether one stands first. None if there is more."""
    found = _NUMBER.search(text)
    if found is None:
        return None
    before, after = _signs(text[: found.start()]), _signs(text[found.end() :])
    if before is None or after is None:
        return None
    return found[0], before + after, bool(before)


@lru_cache(maxsize=1024)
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


def _read_number(number: str, currencies: frozenset[str], *, printed: bool, sign_first: bool) -> float | None:
    """`printed` says that a currency sign stood beside the number, so a shop wrote it and not a program."""
    if sign_first and " " in number and not currencies.isdisjoint(("GBP", "USD")):
        return None  # "$199 299" is two prices.
    mark_at = max(number.rfind("."), number.rfind(","))
    if mark_at < 0 or number.count(number[mark_at]) > 1:
        return _read_whole(number)
    whole, mark, fraction = number[:mark_at], number[mark_at], number[mark_at + 1 :]
    if not fraction.isdecimal():
        return None
    if _GROUPED.fullmatch(number):  # 1,299 or 1.299
        if _groups_thousands(mark, currencies, printed=printed, sign_first=sign_first):
            return float(whole + fraction)
        if not (currencies and currencies <= THREE_DECIMALS):
            return None
    units = _read_whole(whole or "0")
    return None if units is None else float(f"{units:.0f}.{fraction}")


def _read_whole(number: str) -> float | None:
    if number.isdecimal():
        return float(number)
    return float(re.sub(r"\D", "", number)) if _GROUPED.fullmatch(number) else None


def _groups_thousands(mark: str, currencies: frozenset[str], *, printed: bool, sign_first: bool) -> bool:
    """Whether the currency settles that the one mark before three digits is no decimal mark."""
    if not currencies:
        return False
    if currencies <= NO_DECIMALS:
        return True
    if mark == ".":
        return printed and currencies <= POINT_GROUPS | NO_DECIMALS
    # "$1,299" and "€1,299" are English, whereas "1,299 €" may be the price of a litre of fuel.
    return currencies <= COMMA_GROUPS | NO_DECIMALS or (sign_first and not currencies & THREE_DECIMALS)
