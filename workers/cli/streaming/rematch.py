"""`shelfmatch rematch`."""

from typing import TYPE_CHECKING

from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from workers.kafka.cluster import Cluster


@with_settings
def rematch(settings: Settings) -> None:
    """Have the current listings answered again, after a change of catalog, model or rules.

    The workers do the matching. A listing that is scraped again meanwhile keeps its newer answer.
    """
    from workers.kafka.cluster import Cluster

    request_rematch(Cluster(settings))


def request_rematch(cluster: "Cluster") -> None:
    from workers.requests.rematch import rematch_all

    with progress_bar("Sending listings to be matched again") as advance:
        sent = rematch_all(cluster, advance)
    say(f"listings sent to the workers to be answered again: {sent:,}")
