"""`Matcher.match` beside the peers: best F1 on each test split, and speed on one thread."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.chart import Result, draw
from benchmarks.listings import distinct_listings
from benchmarks.peers import Splink, Textbook, TfIdf
from benchmarks.sets import SETS, read_split
from benchmarks.timing import matching_rate, print_table
from matching import Matcher
from matching.evaluation import Outcome, format_share, measure

CHART = Path(__file__).parents[1] / "docs/images/accuracy-speed.svg"


def run(sets: Sequence[str]) -> None:
    results: dict[str, dict[str, Result]] = {name: {} for name in sets}

    def rows() -> Iterator[list[str]]:
        for name, measured in results.items():
            for contender, result in _measure(name):
                measured[contender] = result
                lead = (
                    "" if contender == "shelfmatch" else f"{measured['shelfmatch'].rate / result.rate:.1f}×"
                )
                yield [name, contender, format_share(result.best_f1), f"{result.rate:,.0f}", lead]

    print_table(
        "Matching only, on one thread. shelfmatch has its bundled model; the peers train on each set.",
        ("Set", "Matcher", "Best F1", "Listings a CPU second", "shelfmatch is faster by"),
        rows(),
    )
    if set(sets) == set(SETS):  # The docs' chart must not lose a set to a partial run.
        CHART.write_text(draw(results))
        print(f"\nWrote {CHART}")


def _measure(name: str) -> Iterator[tuple[str, Result]]:
    training, test = read_split(name, "train"), read_split(name, "test")
    contenders = {
        "shelfmatch": Matcher(test.catalog).match,
        "TF-IDF": TfIdf(training).match,
        "Textbook": Textbook(training).match,
        "Splink": Splink(training).match,
    }
    for contender, match in contenders.items():
        matches = match([label.listing for label in test.labels])
        scores = measure([Outcome.of(*answer) for answer in zip(test.labels, matches, strict=True)])
        yield contender, Result(scores.best_f1 or 0.0, matching_rate(match, distinct_listings(test)))
