"""`shelfmatch match`: the worker's matcher, on files."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.likeness import (
    DEFAULT_ENCODER,
    EncoderOption,
    MethodOption,
    SimilarOption,
    WeightOption,
    read_likeness,
)
from workers.cli.options import (
    DEFAULT_CANDIDATES,
    CandidatesOption,
    CatalogOption,
    ColumnOption,
    EncodingOption,
    ModelOption,
    RulesOption,
    StrictOption,
    VerdictsOption,
)
from workers.cli.stopping import unwind_on_sigterm
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching import Listing, Matcher
    from matching.messages import Event
    from matching.verdicts import Verdicts

_BATCH = 5000
_NAMED_COLUMNS = 20


def match(
    listings: Annotated[
        Path, typer.Argument(metavar="LISTINGS", help="A file of listings, or - for standard input.")
    ],
    catalog: CatalogOption,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here: .jsonl or .json, or .csv, .tsv or .xlsx for a table.",
        ),
    ] = None,
    model: ModelOption = None,
    rules: RulesOption = None,
    verdicts: VerdictsOption = None,
    candidates: CandidatesOption = DEFAULT_CANDIDATES,
    similar: SimilarOption = 0,
    similar_by: MethodOption = "tfidf",
    weight: WeightOption = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    strict: StrictOption = False,
) -> None:
    """Match a file of listings to a catalog.

    Prints one JSON event a line, in the order of the listings, and a summary on stderr.
    """
    from matching import InputError
    from matching.files import ReadOptions, check_not_an_input, read_catalog, read_listings, write_events
    from workers.cli.loading import load_matcher, load_verdicts

    if str(listings) == str(catalog) == "-":
        raise InputError("standard input can hold the catalog or the listings; name a file for the other")
    check_not_an_input(output, [listings, catalog, model, rules, verdicts])
    options = ReadOptions.parse(column, encoding)
    products = read_catalog(catalog, options)
    likeness = read_likeness(similar, similar_by, weight, encoder) if similar else None
    if likeness:
        likeness.check_columns(products)
    tally = _Tally()
    decided = load_verdicts(verdicts, products, options) if verdicts else {}
    # A row number would give a listing the verdict on whatever stood in that row of another file.
    on_bad_row = None if strict else tally.report_bad_row
    rows = read_listings(listings, options, row_ids=not verdicts, on_bad_row=on_bad_row)

    # The first batch shows most faults of the file, before the wait for the index.
    first = list(islice(rows, _BATCH))
    if tally.bad_rows and not first:
        raise InputError("no row is a usable listing; correct the rows named above")
    if first:
        options.check_columns_found()
    # A bar would be drawn over events that go to the same terminal.
    hidden = output is None and sys.stdout.isatty()
    with unwind_on_sigterm(), progress_bar("Matching", hidden=hidden) as advance:
        matcher = load_matcher(products, model, rules, candidates, likeness)
        write_events(output, _events(matcher, decided, first, rows, tally, advance), products)
    if first:
        _name_unused_columns(first[0], likeness.weights if likeness else ())
    tally.summarise()


def _name_unused_columns(listing: "Listing", weighed: Iterable[str]) -> None:
    """A price or a condition under an unknown name would otherwise be lost without a word."""
    from matching.files.columns import unused_columns

    unused = [f"{name!r:.40}" for name in unused_columns(json.loads(bytes(listing.received)), weighed)]
    if unused:
        names = ", ".join(unused[:_NAMED_COLUMNS]) + ", ..." * (len(unused) > _NAMED_COLUMNS)
        say(f"not used for matching: {names}; if one holds a field, map it, as in --column price=NAME")


@dataclass
class _Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[str] = field(default_factory=Counter)
    example: "dict[str, Listing]" = field(default_factory=dict)
    bad_rows: int = 0

    def report_bad_row(self, error: Exception) -> None:
        self.bad_rows += 1
        say(f"skipped {error}")

    def count_unreadable(self, listings: "list[Listing]") -> None:
        for listing in listings:
            for name in listing.unreadable:
                self.unreadable[name] += 1
                self.example.setdefault(name, listing)

    def summarise(self) -> None:
        for name, count in self.unreadable.items():
            listing = self.example[name]
            value = json.loads(bytes(listing.received)).get(name)
            say(
                f"`{name}` was ambiguous or unreadable in {count:,} of the listings and counts as absent, "
                f"such as {value!r:.60} in listing {listing.id:.60}"
            )
        counts = [
            f"{self.statuses[status]:,} {status}" for status in ("matched", "related", "review", "unmatched")
        ]
        skipped = f"; bad rows skipped: {self.bad_rows:,}" if self.bad_rows else ""
        total = self.statuses.total()
        say(f"{total:,} listing{'s' * (total != 1)}: {', '.join(counts)}{skipped}")


def _events(
    matcher: "Matcher",
    verdicts: "Verdicts",
    batch: "list[Listing]",
    rest: "Iterator[Listing]",
    tally: _Tally,
    advance: Callable[[int], None],
) -> "Iterator[Event]":
    from matching.messages import match_event

    version = matcher.version
    while batch:
        answers = matcher.match(batch, verdicts)
        tally.statuses.update([answer.status for answer in answers])
        tally.count_unreadable(batch)
        for listing, answer in zip(batch, answers, strict=True):
            yield match_event(listing, answer, version)
        advance(len(batch))
        batch = list(islice(rest, _BATCH))
