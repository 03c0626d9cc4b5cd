"""Reading the dead letters, and giving them another chance."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Literal

from matching.messages import Source, UnusableRecordError, decode_listing, event_key
from workers.kafka.cluster import Cluster
from workers.kafka.reader import SETTLE_SECONDS, read_partition, settled_ends
from workers.requests.sending import Requester
from workers.stream.arrivals import withdrawn_listing
from workers.stream.dead_letters import DeadLetter, decode_dead_letter

Outcome = Literal["sent", "unusable", "cut", "superseded"]


def read_dead_letters(cluster: Cluster, reasons: Collection[str] = ()) -> Iterator[DeadLetter]:
    """Those that the topic holds, with any of these reasons. A message that failed again comes once."""
    topic = cluster.topics.dead_letters
    seen: set[tuple[int, int, float]] = set()
    for partition, end in settled_ends(cluster, topic, SETTLE_SECONDS).items():
        for message in read_partition(cluster, topic, partition, end):
            letter = decode_dead_letter(message.value() or b"")
            origin = (letter.partition, letter.offset, letter.received_at.timestamp())
            if origin not in seen and (not reasons or letter.reason in reasons):
                seen.add(origin)
                yield letter


def replay_dead_letters(cluster: Cluster, reasons: Collection[str] = ()) -> Counter[Outcome]:
    """Sends the letters that are usable now and still the newest of their listing. Safe to repeat."""
    outcomes: Counter[Outcome] = Counter()
    usable: dict[bytes, DeadLetter] = {}
    for letter in read_dead_letters(cluster, reasons):
        key = _event_key(letter)
        if key is None:
            outcomes["cut" if letter.cut else "unusable"] += 1
            continue
        if rival := usable.get(key):
            outcomes["superseded"] += 1
        if not rival or _is_later(letter, Source(rival.partition, rival.offset)):
            usable[key] = letter
    if not usable:
        return outcomes

    requester = Requester(cluster)
    for key, event in requester.current_events():
        if key in usable and not _is_later(usable[key], event.source):
            del usable[key]
            outcomes["superseded"] += 1
    for key, letter in usable.items():
        requester.send(key, letter.original(), Source(letter.partition, letter.offset), letter.received_at)
    requester.flush()
    outcomes["sent"] = len(usable)
    return outcomes


def _event_key(letter: DeadLetter) -> bytes | None:
    """None if the letter is still not a listing."""
    # An unusable request holds a listing of unknown age, which must not pass for a new scrape.
    # A tombstone's key was mended for the letter, and might now name another listing.
    if letter.cut or letter.reason in ("bad_request", "bad_tombstone"):
        return None
    key, payload = (letter.key or "").encode(), letter.original()
    try:
        listing = withdrawn_listing(key) if payload is None else decode_listing(payload)
    except UnusableRecordError:
        return None
    return event_key(listing.seller, listing.id)


def _is_later(letter: DeadLetter, other: Source | None) -> bool:
    """Offsets of two partitions have no order, so there the letter gives way."""
    return other is not None and letter.partition == other.partition and letter.offset > other.offset
