"""Matching a batch, and turning the outcome into records."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from matching import Listing, Match, Matcher, ShelfmatchError
from matching.messages import UnusableRecordError, encode_event, match_event, withdrawal_event
from matching.verdicts import Verdicts
from workers.kafka.cluster import MAX_MESSAGE_BYTES
from workers.settings import Topics
from workers.stream.arrivals import Arrival
from workers.stream.dead_letters import Refused, encode_dead_letter
from workers.stream.outbox import Records

log = logging.getLogger(__name__)

# What the client adds to a record's key and value when it measures it, with room to spare.
RECORD_OVERHEAD = 100


class MatcherBroken(ShelfmatchError):
    """The matcher fails whatever it is given, so carrying on would turn every listing into a dead letter."""


@dataclass(slots=True)
class Answers:
    """The outcome of a batch. A withdrawn listing has None for its match."""

    answered: list[tuple[Arrival, Match | None]] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)


def prove_working(matcher: Matcher) -> None:
    """Matches a listing that cannot be at fault. That also compiles whatever is not compiled yet."""
    try:
        matcher.match([Listing(title="Acme X100 camera 16 GB black", id="1", brand="Acme", price=99.0)])
    except Exception as error:
        log.exception("the matcher failed on a known-good listing")
        raise MatcherBroken(
            f"the matcher fails even on a known-good listing ({error!r}), so the worker stops and "
            "nothing is lost; check the model and the rules, or go back to the last release"
        ) from error


def answer(arrivals: Sequence[Arrival], matcher: Matcher, verdicts: Verdicts) -> Answers:
    """Answers in order. A listing that makes the matcher raise is refused alone."""
    offers = [arrival.listing for arrival in arrivals if arrival.listing.title]
    try:
        matches = iter(matcher.match(offers, verdicts) if offers else ())
    except MemoryError:
        raise
    except Exception as error:
        return _isolate(arrivals, matcher, verdicts, error)
    return Answers([(arrival, next(matches) if arrival.listing.title else None) for arrival in arrivals])


def _isolate(arrivals: Sequence[Arrival], matcher: Matcher, verdicts: Verdicts, error: Exception) -> Answers:
    if middle := len(arrivals) // 2:
        first, second = (answer(half, matcher, verdicts) for half in (arrivals[:middle], arrivals[middle:]))
        return Answers(first.answered + second.answered, first.refused + second.refused)
    prove_working(matcher)
    [arrival] = arrivals
    where = arrival.source
    log.error("the matcher failed on partition %d offset %d: %r", where.partition, where.offset, error)
    return Answers(refused=[arrival.refused(UnusableRecordError("matcher_error", repr(error)))])


def encode(answers: Answers, topics: Topics, model: str, catalog_version: int) -> Records:
    """The records to publish. An event too large for Kafka moves from `answered` to `refused`."""
    events: list[tuple[bytes | None, bytes]] = []
    fitting = []
    for pair in answers.answered:
        arrival, match = pair
        listing = arrival.listing
        if match:
            event = match_event(listing, match, model, catalog_version, arrival.source, arrival.received_at)
        else:
            event = withdrawal_event(
                listing.seller, listing.id, model, catalog_version, arrival.source, arrival.received_at
            )
        value = encode_event(event)
        if len(arrival.key) + len(value) <= MAX_MESSAGE_BYTES - RECORD_OVERHEAD:
            events.append((arrival.key, value))
            fitting.append(pair)
        else:
            problem = f"its event would have {len(value):,} bytes, too many for Kafka; send a smaller listing"
            answers.refused.append(arrival.refused(UnusableRecordError("too_large", problem)))
    answers.answered = fitting
    letters = [encode_dead_letter(topics.listings, refused) for refused in answers.refused]
    return {topics.matches: events, topics.dead_letters: letters}
