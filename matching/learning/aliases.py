"""Finds the other names that sellers give to the catalog's brands, without labels."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from matching.catalog import Catalog
from matching.records import Listing, Product
from matching.retrieval.vectors import TermTable, parse_texts
from matching.rules import Rules
from matching.text import marks
from matching.text.spelling import spell_tokens, spell_words, tokens_of
from matching.text.vocabulary import Spellings

_GRAM = 3
_NAME_SHARE = 0.6
"""How much of the shorter name the other must have. "Fujitsu" has half of "Fujifilm"."""
_CODE_SHARE = 0.85
"""How much of a model code a title must have."""
_CODE_SURPRISE = 10.0
"""The least sum of -log(probability) over the shared shingles, which a model called "Zoom" does not reach."""
_FEWEST_PRODUCTS = 3
_JOINED_SHARE = 0.15
_AGREEMENT = 0.8
_FEWEST_TITLES = 10
"""For an alias that rests on initials, with no model code to join on."""


@dataclass(frozen=True, slots=True)
class Alias:
    name: str
    brand: str
    listings: int
    """How many distinct titles are sold under `name`."""
    joined: int
    """How many of them name one of the brand's products or, if `products` is 0, start with the brand."""
    products: int
    example: tuple[str, ...]
    """The titles of one such listing and of its product."""


def as_synonyms(aliases: Iterable[Alias]) -> Spellings:
    synonyms: Spellings = {}
    for alias in aliases:
        synonyms.setdefault(alias.brand, []).append(alias.name)
    return synonyms


def find_aliases(catalog: Catalog, listings: Sequence[Listing], rules: Rules | None = None) -> list[Alias]:
    """The aliases in the listings' `brand` fields, by brand, the best attested first."""
    rules = rules or Rules.default()
    by_brand: dict[str, list[Product]] = defaultdict(list)
    for product in catalog:
        if product.brand:
            by_brand[product.brand.casefold()].append(product)
    by_name: dict[str, list[str]] = defaultdict(list)
    for name, title in sorted(
        {(item.brand, f"{item.title} {item.mpn or ''}") for item in listings if item.brand}
    ):
        by_name[name].append(title)

    joiner = _Joiner(sorted({title for titles in by_name.values() for title in titles}), rules)
    aliases = []
    for name, brands in _similar_names(list(by_name), list(by_brand), rules):
        titles, ranges = by_name[name], [by_brand[brand] for brand in brands]
        if len(titles) < _FEWEST_PRODUCTS:
            continue
        alias = _by_codes(name, titles, ranges, joiner) or _by_initials(name, titles, ranges, rules)
        if alias and not _is_product_line(alias, by_brand[alias.brand.casefold()]):
            aliases.append(alias)
    return sorted(aliases, key=lambda alias: (alias.brand, -alias.joined, alias.name))


def _by_codes(name: str, titles: list[str], ranges: list[list[Product]], joiner: "_Joiner") -> Alias | None:
    """`ranges` are the products of each brand that looks like `name`."""
    joins = [alias for products in ranges if (alias := joiner.join(name, titles, products))]
    if not joins:
        return None
    best = max(joins, key=lambda alias: alias.joined)
    enough = best.products >= _FEWEST_PRODUCTS and best.joined >= _JOINED_SHARE * best.listings
    return best if enough and best.joined >= _AGREEMENT * sum(alias.joined for alias in joins) else None


def _by_initials(name: str, titles: list[str], ranges: list[list[Product]], rules: Rules) -> Alias | None:
    """Titles sold as "Hewlett Packard" start with "HP", whether or not the catalog has those models."""
    if len(titles) < _FEWEST_TITLES:
        return None
    for brand in (products[0].brand or "" for products in ranges):
        ours, theirs = _words(brand), _words(name)
        if ours == [_initials(theirs)] or theirs == [_initials(ours)]:
            # "LG G6 case" from "Lite Gear" is not by LG.
            for_others = _having(marks.FOR | marks.ACCESSORY, titles, rules)
            own = [t for at, t in enumerate(titles) if _words(t)[: len(ours)] == ours and not for_others[at]]
            if len(own) >= _AGREEMENT * len(titles):
                return Alias(name, brand, len(titles), len(own), 0, (min(own, key=len).strip(),))
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _initials(words: list[str]) -> str:
    return "".join(word[:1] for word in words)


def _is_product_line(alias: Alias, products: list[Product]) -> bool:
    """As a synonym of "Sony", "Sony Alpha" would take a telling word out of the catalog's titles."""
    rest = set(alias.name.casefold().split()) - set(alias.brand.casefold().split())
    extends = alias.brand.casefold() in alias.name.casefold() and bool(rest)
    return extends and any(all(word in product.title.casefold() for word in rest) for product in products)


def _similar_names(names: list[str], brands: list[str], rules: Rules) -> Iterator[tuple[str, list[str]]]:
    """Each name that is not already a brand, with the brands that share its rarer n-grams or its initials."""
    parsed = parse_texts(names + brands, rules)
    words = [spell_tokens(parsed, at) for at in range(len(parsed.records))]
    grams = [{f"^{word}"[at : at + _GRAM] for word in name for at in range(len(word) - 1)} for name in words]
    uses = Counter(gram for name in grams for gram in name)
    surprise = {gram: math.log(1 + len(grams) / count) for gram, count in uses.items()}
    totals = [math.fsum(map(surprise.__getitem__, name)) for name in grams]
    spelled, initials = list(map("".join, words)), list(map(_initials, words))

    holders: dict[str, list[int]] = defaultdict(list)
    for other in range(len(names), len(words)):
        for key in (*grams[other], f"is {spelled[other]}", f"stands for {initials[other]}"):
            holders[key].append(other)
    for at, name in enumerate(names):
        if f"is {spelled[at]}" not in holders:
            shared: dict[int, float] = defaultdict(float)
            for gram in sorted(grams[at]):
                for other in holders[gram]:
                    shared[other] += surprise[gram] / min(totals[at], totals[other])
            alike = {other for other, share in shared.items() if share >= _NAME_SHARE}
            if min(len(spelled[at]), len(initials[at]) + (len(spelled[at]) <= _GRAM)) > 1:
                alike.update(
                    holders.get(f"is {initials[at]}", ()), holders.get(f"stands for {spelled[at]}", ())
                )
            yield name, [brands[other - len(names)] for other in sorted(alike)]


class _Joiner:
    """Joins titles to products on the shingles of their model codes."""

    def __init__(self, all_titles: list[str], rules: Rules) -> None:
        self._rules, self._everything = rules, TermTable(all_titles, rules)
        self._known: dict[str | None, tuple[TermTable, np.ndarray]] = {}

    def join(self, name: str, titles: list[str], products: list[Product]) -> Alias | None:
        codes, surprise = self._shingles(products)
        found = codes.overlap(TermTable(titles, self._rules), surprise).tocoo()
        needed = np.maximum(_CODE_SHARE * (codes.holders.T @ surprise), _CODE_SURPRISE)
        # A battery "for DSC-W310" has the code, and says nothing about who makes that camera.
        kept = (found.data >= needed[found.row]) & ~_having(marks.FOR, titles, self._rules)[found.col]
        # In rising order, so that each title ends up with its strongest join.
        order = np.flatnonzero(kept)[found.data[kept].argsort(kind="stable")]
        joins = dict(zip(found.col[order].tolist(), found.row[order].tolist(), strict=True))
        if not joins:
            return None
        shown = min(joins, key=lambda title: len(titles[title]))
        example = titles[shown].strip(), products[joins[shown]].title
        return Alias(
            name, products[0].brand or "", len(titles), len(joins), len(set(joins.values())), example
        )

    def _shingles(self, products: list[Product]) -> tuple[TermTable, np.ndarray]:
        """One brand's, and how surprising each is. They are kept, since many names may look like a brand."""
        if (brand := products[0].brand) not in self._known:
            codes = TermTable(self._codes(products), self._rules)
            uses = np.ones(len(codes.keys))
            ours, theirs = codes.shared_with(self._everything)
            starts = self._everything.holders.indptr
            uses[ours] += starts[theirs + 1] - starts[theirs]
            self._known[brand] = codes, np.log((self._everything.holders.shape[1] + 300) / uses)
        return self._known[brand]

    def _codes(self, products: list[Product]) -> list[str]:
        """The part number, or else the words of the title that hold a digit."""
        parsed = parse_texts([product.title for product in products], self._rules)
        return [
            product.mpn or " ".join(word for word in spell_words(parsed, at) if not word.isalpha())
            for at, product in enumerate(products)
        ]


def _having(wanted: int, titles: list[str], rules: Rules) -> np.ndarray:
    """For each title, whether a word of it has one of these marks."""
    parsed = parse_texts(titles, rules)
    return np.array([(tokens_of(parsed, at)["marks"] & wanted).any() for at in range(len(titles))])
