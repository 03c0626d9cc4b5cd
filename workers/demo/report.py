"""The demo's results, for a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from matching import Catalog
from matching.messages import Event
from workers.stream.dead_letters import DeadLetter
from workers.watching.wording import price_of, product_of, reason_of, title_of

MEANINGS = {
    "matched": ("green", "the same product, so the price can be compared as it is"),
    "related": ("cyan", "that product, but not at a price that compares as it is"),
    "review": ("yellow", "plausible but not certain, so no price is used"),
    "unmatched": ("magenta", "not in the catalog"),
}
CLOSING = """\
The products, shops and prices are invented. The worker, its matcher and the model are the real ones.
Kafka was librdkafka's mock broker, whose transactions only appear to work, and Redis was fakeredis.

Next, try your own files:  shelfmatch match --catalog products.csv listings.csv"""


def show(catalog: Catalog, events: Sequence[Event], dead_letters: Sequence[DeadLetter]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)

    def section(
        name: str, colour: str, meaning: str, columns: Sequence[str], rows: Iterable[list[str]]
    ) -> None:
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        for row in rows:
            table.add_row(*row)
        console.print(f"\n{name} ({table.row_count}): {meaning}", style=f"bold {colour}")
        console.print(table)

    for status, (colour, meaning) in MEANINGS.items():
        rows = [_row(catalog, event) for event in events if event.status == status]
        section(status, colour, meaning, ("listing", "price", "our product", "score", "reason"), rows)
    letters = ([letter.payload or "", letter.reason, letter.detail] for letter in dead_letters)
    section(
        "dead letters",
        "red",
        "not usable listings, kept on their own topic",
        ("message", "reason", "detail"),
        letters,
    )
    console.print(f"\n{CLOSING}")


def _row(catalog: Catalog, event: Event) -> list[str]:
    product_id = product_of(event)
    product = catalog[product_id].title if product_id else "-"
    return [title_of(event), price_of(event), product, f"{event.confidence:.2f}", reason_of(event)]
