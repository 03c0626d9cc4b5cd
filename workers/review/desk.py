"""What a reviewer can do: take the next listing, decide, skip and undo."""

import hashlib
import threading
from collections.abc import Callable

from matching import Listing, Match, Matcher, ShelfmatchError
from matching.verdicts import AUDIT_EVERY, Decision, Filters, Kind, ListingKey, Verdict
from workers.review.backlog import Backlog, Case
from workers.review.search import CatalogSearch
from workers.review.sittings import Notice, Sitting, Sittings, Step
from workers.verdicts.events import listing_of
from workers.verdicts.store import Store
from workers.verdicts.wording import claim, describe, outcome


class Overtaken(ShelfmatchError):
    """The listing or its verdict is no longer what the reviewer saw."""


def fingerprint(listing: Listing, verdict: Verdict) -> str:
    """What a decision rests on. A new price does not change it."""
    return hashlib.sha256(f"{verdict.revision}{listing.title}".encode()).hexdigest()[:16]


class Desk:
    """`audit_size` is how many checks of random matches are wanted within the audit's period."""

    def __init__(self, matcher: Matcher, store: Store, *, limit: int, audit_size: int) -> None:
        self.store = store
        self.backlog = Backlog(matcher.catalog, store, limit)
        self.sittings = Sittings()
        self.correct: Callable[[ListingKey], None] = lambda key: None
        """Has the event of a listing corrected, after its verdict has changed."""
        self.trouble: str | None = None
        """Why the queue may be incomplete or out of date."""
        self._audit_size = audit_size
        self._handing_out = threading.Lock()
        self.use(matcher)

    def use(self, matcher: Matcher) -> None:
        self.search = CatalogSearch(matcher)
        self.matcher, self.backlog.catalog = matcher, matcher.catalog

    @property
    def audits_due(self) -> int:
        return max(0, self._audit_size - self.backlog.estimate().checked)

    def next_case(self, sitting: Sitting, filters: Filters, *, audit_only: bool) -> Case | None:
        """One that nobody else is looking at, unless only such are left."""
        with self._handing_out:
            held = self.sittings.held_by_others(sitting)
            case = self._first(sitting, filters, audit_only, sitting.skipped | held.keys())
            if case is None and held:
                case = self._first(sitting, filters, audit_only, sitting.skipped)
            sitting.show(case.key if case else None)
            return case

    def decide(self, sitting: Sitting, case: Case, seen: str, kind: Kind, product_id: str | None) -> bool:
        """Returns whether the listing is done with. Raises Overtaken unless `seen` is its fingerprint."""
        if case.event.reason == "withdrawn":
            raise Overtaken("Not saved: the seller has withdrawn this listing.")
        if product_id is not None and product_id not in self.matcher.catalog:
            raise Overtaken(f"Not saved: {product_id} is no longer in the catalog.")
        listing = listing_of(case.event)
        decision = Decision.now(kind, product_id, sitting.reviewer, case.audited)

        def edit() -> list[Verdict]:
            before = self.store[case.key]
            if fingerprint(listing, before) != seen:
                raise Overtaken(f"Not saved: this listing changed while you looked. {_last_word(before)}")
            after = before.deciding(decision, listing)
            return [] if after == before else [after]

        for saved in self.store.change(edit):
            sitting.steps.append(Step(case.key, saved.revision))
        self.correct(case.key)
        match = self.answer(listing)
        sitting.notice = Notice("done", f"Saved: “{listing.title:.70}” {claim(decision)}. {outcome(match)}")
        # After a rejection the model may lean to the runner-up, which the reviewer should see.
        is_done = kind != "is_not" or match.status == "unmatched"
        sitting.finished += is_done
        return is_done

    def skip(self, sitting: Sitting, key: ListingKey) -> None:
        sitting.skipped.add(key)
        sitting.steps.append(Step(key, None))
        sitting.finished += 1

    def undo(self, sitting: Sitting) -> ListingKey | None:
        """Takes back this reviewer's last step, and returns the listing that it was about."""
        if not sitting.steps:
            sitting.notice = Notice("problem", "There is nothing to undo.")
            return None
        key, revision = sitting.steps[-1]
        sitting.skipped.discard(key)

        def edit() -> list[Verdict]:
            verdict = self.store[key]
            if verdict.revision != revision:
                sitting.steps.pop()
                raise Overtaken(f"Not undone: the verdict has changed since. {_last_word(verdict)}")
            return [verdict.undoing()]

        if revision:
            self.store.change(edit)
            self.correct(key)
        sitting.steps.pop()
        sitting.notice = Notice("done", "Undone.")
        return key

    def answer(self, listing: Listing) -> Match:
        return self.matcher.match([listing], self.store.verdicts)[0]

    def _first(
        self, sitting: Sitting, filters: Filters, audit_only: bool, passed_over: set[ListingKey]
    ) -> Case | None:
        if audit_only:
            return self.backlog.first_sampled(passed_over)
        # A sample of one seller's matches would say nothing about the whole.
        may_audit = not any(filters) and self.audits_due > 0
        is_audits_turn = may_audit and sitting.finished % AUDIT_EVERY == AUDIT_EVERY - 1
        return (
            (self.backlog.first_sampled(passed_over) if is_audits_turn else None)
            or self.backlog.first_in_doubt(filters, passed_over)
            or (self.backlog.first_sampled(passed_over) if may_audit else None)
        )


def _last_word(verdict: Verdict) -> str:
    return (
        f"Last decision: it {describe(verdict.decisions[-1])}." if verdict.decisions else "Look at it again."
    )
