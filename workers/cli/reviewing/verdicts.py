"""`shelfmatch verdicts import` and `shelfmatch verdicts export`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption
from workers.cli.reviewing.options import ReviewerOption, StoreOption, reviewer_name
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching.verdicts import Verdicts
    from workers.verdicts.store import Store

IN_ONE_TRANSACTION = 2000

app = typer.Typer(no_args_is_help=True, help="Import existing matches as verdicts, or export the verdicts.")


@app.command("import")
@with_settings
def import_(
    settings: Settings,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Rows of seller, listing_id and product_id, or an export.")
    ],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let the file overrule verdicts that say otherwise.")
    ] = False,
    by: ReviewerOption = None,
    verdicts: StoreOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Record each row of a file as a verdict. It is safe to run again."""
    from matching import InputError
    from matching.files import ReadOptions, read_verdicts
    from workers.catalog.following import CatalogFollower
    from workers.cli.loading import report_unknown_products
    from workers.kafka.cluster import Cluster
    from workers.verdicts.corrections import correct
    from workers.verdicts.events import current_listings
    from workers.verdicts.file import FileStore
    from workers.verdicts.importing import with_titles
    from workers.verdicts.topic import TopicStore

    options = ReadOptions.parse(column, encoding)
    incoming: Verdicts = read_verdicts(file, options, by=reviewer_name(by))
    if not incoming:
        raise InputError(f"{file} holds no verdicts; it needs a row with a product_id for each listing")
    options.check_columns_found()
    if verdicts:
        _import(FileStore(verdicts), incoming, overwrite, len(incoming))
        return

    cluster = Cluster(settings)
    with closing(TopicStore(cluster)) as store, closing(CatalogFollower(cluster)) as catalog:
        report_unknown_products(incoming, catalog.current())
        untitled = [key for key, verdict in incoming.items() if verdict.title is None]
        _import(
            store, with_titles(incoming, current_listings(cluster, untitled)), overwrite, IN_ONE_TRANSACTION
        )
    say(f"listings that have an event, and were sent to be answered again: {correct(cluster, incoming):,}")


def _import(store: "Store", incoming: "Verdicts", overwrite: bool, at_once: int) -> None:
    from workers.verdicts.importing import import_verdicts

    with progress_bar("Importing", len(incoming)) as advance:
        written, disputed = import_verdicts(
            store, incoming, overwrite=overwrite, at_once=at_once, advance=advance
        )
    known = len(incoming) - written - len(disputed)
    say(f"verdicts written to {store.name}: {written:,}" + (f"; there already: {known:,}" if known else ""))
    if disputed:
        say(
            f"left alone because their verdict says otherwise: {len(disputed):,}, such as "
            f"{'/'.join(disputed[0]):.100}; --overwrite lets the file overrule them"
        )
    if untitled := sum(store[key].title is None for key in incoming):
        say(f"with no title, so they cannot lapse when theirs changes: {untitled:,}; add a `title` column")


@app.command()
@with_settings
def export(
    settings: Settings,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Ends in .csv, .tsv, .xlsx, .jsonl or .json; - is stdout.")
    ] = Path("-"),
) -> None:
    """Write the topic's verdicts to a file that `match`, `train`, `evaluate` and `verdicts import` read."""
    from matching import InputError
    from matching.files import read_own_verdicts, write_verdicts
    from workers.kafka.cluster import Cluster
    from workers.verdicts.topic import TopicStore

    if file.is_file() and file.stat().st_size:
        try:  # `import` takes its file in the same place, so a slip must not cost one.
            read_own_verdicts(file)
        except InputError:
            raise InputError(f"{file} exists, and is not an earlier export; name another file") from None
    with closing(TopicStore(Cluster(settings))) as store:
        write_verdicts(file, store.verdicts.values())
        say(f"listings with a verdict: {len(store.verdicts):,}")
