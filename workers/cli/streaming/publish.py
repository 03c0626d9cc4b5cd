"""`shelfmatch publish`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption, StrictOption
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar, say

_BATCH = 2000


@with_settings
def publish(
    settings: Settings,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Listings with an id or a url, or - for standard input.")
    ],
    column: ColumnOption = None,
    encoding: EncodingOption = None,
    strict: StrictOption = False,
) -> None:
    """Send a file of listings to the workers, as a scraper would.

    A bad row is reported with its number, and the others are sent.
    """
    from matching import InputError
    from matching.files import ReadOptions, read_listings
    from matching.messages import event_key
    from workers.kafka.cluster import Cluster
    from workers.kafka.writer import Writer

    sent = skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        say(f"skipped {error}")

    options = ReadOptions.parse(column, encoding)
    listings = read_listings(file, options, row_ids=False, on_bad_row=None if strict else skip)
    # The first batch shows most faults of the file, before anything is sent.
    batch = list(islice(listings, _BATCH))
    if batch:
        options.check_columns_found()
    elif skipped:
        raise InputError("no row is a usable listing; correct the rows named above")

    writer = Writer(Cluster(settings), settings.topics.listings)
    with progress_bar("Publishing") as advance:
        while batch:
            for listing in batch:
                writer.send(event_key(listing.seller, listing.id), bytes(listing.received))
            sent += len(batch)
            advance(len(batch))
            try:
                batch = list(islice(listings, _BATCH))
            except InputError as error:
                writer.flush()
                raise InputError(f"{error} (the first {sent:,} listings were sent)") from None
        writer.flush()
    say(
        f"listings sent to {writer.topic}: {sent:,}" + (f"; bad rows skipped: {skipped:,}" if skipped else "")
    )
