"""`shelfmatch match`: the worker's matcher, on files."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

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
from workers.terminal import progress_bar

if TYPE_CHECKING:
    from matching import Listing, Matcher
    from matching.messages import Event
    from matching.verdicts import Verdicts

_BATCH = 5000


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
    from matching.answers import Status
    from matching.files import ReadOptions, check_not_an_input, read_catalog, write_events
    from workers.cli.batches import Batches, name_unused_catalog_columns
    from workers.cli.loading import load_matcher, load_verdicts

    if str(listings) == str(catalog) == "-":
        raise InputError("standard input can hold the catalog or the listings; name a file for the other")
    check_not_an_input(output, [listings, catalog, model, rules, verdicts])
    options = ReadOptions.parse(column, encoding)
    products = read_catalog(catalog, options)
    likeness = read_likeness(similar, similar_by, weight, encoder) if similar else None
    if likeness:
        likeness.check_columns(products)
    decided = load_verdicts(verdicts, products, options) if verdicts else {}
    # A row number would give a listing the verdict on whatever stood in that row of another file.
    batches = Batches(listings, options, _BATCH, row_ids=not verdicts, strict=strict)

    statuses = Counter[str]()
    # A bar would be drawn over events that go to the same terminal.
    hidden = output is None and sys.stdout.isatty()
    with unwind_on_sigterm(), progress_bar("Matching", hidden=hidden) as advance:
        matcher = load_matcher(products, model, rules, candidates, likeness)
        write_events(output, _events(matcher, decided, batches, statuses, advance), products)
    weighed = likeness.weights if likeness else ()
    name_unused_catalog_columns(products, weighed)
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in get_args(Status))
    batches.summarise(f"{statuses.total():,} listing{'s' * (statuses.total() != 1)}: {counts}", weighed)


def _events(
    matcher: "Matcher",
    verdicts: "Verdicts",
    batches: "Iterable[list[Listing]]",
    statuses: Counter[str],
    advance: Callable[[int], None],
) -> "Iterator[Event]":
    from matching.messages import match_event

    version = matcher.version
    for batch in batches:
        answers = matcher.match(batch, verdicts)
        statuses.update([answer.status for answer in answers])
        for listing, answer in zip(batch, answers, strict=True):
            yield match_event(listing, answer, version)
        advance(len(batch))
