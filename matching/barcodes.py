"""Barcodes as scrapers and spreadsheets deliver them, reduced to numbers that can be compared."""

import re

_LABEL = re.compile(r"\A(?:gtin|ean|upc|isbn|jan)(?:-?(?:8|1[0234]|[ae])(?=[:\s]))?:?", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s\-‐‑–'"=\u200b-\u200f\ufeff]""")
_ZERO_DECIMALS = re.compile(r"[.,]0{1,2}\Z")
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]+)[eE]\+?([0-9]{1,2})")
_ISBN_10 = re.compile(r"[0-9]{9}[0-9Xx]")
_UPC_E = re.compile(r"[01]?[0-9]{7}")
_LONGEST_TEXT = 64
_COUNTING = "01234567890123"


def gtin_keys(text: str) -> tuple[int, ...]:
    """The GTINs that a barcode may stand for, as numbers, so that leading zeros make no difference.

    There are two where the digits are valid in two ways (GTIN-8 and UPC-E, or a short UPC and an
    ISBN-10), and none for a wrong check digit, a placeholder, or digits that a spreadsheet rounded away.
    """
    if len(text) > _LONGEST_TEXT:
        return ()
    if not (text.isdigit() and text.isascii()):
        text = _repaired(text)
    if len(text) > 10:
        return (int(text),) if text.isdigit() and _is_gtin(text) else ()

    readings = [text] if text.isdigit() else []
    if _ISBN_10.fullmatch(text):
        readings += _from_isbn_10(text)
    elif _UPC_E.fullmatch(text) and not _is_placeholder(text):
        readings.append(_from_upc_e(text.zfill(8)))
    return tuple(dict.fromkeys(int(digits) for digits in readings if _is_gtin(digits)))


def _repaired(text: str) -> str:
    """The digits without their label and spacing, or "" if they are not all there."""
    text = _SEPARATORS.sub("", _LABEL.sub("", text.strip()))
    if scientific := _SCIENTIFIC.fullmatch(text):
        first, rest, exponent = scientific.groups()
        return first + rest if len(rest) == int(exponent) else ""
    text = _ZERO_DECIMALS.sub("", text)
    if text.isdecimal():
        return "".join(str(int(digit)) for digit in text)  # Any script's digits.
    return text if _ISBN_10.fullmatch(text) else ""


def _is_gtin(digits: str) -> bool:
    significant = digits.lstrip("0")
    return 6 <= len(significant) <= 14 and _remainder(significant) == 0 and not _is_placeholder(significant)


def _remainder(digits: str) -> int:
    """Zero for a right check digit. Digits weigh 1 and 3 in turn from the right."""
    codes = digits.encode()
    ones, threes = codes[::-2], codes[-2::-2]
    return (sum(ones) + 3 * sum(threes) - ord("0") * (len(ones) + 3 * len(threes))) % 10


def _is_placeholder(significant: str) -> bool:
    """Whether someone filled a required field with 999999999999, 123456789012 or the like.

    A long run of zeros at the end is what a spreadsheet leaves of a code that it rounded.
    """
    body = significant[:-1]
    return (
        not body.strip(body[0])
        or (len(body) > 6 and _COUNTING.startswith(body, 1))
        or significant.endswith("0000000")
    )


def _from_upc_e(code: str) -> str:
    """The UPC-A that an eight-digit UPC-E abbreviates. Its seventh digit says where zeros were left out."""
    match code[6]:
        case "0" | "1" | "2":
            return code[:3] + code[6] + "0000" + code[3:6] + code[7]
        case "3":
            return code[:4] + "00000" + code[4:6] + code[7]
        case "4":
            return code[:5] + "00000" + code[5] + code[7]
        case _:
            return code[:6] + "0000" + code[6:]


def _from_isbn_10(code: str) -> list[str]:
    values = [10 if digit in "Xx" else int(digit) for digit in code]
    if len(set(code)) == 1 or sum(place * value for place, value in enumerate(values, 1)) % 11:
        return []
    body = "978" + code[:9]
    return [body + str(-_remainder(body + "0") % 10)]
