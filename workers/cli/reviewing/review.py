"""`shelfmatch review`."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption, ModelOption, RulesOption, is_catalog_named
from workers.cli.reviewing.options import ReviewerOption, reviewer_name
from workers.cli.stopping import stop_on_signal
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings, setting
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching import Catalog, Matcher

DEFAULT_VERDICTS = Path("verdicts.csv")
STEP_SECONDS = 0.25
CATALOG_STEP_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class PageSettings:
    queue_size: int = setting(100_000, "N", "The most listings queued; the least useful give way.", min=1)
    audit_size: int = setting(200, "N", "Random matches that join the queue in 30 days.", min=0)


@with_settings
def review(
    settings: Settings,
    page: PageSettings,
    events: Annotated[
        Path | None,
        typer.Argument(
            metavar="[EVENTS]", help="A file from `shelfmatch match`. Without it: the matches topic."
        ),
    ] = None,
    catalog: Annotated[
        Path | None,
        typer.Option(envvar="SHELFMATCH_CATALOG", metavar="FILE", help="With EVENTS: your products."),
    ] = None,
    verdicts: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help=f"With EVENTS: where verdicts are saved. [default: {DEFAULT_VERDICTS}]"
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            envvar="SHELFMATCH_REVIEW_HOST", metavar="ADDRESS", help="Any but loopback needs a password."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int,
        typer.Option(
            envvar="SHELFMATCH_REVIEW_PORT", metavar="N", min=0, max=65535, help="0 takes a free one."
        ),
    ] = 8464,
    password: Annotated[
        str | None,
        typer.Option(
            envvar="SHELFMATCH_REVIEW_PASSWORD",
            metavar="TEXT",
            help="Reviewers sign in with it. Better given as SHELFMATCH_REVIEW_PASSWORD.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            envvar="SHELFMATCH_REVIEW_ALLOW_HOST",
            metavar="NAME",
            help="A further name that browsers use for it.",
        ),
    ] = None,
    by: ReviewerOption = None,
    model: ModelOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Serve the page on which people settle uncertain listings and audit the matches."""
    from matching import InputError, ShelfmatchError

    if not (find_spec("flask") and find_spec("waitress")):
        raise ShelfmatchError(
            "the review page is an extra; install it in a clone with: pip install '.[review]'"
        )
    if (events and not catalog) or (not events and (verdicts or is_catalog_named(catalog))):
        raise InputError("to review files, give --catalog FILE and a file of events from `shelfmatch match`")

    from matching.files import ReadOptions, check_not_an_input, read_catalog, read_events
    from workers.background import Background
    from workers.catalog.following import CatalogFollower
    from workers.kafka.cluster import Cluster
    from workers.review.desk import Desk
    from workers.review.file_feed import FileFeed
    from workers.review.guards import Access
    from workers.review.serving import serving
    from workers.review.topic_feed import TopicFeed, follow_catalog
    from workers.verdicts.file import FileStore
    from workers.verdicts.topic import TopicStore

    access = Access(host, reviewer_name(by), password, tuple(allow_host or ()))
    matcher_for = partial(_ready_matcher, model, rules)
    desk_of = partial(Desk, limit=page.queue_size, audit_size=page.audit_size)
    background = Background()
    with ExitStack() as parts:
        listener = parts.enter_context(access.listen(port))
        feed: FileFeed | TopicFeed
        with progress_bar("Loading"):
            if events and catalog:
                verdicts = verdicts or DEFAULT_VERDICTS
                check_not_an_input(verdicts, [events, catalog, model, rules])
                store, options = FileStore(verdicts), ReadOptions.parse(column, encoding)
                products = read_catalog(catalog, options)
                options.check_columns_found()
                desk = desk_of(matcher_for(products), store)
                feed = FileFeed(desk, read_events(events))
            else:
                cluster = Cluster(settings)
                topic = parts.enter_context(closing(TopicStore(cluster)))
                topic.prepare()  # Kafka's client can take half a second to start a transactional writer.
                follower = CatalogFollower(cluster)
                desk = desk_of(matcher_for(follower.current()), topic)
                feed = TopicFeed(desk, cluster)
                step = partial(follow_catalog, desk, follower, matcher_for)
                background.repeat("catalog", step, every=CATALOG_STEP_SECONDS)
        parts.enter_context(background)
        parts.callback(feed.close)
        stop = stop_on_signal()
        address = parts.enter_context(serving(desk, access, listener))
        say(f"Review at {address} (verdicts go to {desk.store.name}; Ctrl-C stops)")
        while not stop.wait(STEP_SECONDS):
            background.check()
            feed.step()


def _ready_matcher(model: Path | None, rules: Path | None, catalog: "Catalog") -> "Matcher":
    from matching import Listing
    from workers.cli.loading import load_matcher
    from workers.review.cards import CANDIDATES

    matcher = load_matcher(catalog, model, rules, CANDIDATES)
    matcher.explain(Listing(catalog.products[0].title))  # Compiles now, and not under the first request.
    return matcher
