"""`shelfmatch catalog load` and `shelfmatch catalog status`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption
from workers.cli.streaming.rematch import request_rematch
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar, say

app = typer.Typer(no_args_is_help=True, help="Load the catalog that the workers use, or look at it.")


@app.command()
@with_settings
def load(
    settings: Settings,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="All your products, or - for standard input.")],
    force: Annotated[
        bool, typer.Option("--force", help="Load it even if that delists over a fifth of the catalog.")
    ] = False,
    rematch: Annotated[
        bool, typer.Option("--rematch", help="Then have the current listings answered again.")
    ] = False,
    if_empty: Annotated[
        bool, typer.Option("--if-empty", help="Do nothing if there is a catalog already.")
    ] = False,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Make a file the catalog.

    Products that the file lacks are delisted. Running workers get the whole change at once.
    """
    from matching.files import ReadOptions, read_catalog
    from workers.catalog.loading import holds_products, load_catalog
    from workers.cli.batches import name_unused_catalog_columns
    from workers.kafka.cluster import Cluster
    from workers.kafka.topics import check_topics
    from workers.requests.rematch import has_answers

    options = ReadOptions.parse(column, encoding)
    with progress_bar("Reading"):
        catalog = read_catalog(file, options)
    options.check_columns_found()
    name_unused_catalog_columns(catalog)
    cluster = Cluster(settings)
    check_topics(cluster, [cluster.topics.catalog, cluster.topics.matches])
    if if_empty and holds_products(cluster):
        say(f"{cluster.topics.catalog} holds products already, so nothing was loaded")
        return

    with progress_bar("Loading", len(catalog)) as advance:
        loaded = load_catalog(cluster, catalog, force=force, advance=advance)
    say(
        f"catalog version {loaded.version} has {len(catalog):,} products: {loaded.added:,} added, "
        f"{loaded.changed:,} changed, {loaded.delisted:,} delisted, {loaded.unchanged:,} unchanged"
    )
    if rematch:
        request_rematch(cluster)
    elif loaded.changed_anything and has_answers(cluster):
        say("earlier answers came from the old catalog; `shelfmatch rematch` brings them up to date")


@app.command()
@with_settings
def status(settings: Settings) -> None:
    """Show the catalog's version and sizes, on its topic and in Redis."""
    from redis import RedisError

    from matching import ShelfmatchError
    from workers.cache.connection import describe, open_redis
    from workers.cache.copier import current_edition
    from workers.cache.store import Store
    from workers.catalog.census import take_census
    from workers.catalog.table import CATALOG
    from workers.kafka.cluster import Cluster

    store = Store(open_redis(settings.redis_url), settings.namespace, CATALOG.name)
    cluster = Cluster(settings)
    trouble = None
    try:
        cached, (blocks, size) = store.head(), store.size()
    except RedisError as error:
        cached, trouble = None, describe(error)  # The topic's figures matter most just then.
    edition = current_edition(cluster, cluster.topics.catalog)
    is_current = cached is not None and cached.edition == edition
    head = cached if cached and is_current else take_census(cluster, edition)
    changed = datetime.fromtimestamp(head.changed_at, UTC)

    if cached is None:
        cache = "unknown" if trouble else "empty; a running worker fills it"
    else:
        state = "current" if is_current else "behind; a running worker brings it up to date"
        cache = f"version {cached.edition.version}, {blocks:,} blocks, {size / 1e6:,.2f} MB, {state}"
    lines = {
        "topic": cluster.topics.catalog,
        "version": edition.version,
        "products": f"{head.records:,}",
        "categories": f"{head.categories:,}",
        "unreadable": f"{head.unreadable:,}",
        "last change": f"{changed:%F %T} UTC" if head.changed_at else "never",
        "in Redis": cache,
    }
    for name, value in lines.items():
        print(f"{name:<12} {value}")
    if trouble:
        raise ShelfmatchError(trouble)
