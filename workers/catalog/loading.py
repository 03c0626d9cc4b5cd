"""Making a file the catalog, all at once or not at all."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from confluent_kafka import KafkaException

from matching import Catalog, InputError
from matching.messages import encode_product
from workers.catalog.table import CATALOG
from workers.kafka.cluster import REQUEST_SECONDS, Cluster
from workers.kafka.reader import read_partition, settled_ends
from workers.kafka.tables import LAST, MORE_FOLLOWS, check_format, record_headers
from workers.kafka.writer import Writer, insist

MAX_DELISTED_SHARE = 0.2
# A load that is killed holds up the topic's readers for this long, unless another load ends it sooner.
BASE_TIMEOUT_SECONDS = 30
PRODUCTS_A_SECOND = 5_000
BROKER_MAX_TIMEOUT_SECONDS = 900
OTHER_WRITERS_SECONDS = 70


@dataclass(frozen=True, slots=True)
class Loaded:
    version: int
    added: int
    changed: int
    delisted: int
    unchanged: int

    @property
    def changed_anything(self) -> bool:
        return bool(self.added or self.changed or self.delisted)


class _Difference(NamedTuple):
    added: list[bytes]
    changed: list[bytes]
    delisted: list[bytes]


def load_catalog(
    cluster: Cluster,
    catalog: Catalog,
    *,
    force: bool = False,
    advance: Callable[[int], None] = lambda steps: None,
) -> Loaded:
    """Writes what differs from the topic, in one transaction. `advance` is told of each product done.

    Without `force`, raises InputError rather than delist more than a fifth of the products.
    """
    topic = cluster.topics.catalog
    wanted = {product.id.encode(): encode_product(product) for product in catalog}
    seconds = BASE_TIMEOUT_SECONDS + (len(wanted) + cluster.end(topic)) // PRODUCTS_A_SECOND
    # Every load has the same id, so starting one aborts whatever an earlier one left open.
    writer = Writer(
        cluster,
        topic,
        {
            "transactional.id": cluster.settings.named("catalog-load"),
            "transaction.timeout.ms": 1000 * min(seconds, BROKER_MAX_TIMEOUT_SECONDS),
        },
    )
    with cluster.trying_to("start the load"):
        insist(lambda: writer.producer.init_transactions(REQUEST_SECONDS), BASE_TIMEOUT_SECONDS)

    difference = _compare(cluster, wanted)
    added, changed, delisted = map(len, difference)
    before = len(wanted) - added + delisted
    if delisted > MAX_DELISTED_SHARE * before and not force:
        raise InputError(
            f"this would delist {delisted:,} of the catalog's {before:,} products, so nothing was loaded; "
            "check that the file is whole, and pass --force if it is"
        )

    unchanged = len(wanted) - added - changed
    advance(unchanged)
    if keys := [*difference.delisted, *difference.changed, *difference.added]:
        with cluster.trying_to("finish the load (another may have started; this one can be run again)"):
            _write(writer, keys, wanted, advance, seconds)
    version = settled_ends(cluster, topic, OTHER_WRITERS_SECONDS)[0]
    return Loaded(version, added, changed, delisted, unchanged)


def holds_products(cluster: Cluster) -> bool:
    return bool(_compare(cluster, wanted={}).delisted)


def _compare(cluster: Cluster, wanted: dict[bytes, bytes]) -> _Difference:
    topic = cluster.topics.catalog
    is_same: dict[bytes, bool] = {}
    for message in read_partition(cluster, topic, 0, settled_ends(cluster, topic, OTHER_WRITERS_SECONDS)[0]):
        check_format(message)
        key, value = message.key() or b"", message.value()
        if value is None:
            is_same.pop(key, None)
        elif key not in wanted or value == wanted[key]:
            is_same[key] = key in wanted
        else:  # A product system may write the same product in other words.
            is_same[key] = CATALOG.read(message) == CATALOG.decode(key, wanted[key])
    return _Difference(
        added=[key for key in wanted if key not in is_same],
        changed=[key for key, same in is_same.items() if not same and key in wanted],
        delisted=[key for key in is_same if key not in wanted],
    )


def _write(
    writer: Writer,
    keys: list[bytes],
    wanted: dict[bytes, bytes],
    advance: Callable[[int], None],
    seconds: int,
) -> None:
    more, last = record_headers(MORE_FOLLOWS), record_headers(LAST)
    writer.producer.begin_transaction()
    try:
        for key in keys:
            writer.send(key, wanted.get(key), headers=last if key is keys[-1] else more)
            advance(key in wanted)
        writer.flush()
    except BaseException:
        # Even after Ctrl-C: left open, the transaction would hold up every other change.
        with suppress(KafkaException):
            writer.producer.abort_transaction(REQUEST_SECONDS)
        raise
    insist(writer.producer.commit_transaction, seconds)
