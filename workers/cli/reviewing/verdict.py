"""`shelfmatch verdict`."""

from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.reviewing.options import ReviewerOption, StoreOption, reviewer_name
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import say

if TYPE_CHECKING:
    from matching import Listing
    from matching.verdicts import Decision, ListingKey, Verdict
    from workers.verdicts.store import Store


@with_settings
def verdict(
    settings: Settings,
    seller: Annotated[str, typer.Argument(metavar="SELLER")],
    listing_id: Annotated[str, typer.Argument(metavar="LISTING_ID")],
    product: Annotated[
        str | None, typer.Option("--product", metavar="ID", help="It is this product.")
    ] = None,
    not_product: Annotated[
        str | None, typer.Option("--not", metavar="ID", help="It is not this one.")
    ] = None,
    none: Annotated[bool, typer.Option("--none", help="It is in no catalog entry.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last decision about it.")] = False,
    by: ReviewerOption = None,
    verdicts: StoreOption = None,
) -> None:
    """Record a person's decision about a listing.

    It overrules the model in every worker, and the listing's event is corrected at once.
    """
    from matching import InputError
    from matching.messages import event_key, parse_event_key
    from matching.messages.objects import whole_characters
    from matching.verdicts import Decision
    from workers.verdicts.file import FileStore

    if [bool(product), bool(not_product), none, undo].count(True) != 1:
        raise InputError("give exactly one of --product ID, --not ID, --none and --undo")
    key = (seller, listing_id)
    if parse_event_key(event_key(*map(whole_characters, key))) != key:
        raise InputError("no listing can have this seller and id; copy them from its event")
    named, name = product or not_product, reviewer_name(by)
    decision = None if undo else Decision.now("is" if product else "is_not" if named else "none", named, name)
    if verdicts:
        _record(FileStore(verdicts), key, decision, None)
    else:
        _record_in_kafka(settings, key, decision)


def _record_in_kafka(settings: Settings, key: "ListingKey", decision: "Decision | None") -> None:
    from contextlib import closing

    from matching import InputError
    from workers.catalog.following import CatalogFollower
    from workers.kafka.cluster import Cluster
    from workers.verdicts.corrections import correct
    from workers.verdicts.events import current_listings
    from workers.verdicts.topic import TopicStore

    cluster = Cluster(settings)
    with closing(TopicStore(cluster)) as store:
        if decision and decision.product_id:
            with closing(CatalogFollower(cluster)) as catalog:
                if decision.product_id not in catalog.current():
                    raise InputError(f"product {decision.product_id!r} is not in the catalog; check its id")
        _record(store, key, decision, current_listings(cluster, [key]).get(key))
    if correct(cluster, [key]):
        say("the workers were asked for a corrected event")
    elif decision:
        say("no current event has this seller and id; if they are right, it holds from the next scrape")


def _record(
    store: "Store", key: "ListingKey", decision: "Decision | None", listing: "Listing | None"
) -> None:
    from matching import InputError
    from workers.verdicts.wording import describe

    before = store[key]

    def edit() -> list["Verdict"]:
        nonlocal before
        before = store[key]
        if not decision and not before.decisions:
            raise InputError(f"{key[0]}/{key[1]} has no verdict to undo; check the seller and the id")
        after = before.deciding(decision, listing) if decision else before.undoing()
        return [] if after == before else [after]

    changed = store.change(edit)
    if before.decisions:
        verb = "undone" if not decision else "before this" if changed else "decided already"
        say(f"{verb}: {describe(before.decisions[-1])}")
    if decision and changed:
        say(f"recorded: {describe(decision)}")
