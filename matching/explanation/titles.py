"""A parsed title, put back into words."""

from itertools import groupby

import numpy as np

from matching.barcodes import gtin_keys
from matching.compiled import Array, Record
from matching.explanation.parts import Attributes, Span
from matching.features.alignment import FOUND
from matching.records import Listing, Product
from matching.text import marks
from matching.text.characters import letter_count, strip_markup
from matching.text.documents import Document
from matching.text.tokens import JOINED, TITLE

_BASE_UNITS = {
    "mass": "g",
    "volume": "ml",
    "storage": "GB",
    "length": "mm",
    "dose": "mg",
    "power": "W",
    "frequency": "Hz",
    "voltage": "V",
    "charge": "mAh",
    "resolution": "MP",
    "percent": "%",
    "duration": "months",
}


def attributes_of(source: Listing | Product, parsed: Document) -> Attributes:
    found: Attributes = {"brand": [source.brand]} if source.brand else {}
    for token in parsed.tokens[parsed.tokens["field"] == TITLE]:
        token_marks, text = int(token["marks"]), _text(parsed, token)
        if token_marks & marks.IN_BUNDLE:
            names = ["extras"] if token_marks & marks.ACCESSORY else []
        else:
            names = marks.attribute_names(token_marks)
        if token_marks & marks.IN_CODE and not token_marks & marks.IN_BUNDLE:
            codes = found.setdefault("model", [])
            codes.append((codes.pop() if codes and token["gap"] <= JOINED else "") + text.upper())
        for name in names + ["extras"] * bool(token_marks & marks.BUNDLE):
            if name not in marks.UNITS:
                found.setdefault(name, []).append(text or "+")
            elif not np.isnan(token["value"]):
                found.setdefault(name, []).append(
                    f"{token['value']:,.6g} {_BASE_UNITS.get(name, '')}".strip()
                )
    if isinstance(source, Listing) and source.condition:
        found.setdefault("condition", []).append(source.condition)
    if source.mpn:
        found["mpn"] = [source.mpn]
    if source.gtin:
        found["gtin"] = [source.gtin if gtin_keys(source.gtin) else f"{source.gtin} (not a usable barcode)"]
    return found


def spans_of(title: str, parsed: Document, strengths: Array) -> list[Span]:
    missing = np.zeros(len(parsed.letters) + 1, np.bool_)
    for token, strength in zip(parsed.tokens, strengths, strict=True):
        if 0 <= strength < FOUND and token["field"] == TITLE and not token["marks"] & marks.IGNORED:
            missing[token["start"] : token["start"] + token["length"]] = True
    marked, position = [], 0
    for character in strip_markup(title):
        letters, at = letter_count(character), min(position, len(missing) - 1)
        # Punctuation differs only between two letters that do.
        marked.append((character, bool(missing[at] and (letters or missing[at - 1]))))
        position += letters
    runs = groupby(marked, key=lambda pair: pair[1])
    return [Span("".join(character for character, _ in run), differs) for differs, run in runs]


def _text(parsed: Document, token: Record) -> str:
    return "".join(map(chr, parsed.letters[token["start"] : token["start"] + token["length"]]))
