"""`shelfmatch tail`."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import printable, say

if TYPE_CHECKING:
    from confluent_kafka import Message

    from matching.messages import Event

_LOOK_BACK = 2000
_NOT_ASCII = re.compile("[^\x00-\x7e]+")
_COLOURS = {"matched": "green", "related": "cyan", "review": "yellow", "unmatched": "bright_black"}


@with_settings
def tail(
    settings: Settings,
    last: Annotated[
        int, typer.Option("--last", "-n", min=0, max=1000, help="Recent events to show first, up to 1,000.")
    ] = 10,
    follow: Annotated[bool, typer.Option(help="Go on showing new events, until Ctrl-C.")] = True,
    status: Annotated[
        Literal["matched", "related", "review", "unmatched"] | None,
        typer.Option(help="Only events with this status."),
    ] = None,
    seller: Annotated[str | None, typer.Option(metavar="NAME", help="Only this seller's events.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print whole events, one a line.")] = False,
) -> None:
    """Show match events as they are published.

    The columns are time (UTC), status, product, confidence, reason, price, listing and title.
    Recent events are looked for among the last 2,000 offsets of each partition.
    """
    from matching import InputError
    from matching.messages import decode_event
    from workers.kafka.cluster import Cluster
    from workers.watching import following

    def lines(messages: "Iterable[Message]") -> Iterator[str]:
        for message in messages:
            value = message.value() or b""
            try:
                event = decode_event(value)
            except InputError as error:
                say(f"skipped partition {message.partition()} offset {message.offset()}: {error}")
                continue
            if status in (None, event.status) and seller in (None, event.seller):
                # JSON is printed in ASCII, which no terminal acts on.
                yield _NOT_ASCII.sub(_escaped, value.decode()) if as_json else _line(event)

    cluster = Cluster(settings)
    topic = cluster.topics.matches
    ends = cluster.ends(topic, cluster.partitions(topic))
    if last:
        for line in list(lines(following.recent(cluster, topic, ends, _LOOK_BACK)))[-last:]:
            typer.echo(line)
    if follow:
        say(f"waiting for events on {topic}; Ctrl-C ends it")
        for line in lines(following.follow(cluster, topic, ends)):
            typer.echo(line)


def _escaped(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


def _line(event: "Event") -> str:
    from workers.watching.wording import price_of, product_of, reason_of, title_of

    time = f"{event.observed_at:%m-%d %T}" if event.observed_at else ""
    status = typer.style(f"{event.status:<9}", fg=_COLOURS[event.status])
    answer = f"{product_of(event) or '-':<10}  {event.confidence:.2f}  {reason_of(event):<12}"
    listing = f"{price_of(event):>12}  {event.seller}/{event.listing_id}  {title_of(event)}"
    return f"{time}  {status}  {printable(f'{answer}  {listing}')}"
