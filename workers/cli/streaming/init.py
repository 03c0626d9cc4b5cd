"""`shelfmatch init`."""

from typing import Annotated

import typer

from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import say


@with_settings
def init(
    settings: Settings,
    partitions: Annotated[
        int,
        typer.Option(
            envvar="SHELFMATCH_PARTITIONS",
            metavar="N",
            min=1,
            help="Partitions of listings and of matches: the most workers that can share the work.",
        ),
    ] = 12,
    replicas: Annotated[
        int | None,
        typer.Option(
            envvar="SHELFMATCH_REPLICAS",
            metavar="N",
            min=1,
            help="Copies of each partition. If not given: three, or one on each broker if there are fewer.",
        ),
    ] = None,
) -> None:
    """Create the Kafka topics.

    Topics that exist are checked and left as they are, so it is safe to run again.
    """
    from workers.kafka.cluster import Cluster
    from workers.kafka.topics import check_topics, create_topics

    cluster = Cluster(settings)
    created = create_topics(cluster, partitions, replicas)
    for name, is_new in created.items():
        say(f"{name}: {'created' if is_new else 'already there'}")
    check_topics(cluster, created)
