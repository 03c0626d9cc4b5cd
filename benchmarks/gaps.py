"""How well the clusters of `gaps` agree with PriceRunner's."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from benchmarks.sets import read_split
from benchmarks.timing import print_table
from matching.evaluation import format_share
from matching.gaps import cluster


def run() -> None:
    print_table("Gaps on pricerunner, by pairs", ["Listings", "Precision", "Recall", "F1"], _measure())


def _measure() -> Iterator[list[str]]:
    def pairs(groups: Iterable[Hashable]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(groups).values())

    labels = [label for label in read_split("pricerunner", "test").labels if label.right]
    clusters = cluster([label.listing for label in labels])
    both = [(number, labels[at].right) for number, members in enumerate(clusters) for at in members]
    right, said, true = pairs(both), pairs(number for number, _ in both), pairs(truth for _, truth in both)
    yield [f"{len(labels):,}", *map(format_share, (right / said, right / true, 2 * right / (said + true)))]
