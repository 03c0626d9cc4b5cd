"""Joins listings into products by average linkage, the likeliest two groups first."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matching.gaps.links import NEIGHBOURS, Links, link
from matching.model.model import Model
from matching.records import Listing
from matching.rules import Rules

_JOIN_FROM = 0.1
"""Low, because the trees were trained against tidy catalog titles, and doubt two untidy ones."""
_SAME_SELLERS = 0.3
"""The factor on the score of two groups with the same sellers, since a shop seldom lists a product twice."""


@dataclass(slots=True, eq=False)
class _Group:
    titles: list[list[int]]
    """The numbers of the listings with each distinct title."""
    sellers: set[str]
    links: dict[int, float] = field(default_factory=dict)
    """The sum of the links to each other group."""


def cluster(
    listings: Sequence[Listing],
    model: Model | None = None,
    rules: Rules | None = None,
    advance: Callable[[int], None] = lambda steps: None,
) -> list[list[int]]:
    """The listings' numbers, in one list for each product. Their order makes no difference to the groups."""
    copies: dict[tuple[str, ...], list[int]] = {}
    for number in sorted(range(len(listings)), key=lambda at: (listings[at].seller, listings[at].id)):
        listing = listings[number]
        said = (listing.title, listing.brand, listing.gtin, listing.mpn)
        copies.setdefault(tuple((text or "").casefold() for text in said), []).append(number)
    distinct = [copies[said] for said in sorted(copies)]
    advance(len(listings) - len(distinct))

    firsts = [listings[numbers[0]] for numbers in distinct]
    model = model or Model.bundled()
    links = link(firsts, model, (rules or Rules.default()).with_aliases(model.extras.aliases), advance)
    sellers = {listing.seller for listing in listings} - {"unknown"}
    telling = sellers if len(sellers) > 1 else set()
    groups = [_Group([same], {listings[at].seller for at in same} & telling) for same in distinct]
    return [sorted(at for same in group.titles for at in same) for group in _join(groups, links)]


def _join(singles: list[_Group], links: Links) -> list[_Group]:
    groups = dict(enumerate(singles))
    for (one, other), chance in links.items():
        groups[one].links[other] = groups[other].links[one] = chance

    def score(one: int, other: int) -> float:
        ours, theirs = groups[one], groups[other]
        small, large = sorted((len(ours.titles), len(theirs.titles)))
        possible = small * min(large, NEIGHBOURS)
        shared = len(ours.sellers & theirs.sellers) / max(min(len(ours.sellers), len(theirs.sellers)), 1)
        return float(ours.links[other] / possible * _SAME_SELLERS**shared)

    waiting = [(-score(*ends), *ends) for ends, chance in links.items() if chance >= _JOIN_FROM]
    heapq.heapify(waiting)
    while waiting and -waiting[0][0] >= _JOIN_FROM:
        queued, one, other = heapq.heappop(waiting)
        if one in groups and other in groups and score(one, other) == -queued:
            _absorb(groups, one, other)
            for neighbour in groups[one].links:
                heapq.heappush(waiting, (-score(one, neighbour), one, neighbour))
    return list(groups.values())


def _absorb(groups: dict[int, _Group], one: int, other: int) -> None:
    kept, gone = groups[one], groups.pop(other)
    kept.titles += gone.titles
    kept.sellers |= gone.sellers
    for neighbour, total in gone.links.items():
        del groups[neighbour].links[other]
        if neighbour != one:
            kept.links[neighbour] = groups[neighbour].links[one] = total + kept.links.get(neighbour, 0.0)
