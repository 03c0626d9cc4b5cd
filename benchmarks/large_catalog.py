"""A catalog of any size, generated from real titles, with listings whose answers are known.

Each real product is the pattern for many invented families. A family has its own model number, and half of
them an invented brand. Its one to five siblings differ in the number's last digit, a colour or a capacity.
A listing is a real shop's title for the pattern, from the training split, with the same words replaced.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

from benchmarks.sets import read_split
from matching import Catalog, Label, LabelledSet, Listing, Product

SOURCES = ("pricerunner", "walmart-amazon")
COLOURS = ("black", "white", "silver", "grey", "red", "blue", "green", "pink", "gold", "cream")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
INVENTED_BRANDS = 5000
NOT_SOLD_SHARE = 0.25
SLOTS = {
    "brand": re.compile(r"\A[a-z]{2,}\b", re.IGNORECASE),
    "capacity": re.compile(r"(?<![\w.])[1-9]\d*(?= ?(?:gb|tb|kg)\b)", re.IGNORECASE),
    "number": re.compile(r"(?<![\d.])\d{3,}(?![\d.]| ?(?:gb|tb|kg)\b)", re.IGNORECASE),
    "colour": re.compile(rf"\b(?:{'|'.join(COLOURS)})\b", re.IGNORECASE),
}
Words = dict[str, str]
"""What stands in each slot."""


class Pattern(NamedTuple):
    """A real product. Its titles have a {slot} for each of its `words`, and always one for a number."""

    product: Product
    words: Words
    title: str
    mpn: str
    shop_titles: list[str]


def large_catalog(products: int, listings: int = 10_000, *, categories: bool = True) -> LabelledSet:
    """The same for the same arguments. A quarter of the listings are for a sibling that the catalog lacks."""
    chance = random.Random(0)
    made = _variants(_patterns(), chance)
    catalog: list[Product] = []
    sold: list[tuple[Pattern, Words, str]] = []
    not_sold: list[tuple[Pattern, Words, str]] = []
    while len(catalog) < products:
        pattern, words, title = next(made)
        if pattern.shop_titles and len(not_sold) < listings and chance.random() < 0.1:
            not_sold.append((pattern, words, ""))
            continue
        real = pattern.product
        product = Product(
            id=f"G{len(catalog):07}",
            title=title,
            brand=real.brand and words.get("brand", real.brand),
            category=real.category if categories else None,
            mpn=pattern.mpn.format_map(words) or None,
            price=real.price and round(real.price * chance.uniform(0.8, 1.25), 2),
        )
        catalog.append(product)
        if pattern.shop_titles:
            sold.append((pattern, words, product.id))

    labels = []
    for number in range(listings):
        pattern, words, answer = chance.choice(not_sold if chance.random() < NOT_SOLD_SHARE else sold)
        title = chance.choice(pattern.shop_titles).format_map(words)
        listing = Listing(title, str(number), category=pattern.product.category if categories else None)
        labels.append(Label(listing, frozenset([answer] if answer else [])))
    return LabelledSet("generated", Catalog(catalog), labels)


def _variants(patterns: list[Pattern], chance: random.Random) -> Iterator[tuple[Pattern, Words, str]]:
    """Family after family, with no title twice."""
    chance.shuffle(patterns)
    brands = ["".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(INVENTED_BRANDS)]
    seen: set[str] = set()
    for pattern in cycle(patterns):
        for words in islice(_siblings(pattern.words, brands, chance), chance.randint(1, 5)):
            title = pattern.title.format_map(words)
            if (folded := title.casefold()) not in seen:
                seen.add(folded)
                yield pattern, words, title


def _siblings(real: Words, brands: list[str], chance: random.Random) -> Iterator[Words]:
    digits = len(real.get("number", "000"))
    letters = "" if "number" in real else "".join(chance.choices("BCDFGHKNPRSTXZ", k=2))
    words = {**real, "number": f"{letters}{chance.randrange(10 ** (digits - 1), 10**digits)}"}
    if "brand" in real and chance.random() < 0.5:
        words["brand"] = chance.choice(brands)
    differences = [slot for slot in words if slot != "brand"]
    while True:
        yield words
        match chance.choice(differences):
            case "number":
                words = {**words, "number": f"{words['number'][:-1]}{chance.randrange(10)}"}
            case "colour":
                words = {**words, "colour": chance.choice(COLOURS)}
            case "capacity":
                words = {**words, "capacity": str(2 * int(words["capacity"]))}


def _patterns() -> list[Pattern]:
    patterns = []
    for source in SOURCES:
        training = read_split(source, "train")
        shop_titles = defaultdict(list)
        for label in training.labels:
            for product_id in label.right:
                shop_titles[product_id].append(label.listing.title)
        patterns += [_pattern(product, shop_titles[product.id]) for product in training.catalog]
    return patterns


def _pattern(product: Product, shop_titles: list[str]) -> Pattern:
    words = {slot: found[0] for slot, form in SLOTS.items() if (found := form.search(product.title))}
    ending = "" if "number" in words else " {number}"
    mpn = _with_slots(product.mpn or "", words)
    offers = [_with_slots(title, words) + ending for title in shop_titles]
    return Pattern(
        product,
        words,
        _with_slots(product.title, words) + ending,
        mpn if "{number}" in mpn else "",
        # A title that lacks one of these would fit several siblings.
        [title for title in offers if all(f"{{{slot}}}" in title for slot in words.keys() - {"brand"})],
    )


def _with_slots(text: str, words: Words) -> str:
    slots = {word.casefold(): f"{{{slot}}}" for slot, word in words.items()}
    return re.sub(r"\d+|[^\W\d_]+|[{}]", lambda run: slots.get(run[0].casefold(), run[0].strip("{}")), text)
