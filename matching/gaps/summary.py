"""What a buyer wants to know about each cluster."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matching.gaps.clusters import cluster
from matching.model.model import Model
from matching.records import Listing
from matching.retrieval.vectors import parse_texts
from matching.rules import Rules
from matching.text.spelling import spell_words

_KEY_WORDS = 5
_PARSED_AT_ONCE = 20_000


@dataclass(frozen=True, slots=True)
class Gap:
    """One product that the catalog lacks."""

    title: str
    """The most typical of its listings' titles."""
    key_words: list[str]
    sellers: list[str]
    listings: list[Listing]
    prices: tuple[float, float, float] | None
    """Lowest, median and highest, of the listings in `currency`."""
    currency: str | None
    """The one that most of its prices are in."""


def find_gaps(
    unmatched: Sequence[Listing],
    model: Model | None = None,
    rules: Rules | None = None,
    advance: Callable[[int], None] = lambda steps: None,
) -> list[Gap]:
    """The products that these listings offer, those with the most sellers first."""
    words = _words([listing.title for listing in unmatched], rules or Rules.default())
    uses = Counter(word for title in words for word in title)
    rarity = {word: math.log(1 + len(words) / count) for word, count in uses.items()}
    gaps = [
        _summarise([unmatched[at] for at in members], [words[at] for at in members], rarity)
        for members in cluster(unmatched, model, rules, advance)
    ]
    return sorted(gaps, key=lambda gap: (-len(gap.sellers), -len(gap.listings), gap.title))


def _words(titles: list[str], rules: Rules) -> list[list[str]]:
    words = []
    for start in range(0, len(titles), _PARSED_AT_ONCE):
        parsed = parse_texts(titles[start : start + _PARSED_AT_ONCE], rules)
        words += [list(dict.fromkeys(spell_words(parsed, at))) for at in range(len(parsed.records))]
    return words


def _summarise(listings: list[Listing], words: list[list[str]], rarity: dict[str, float]) -> Gap:
    uses = Counter(word for title in words for word in title)
    # Each word that most of the titles have counts for a title, and each that few have counts against it.
    typical = max(
        range(len(listings)),
        key=lambda at: (sum(2 * uses[word] - len(words) for word in words[at]), listings[at].title),
    )
    telling = sorted(words[typical], key=lambda word: -(uses[word] ** 2) * rarity[word])[:_KEY_WORDS]

    currencies = Counter(listing.currency for listing in listings if listing.price)
    currency = max(currencies, key=lambda code: (currencies[code], code or ""), default=None)
    prices = [listing.price for listing in listings if listing.price and listing.currency == currency]
    return Gap(
        listings[typical].title,
        [word for word in words[typical] if word in telling],
        sorted({listing.seller for listing in listings}),
        listings,
        (min(prices), round(statistics.median(prices), 4), max(prices)) if prices else None,
        currency,
    )
