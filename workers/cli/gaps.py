"""`shelfmatch gaps`: what competitors sell and the catalog lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import (
    ColumnOption,
    EncodingOption,
    ModelOption,
    RulesOption,
    TableOption,
    is_catalog_named,
)
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching import Listing, Matcher
    from matching.files.writing import Cell
    from matching.gaps import Gap
    from matching.messages import Event

_COLUMNS = ("sellers", "listings", "lowest", "median", "highest", "currency", "key_words", "title")
_FILE_COLUMNS = (*_COLUMNS, "seller_names", "url")
_ON_SCREEN = 30
_BATCH = 2000


@with_settings
def gaps(
    settings: Settings,
    listings: Annotated[
        Path | None,
        typer.Argument(metavar="[LISTINGS]", help="A file of listings, to match with --catalog first."),
    ] = None,
    catalog: Annotated[
        Path | None, typer.Option(envvar="SHELFMATCH_CATALOG", metavar="FILE", help="Your products.")
    ] = None,
    events: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Events from `shelfmatch match`, instead of listings.")
    ] = None,
    min_sellers: Annotated[int, typer.Option(min=1, metavar="N", help="Leave out products with fewer.")] = 1,
    count: Annotated[
        int | None,
        typer.Option(
            "--count", "-n", min=1, metavar="N", help=f"How many: {_ON_SCREEN} on screen, all in a file."
        ),
    ] = None,
    output: TableOption = None,
    model: ModelOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Cluster unmatched listings into the products that you lack, those with the most sellers first.

    With no file, it reads the current answers from the matches topic.
    """
    from matching import InputError, Matcher
    from matching.files import ReadOptions, check_not_an_input, read_catalog, read_events, read_listings
    from matching.gaps import find_gaps
    from workers.cli.loading import load_model, load_rules
    from workers.cli.tables import show_table

    if listings and (events or not catalog):
        raise InputError("give either a file of listings with --catalog, or --events and a file of events")
    if is_catalog_named(catalog) and not listings:
        raise InputError("--catalog needs a file of listings to match; name one, or leave it out")
    check_not_an_input(output, [listings, catalog, events, model, rules])
    loaded = load_model(model), load_rules(rules)
    if listings and catalog:
        options = ReadOptions.parse(column, encoding)
        matcher = Matcher(read_catalog(catalog, options), *loaded)
        rows = read_listings(listings, options, on_bad_row=lambda error: say(f"skipped {error}"))
        unmatched = _match(matcher, rows)
        options.check_columns_found()
    else:
        unmatched = _still_unmatched(read_events(events) if events else _published(settings))

    with progress_bar("Clustering", len(unmatched)) as advance:
        found = [gap for gap in find_gaps(unmatched, *loaded, advance) if len(gap.sellers) >= min_sellers]
    shown, header = found[: count or (None if output else _ON_SCREEN)], _FILE_COLUMNS if output else _COLUMNS
    show_table(output, header, [_row(gap)[: len(header)] for gap in shown], empty="no gaps were found")
    say(f"unmatched listings: {len(unmatched):,}; products: {len(found):,}; shown: {len(shown):,}")


def _match(matcher: "Matcher", listings: "Iterator[Listing]") -> "list[Listing]":
    unmatched = []
    while batch := list(islice(listings, _BATCH)):
        answers = zip(batch, matcher.match(batch), strict=True)
        unmatched += [listing for listing, match in answers if match.status == "unmatched"]
    return unmatched


def _still_unmatched(events: "Iterable[Event]") -> "list[Listing]":
    """The listings whose last event is `unmatched`."""
    from msgspec.structs import replace

    from matching.messages import decode_listing

    payloads: dict[tuple[str, str], bytes] = {}
    for event in events:
        if event.status == "unmatched" and event.reason != "withdrawn":
            payloads[event.seller, event.listing_id] = bytes(event.listing)
        else:
            payloads.pop((event.seller, event.listing_id), None)
    return [replace(decode_listing(payload, key[1]), seller=key[0]) for key, payload in payloads.items()]


def _published(settings: Settings) -> "Iterator[Event]":
    from matching.messages import decode_event
    from workers.kafka.cluster import Cluster
    from workers.kafka.reader import SETTLE_SECONDS, read_partition, settled_ends

    cluster, topic = Cluster(settings), settings.topics.matches
    for partition, end in settled_ends(cluster, topic, SETTLE_SECONDS).items():
        for message in read_partition(cluster, topic, partition, end):
            if value := message.value():
                yield decode_event(value)


def _row(gap: "Gap") -> "list[Cell]":
    url = next((listing.url for listing in gap.listings if listing.url), None)
    return [
        *(len(gap.sellers), len(gap.listings), *(gap.prices or [None] * 3), gap.currency),
        *(" ".join(gap.key_words), gap.title, ", ".join(gap.sellers), url),
    ]
