"""Writing to a person's terminal. Scraped text is shown, never obeyed."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Control characters, line separators, lone surrogates, and the marks that reorder what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with anything that a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """Tells the user something on stderr, which leaves stdout to the results."""
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar(
    description: str, total: int | None = None, *, hidden: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yields `advance(steps)`. The bar is drawn on stderr if that is a terminal, and gone afterwards."""
    if hidden or not sys.stderr.isatty():
        yield lambda steps: None
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.completed:,.0f}" + (f" of {total:,}" if total else "")),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda steps: bar.advance(task, steps)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields `show(step)`, for long work of unknown length. Off a terminal, each step gets a line."""
    if not sys.stderr.isatty():
        yield say
        return

    from rich import progress
    from rich.console import Console

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step: bar.update(task, description=step)
