"""`shelfmatch dlq`."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import printable, say

if TYPE_CHECKING:
    from workers.stream.dead_letters import DeadLetter

_EXAMPLE_LENGTH = 100
_NOT_SENT = {
    "unusable": "still unusable, so their scraper must send them again",
    "cut": "stored only in part, so their scraper must send them again",
    "superseded": "replayed already, or followed by a later scrape",
}


@with_settings
def dlq(
    settings: Settings,
    reason: Annotated[
        list[str] | None, typer.Option(metavar="REASON", help="Only those with this reason. Can be repeated.")
    ] = None,
    replay: Annotated[
        bool, typer.Option("--replay", help="Have those that are usable now answered. Safe to repeat.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the dead letters, one a line.")] = False,
) -> None:
    """Summarise the dead letters by reason, or replay them."""
    import msgspec

    from matching import InputError
    from matching.messages import Refusal
    from workers.kafka.cluster import Cluster
    from workers.requests.replay import read_dead_letters, replay_dead_letters

    reasons = reason or []
    if unknown := [given for given in reasons if given not in get_args(Refusal)]:
        raise InputError(f"{unknown[0]!r} is not a reason; choose from {', '.join(get_args(Refusal))}")
    if replay and as_json:
        raise InputError("--json prints the dead letters and --replay sends them; choose one")

    cluster = Cluster(settings)
    if replay:
        outcomes = replay_dead_letters(cluster, reasons)
        say(f"dead letters sent to the workers: {outcomes.pop('sent', 0):,}")
        for outcome, count in outcomes.items():
            say(f"{_NOT_SENT[outcome]}: {count:,}")
    elif as_json:
        for letter in read_dead_letters(cluster, reasons):
            print(json.dumps(msgspec.to_builtins(letter)))  # In ASCII, which no terminal acts on.
    else:
        _summarise(read_dead_letters(cluster, reasons))


def _summarise(letters: "Iterable[DeadLetter]") -> None:
    counts: Counter[str] = Counter()
    newest: dict[str, DeadLetter] = {}
    for letter in letters:
        counts[letter.reason] += 1
        newest[letter.reason] = letter
    print(f"dead letters: {counts.total():,}")
    for reason, count in counts.most_common():
        letter = newest[reason]
        where = f"partition {letter.partition}, offset {letter.offset}"
        print(f"\n{reason}: {count:,}")
        print(f"  newest   {letter.received_at:%F %T} UTC, {where}")
        print(f"  cause    {printable(letter.detail)}")
        if start := (letter.original() or b"").decode(errors="replace")[:_EXAMPLE_LENGTH]:
            print(f"  payload  {printable(start)}")
