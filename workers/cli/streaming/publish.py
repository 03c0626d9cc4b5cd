"""`shelfmatch publish`."""

from pathlib import Path
from typing import Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption, StrictOption
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar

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
    from matching.files import ReadOptions
    from matching.messages import event_key
    from workers.cli.batches import Batches
    from workers.kafka.cluster import Cluster
    from workers.kafka.writer import Writer

    batches = Batches(file, ReadOptions.parse(column, encoding), _BATCH, row_ids=False, strict=strict)
    writer, sent = Writer(Cluster(settings), settings.topics.listings), 0
    with progress_bar("Publishing") as advance:
        try:
            for batch in batches:
                for listing in batch:
                    writer.send(event_key(listing.seller, listing.id), bytes(listing.received))
                sent += len(batch)
                advance(len(batch))
        except InputError as error:
            writer.flush()
            raise InputError(f"{error} (the first {sent:,} listings were sent)") from None
        writer.flush()
    batches.summarise(f"listings sent to {writer.topic}: {sent:,}")
