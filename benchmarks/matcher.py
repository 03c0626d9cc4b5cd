"""`Matcher.match` beside the peers: best F1 on each test split, and speed on one thread."""

from collections.abc import Iterator, Sequence

from benchmarks.listings import distinct_listings, read_split
from benchmarks.peers import Splink, Textbook, TfIdf
from benchmarks.timing import matching_rate, print_table
from matching import Matcher
from matching.evaluation import Outcome, format_share, measure


def run(sets: Sequence[str]) -> None:
    print_table(
        "Matching only, on one thread. shelfmatch has its bundled model; the peers train on each set.",
        ("Set", "Matcher", "Best F1", "Listings a CPU second", "shelfmatch is faster by"),
        (row for name in sets for row in _measure(name)),
    )


def _measure(name: str) -> Iterator[list[str]]:
    training, test = read_split(name, "train"), read_split(name, "test")
    contenders = {
        "shelfmatch": Matcher(test.catalog).match,
        "TF-IDF": TfIdf(training).match,
        "Textbook": Textbook(training).match,
        "Splink": Splink(training).match,
    }
    rates: dict[str, float] = {}
    for contender, match in contenders.items():
        matches = match([label.listing for label in test.labels])
        scores = measure([Outcome.of(*answer) for answer in zip(test.labels, matches, strict=True)])
        rate = rates[contender] = matching_rate(match, distinct_listings(test))
        lead = "" if contender == "shelfmatch" else f"{rates['shelfmatch'] / rate:.1f}×"
        yield [name, contender, format_share(scores.best_f1), f"{rate:,.0f}", lead]
