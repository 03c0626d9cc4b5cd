"""Every setting. The command line makes each field a flag and a `SHELFMATCH_*` variable."""

import re
import secrets
import socket
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

KAFKA_NAME = re.compile(r"[A-Za-z0-9._-]{1,249}")


def setting(default: T, metavar: str, help: str, *, secret: bool = False, **option: Any) -> T:
    """A field, with what its command-line option needs. `option` takes bounds such as `min`."""
    return field(default=default, repr=not secret, metadata={"metavar": metavar, "help": help, **option})


class Topics(NamedTuple):
    """The topics' full names."""

    listings: str
    matches: str
    dead_letters: str
    catalog: str
    verdicts: str


@dataclass(frozen=True, slots=True)
class Settings:
    """Where the servers are and what things are called on them."""

    kafka_bootstrap: str = setting(
        "127.0.0.1:9092", "HOSTS", "Kafka brokers: host:port, separated by commas."
    )
    kafka_config: Path | None = setting(None, "FILE", "A file of librdkafka properties, as name=value lines.")
    kafka_property: tuple[str, ...] = setting(
        (), "NAME=VALUE", "A librdkafka property as name=value. Repeat it for more.", secret=True
    )
    redis_url: str = setting(
        "redis://127.0.0.1:6379/0",
        "URL",
        "Redis, as redis://[:password@]host:port/db or rediss://.",
        secret=True,
    )
    namespace: str = setting("", "PREFIX", "A prefix for topics, groups, transactional ids and Redis keys.")
    listings_topic: str = setting("listings", "NAME", "The topic that scrapers write.")
    matches_topic: str = setting("matches", "NAME", "The topic of match events.")
    dlq_topic: str = setting("listings.dlq", "NAME", "The topic of dead letters.")
    catalog_topic: str = setting("catalog", "NAME", "The compacted topic of products.")
    verdicts_topic: str = setting("verdicts", "NAME", "The compacted topic of people's decisions.")

    def __post_init__(self) -> None:
        from matching import InputError  # Not above: `--help` reads this module and must stay quick.

        names = self.topics
        for name in names:
            if not KAFKA_NAME.fullmatch(name):
                raise InputError(
                    f"{name!r} cannot name a Kafka topic; use letters, digits, '.', '_' and '-' "
                    "in --namespace and in topic names"
                )
            if names.count(name) > 1:
                raise InputError(f"two topics are both named {name!r}; give each its own name")

    @property
    def topics(self) -> Topics:
        names = (
            self.listings_topic,
            self.matches_topic,
            self.dlq_topic,
            self.catalog_topic,
            self.verdicts_topic,
        )
        return Topics(*(self.namespace + name for name in names))

    @property
    def group(self) -> str:
        """The workers' consumer group."""
        return self.named("workers")

    def named(self, role: str) -> str:
        """A consumer group or transactional id of this installation."""
        return f"{self.namespace}shelfmatch-{role}"


@dataclass(frozen=True, slots=True)
class WorkerSettings:
    """How one worker runs."""

    metrics_host: str = setting(
        "127.0.0.1", "HOST", "The address that serves /metrics, /healthz and /readyz."
    )
    metrics_port: int = setting(9464, "PORT", "Their port; 0 takes any free one.", min=0, max=65535)
    max_sellers: int = setting(
        200, "N", "Sellers with metrics of their own; the rest share one label.", min=0
    )
    worker_id: str | None = setting(
        None, "NAME", "A name that no other live worker has, kept across restarts. Random if not given."
    )
    batch_size: int = setting(10_000, "N", "The most listings in one transaction.", min=1, max=100_000)
    batch_wait_ms: int = setting(20, "MS", "How long to wait for a batch to fill.", min=1, max=5_000)
    max_staleness: int = setting(
        60, "SECONDS", "Seconds that a catalog change may take to go live before the worker pauses.", min=1
    )

    def instance_name(self) -> str:
        """The worker's id if it has one, else a new name on each call."""
        return self.worker_id or f"{socket.gethostname()}-{secrets.token_hex(4)}"
