"""A program that starts to load a different catalog, and is killed half way."""

import itertools
import os
import signal
import time

from matching import Catalog
from tests.faults.traffic import products
from workers.catalog.loading import load_catalog
from workers.kafka.cluster import Cluster
from workers.settings import Settings

catalog = Catalog(products("never-"))
records = itertools.count()


def die_half_way(_):
    # The tombstones come first, and there are as many of them as products.
    if next(records) == len(catalog) * 3 // 2:
        time.sleep(1)  # Lets the client send what it has queued.
        os.kill(os.getpid(), signal.SIGKILL)


settings = Settings(os.environ["SHELFMATCH_KAFKA_BOOTSTRAP"], namespace=os.environ["SHELFMATCH_NAMESPACE"])
load_catalog(Cluster(settings), catalog, force=True, advance=die_half_way)
