"""The `verdicts` topic as labels."""

from contextlib import closing

from matching import InputError, LabelledSet
from matching.verdicts import labels_from
from workers.catalog.following import CatalogFollower
from workers.kafka.cluster import Cluster
from workers.settings import Settings
from workers.verdicts.topic import TopicStore


def labels_in_kafka(settings: Settings) -> LabelledSet:
    cluster = Cluster(settings)
    with closing(TopicStore(cluster)) as store, closing(CatalogFollower(cluster)) as follower:
        catalog = follower.current()
        labels = labels_from(store.verdicts.values(), catalog)
    if not labels:
        raise InputError(f"{store.name} holds no verdict to learn from; make some with `shelfmatch review`")
    return LabelledSet(store.name, catalog, labels)
