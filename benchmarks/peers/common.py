"""How the peers read a title, and how they answer."""

import re
from typing import NamedTuple

from matching import Candidate, Listing, Match, Product

WORD = re.compile(r"[^\W_]+")
NUMBER = re.compile(r"\d+")
# `DMC-TZ5` is one word, `Nikon-D90` two.
JOINED = re.compile(r"(?<![^\W\d_]{4})(?<=\w)[-/](?=\w)")


class Tokens(NamedTuple):
    words: set[str]
    numbers: set[str]
    codes: set[str]
    """Words of three characters or more that hold a digit."""


def clean(record: Listing | Product) -> str:
    """The title in lower case without punctuation, with the brand and part number where it lacks them."""
    title = record.title.lower()
    if record.brand and record.brand.lower() not in title:
        title = f"{record.brand.lower()} {title}"
    if record.mpn and record.mpn.lower() not in title:
        title = f"{title} {record.mpn.lower()}"
    return " ".join(WORD.findall(JOINED.sub("", title)))


def tokenise(cleaned: str) -> Tokens:
    words = set(cleaned.split())
    codes = {word for word in words if len(word) >= 3 and not word.isalpha()}
    return Tokens(words, set(NUMBER.findall(cleaned)), codes)


def answer(product_id: str | None, score: float) -> Match:
    """A peer names its best product and leaves the threshold to whoever measures it."""
    if product_id is None:
        return Match("unmatched", None, 0.0, "no_candidate", [])
    return Match("review", None, score, "model", [Candidate(product_id, score)])
