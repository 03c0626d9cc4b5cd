"""Taking existing matches in, without undoing what people have decided since."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from matching import Listing
from matching.verdicts import ListingKey, Verdict, Verdicts
from workers.verdicts.store import Store


class Imported(NamedTuple):
    written: int
    disputed: list[ListingKey]
    """Listings that keep a verdict which differs from the file's."""


def with_titles(verdicts: Verdicts, listings: Mapping[ListingKey, Listing]) -> Verdicts:
    """Takes a verdict with no title to be about its listing as that is now, so that it can lapse."""
    titled = dict(verdicts)
    for key, listing in listings.items():
        if verdicts[key].title is None:
            titled[key] = Verdict(*key)
            for decision in verdicts[key].decisions:
                titled[key] = titled[key].deciding(decision, listing)
    return titled


def import_verdicts(
    store: Store, verdicts: Verdicts, *, overwrite: bool, at_once: int, advance: Callable[[int], None]
) -> Imported:
    """Safe to run again after an interruption. `at_once` bounds how long other writers must wait."""
    incoming, written = list(verdicts.values()), 0
    for start in range(0, len(incoming), at_once):
        some = incoming[start : start + at_once]
        written += len(store.change(partial(_merged, store, some, overwrite)))
        advance(len(some))
    return Imported(written, [new.key for new in incoming if not _agrees(store[new.key], new)])


def _merged(store: Store, incoming: list[Verdict], overwrite: bool) -> list[Verdict]:
    merged = []
    for new in incoming:
        old = store[new.key]
        if not old.decisions:
            merged.append(new)
        elif overwrite and not _agrees(old, new):
            # After the old decisions, so that an undo brings them back.
            for decision in new.decisions:
                old = old.deciding(decision)
            merged.append(replace(old, listing=new.listing or old.listing))
    return merged


def _agrees(old: Verdict, new: Verdict) -> bool:
    held, given = old.standing, new.standing
    if given.is_final:
        return held.is_final and held.product_id == given.product_id
    return held.product_id not in given.excluded if held.is_final else given.excluded <= held.excluded
