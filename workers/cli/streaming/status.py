"""`shelfmatch status`."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import printable

if TYPE_CHECKING:
    from workers.kafka.cluster import Cluster


@with_settings
def status(
    settings: Settings,
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long to measure the rates for.")] = 2,
) -> None:
    """Show the workers, the catalog, the throughput and the lag.

    The figures come from Kafka and Redis, so they are right even when no worker answers.
    """
    from workers.kafka.cluster import Cluster
    from workers.watching.progress import describe_group, measure_progress

    cluster = Cluster(settings)
    catalog = _describe_catalog(cluster)
    partitions = measure_progress(cluster, seconds)
    group = describe_group(cluster)
    waiting = sum(each.waiting for each in partitions)
    arriving = sum(each.arriving for each in partitions)
    answering = sum(each.answering for each in partitions)

    outlook = ""
    if waiting and not answering:
        outlook = ", and none is being answered"
    elif waiting > 10 * answering:
        gain = answering - arriving
        outlook = (
            f", cleared in about {timedelta(seconds=round(waiting / gain))}" if gain > 0 else ", growing"
        )
    print(f"workers     {group.workers or 'none; a worker joins once it has a catalog'}")
    print(f"catalog     {printable(catalog)}")
    print(f"throughput  {answering:,.0f} answered and {arriving:,.0f} arriving a second")
    print(f"lag         {waiting:,} waiting{outlook}")
    print(f"\n{'partition':>9}  {'lag':>13}  {'answered/s':>10}  worker")
    for each in partitions:
        owner = printable(group.owners.get(each.partition, "none"))
        print(f"{each.partition:>9}  {each.waiting:>13,}  {each.answering:>10,.0f}  {owner}")


def _describe_catalog(cluster: "Cluster") -> str:
    from redis import RedisError

    from workers.cache.connection import describe, open_redis
    from workers.cache.copier import current_edition
    from workers.cache.store import Store
    from workers.catalog.table import CATALOG

    settings = cluster.settings
    edition = current_edition(cluster, cluster.topics.catalog)
    if not edition.version:
        return "none; load one with `shelfmatch catalog load FILE`"
    try:
        head = Store(open_redis(settings.redis_url), settings.namespace, CATALOG.name).head()
    except RedisError as error:  # The rest of the status matters most when something is down.
        return f"version {edition.version}; {describe(error)}"
    if head is None:
        return f"version {edition.version}, not in Redis yet; a running worker copies it there"
    described = f"version {head.edition.version}, {head.records:,} products in {head.categories:,} categories"
    if head.unreadable:
        described += f", {head.unreadable:,} more unreadable"
    return described if head.edition.includes(edition) else f"{described}; version {edition.version} is due"
