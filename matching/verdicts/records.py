"""A verdict: one listing, and every decision that people have made about it."""

import hashlib
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from matching.errors import InputError
from matching.messages import listing_from_mapping
from matching.messages.limits import MAX_TEXT
from matching.messages.objects import whole_characters
from matching.messages.products import MAX_PRODUCT_ID
from matching.records import Listing

VERDICT_FORMAT = 1
MAX_DECISIONS = 20
"""Older ones are dropped, so that a record fits in a Kafka message whatever its titles are."""
MAX_NAME = 100
KEPT_FIELDS = (
    *("title", "brand", "category", "gtin", "mpn"),
    *("price", "currency", "condition", "url", "description"),
)

Kind = Literal["is", "is_not", "none"]
ListingKey = tuple[str, str]
"""The seller and the listing id."""


class Decision(Struct, frozen=True, gc=False, omit_defaults=True):
    """The listing is this product, is not this product, or is in no catalog entry."""

    kind: Kind
    product_id: str | None
    by: str
    at: Annotated[datetime, Meta(tz=True)]
    title: str | None = None
    """The title that was judged. Without it, a change of title goes unnoticed."""
    audited: str | None = None
    """The product that the matcher had published, if the listing was drawn for the audit."""

    def __post_init__(self) -> None:
        if (self.kind == "none") == bool(self.product_id):
            raise InputError("`is` and `is_not` take a product id, and `none` takes none")
        if max(len(self.product_id or ""), len(self.audited or "")) > MAX_PRODUCT_ID:
            raise InputError(f"no product id has over {MAX_PRODUCT_ID} characters; check it")

    @classmethod
    def now(cls, kind: Kind, product_id: str | None, by: str, audited: str | None = None) -> "Decision":
        product_id, by = product_id and whole_characters(product_id), whole_characters(by[:MAX_NAME])
        return cls(kind, product_id, by, datetime.now(UTC).replace(microsecond=0), None, audited)


class Standing(NamedTuple):
    """What a series of decisions adds up to."""

    product_id: str | None = None
    in_no_entry: bool = False
    excluded: frozenset[str] = frozenset()

    @classmethod
    def after(cls, decisions: Iterable[Decision]) -> "Standing":
        """A later decision overrules whatever it contradicts."""
        product_id, in_no_entry, excluded = None, False, set[str]()
        for decision in decisions:
            named = decision.product_id or ""
            if decision.kind == "is_not":
                excluded.add(named)
                product_id = None if product_id == named else product_id
            else:
                excluded.discard(named)
                product_id, in_no_entry = decision.product_id, decision.kind == "none"
        return cls(product_id, in_no_entry, frozenset(excluded))

    @property
    def is_final(self) -> bool:
        """Whether nothing is left for the model to say about which product it is."""
        return self.in_no_entry or self.product_id is not None


class Verdict(Struct, frozen=True, gc=False):
    """With no decisions, it stands for a listing that has no verdict."""

    seller: str
    listing_id: str
    decisions: tuple[Decision, ...] = ()
    """Oldest first."""
    listing: dict[str, str | float] = {}
    """The listing's fields when it was last judged, which training learns from."""
    format: int = VERDICT_FORMAT

    @property
    def key(self) -> ListingKey:
        return self.seller, self.listing_id

    @property
    def title(self) -> str | None:
        """The title that the last decision was about."""
        return self.decisions[-1].title if self.decisions else None

    @property
    def standing(self) -> Standing:
        """What was decided about that title."""
        title = self.title
        return Standing.after(decision for decision in self.decisions if decision.title in (title, None))

    @property
    def revision(self) -> str:
        """Changes whenever the decisions do."""
        return hashlib.sha256(msgspec.json.encode(self.decisions)).hexdigest()[:16]

    def judged_listing(self) -> Listing | None:
        """The listing that the last decision was about, if it is known."""
        if self.title is None:
            return None
        fields = self.listing if self.listing.get("title") == self.title else {"title": self.title}
        return listing_from_mapping({**fields, "seller": self.seller, "id": self.listing_id})

    def deciding(self, decision: Decision, listing: Listing | None = None) -> "Verdict":
        """The verdict with one more decision, about `listing`. One that changes nothing is not added."""
        fields = self.listing if listing is None else _kept_fields(listing)
        decision = replace(decision, title=listing.title if listing else decision.title or self.title)
        decisions = [*self.decisions, decision]
        if len(decisions) > MAX_DECISIONS:
            # No number of rejections may push out the decision that settled it.
            still_settles = Standing.after(decisions).is_final and not Standing.after(decisions[1:]).is_final
            del decisions[1 if still_settles else 0]
        after = replace(self, decisions=tuple(decisions), listing=fields)
        is_news = (after.standing, after.title) != (self.standing, self.title) or decision.audited
        return after if is_news else self

    def undoing(self) -> "Verdict":
        """The verdict without its last decision."""
        return replace(self, decisions=self.decisions[:-1])


Verdicts = Mapping[ListingKey, Verdict]


class _Versioned(Struct):
    format: int = VERDICT_FORMAT


def encode_verdict(verdict: Verdict) -> bytes:
    return msgspec.json.encode(verdict)


def decode_verdict(payload: bytes) -> Verdict:
    """Raises InputError, and nothing else, whatever the bytes are."""
    try:
        check_format(msgspec.json.decode(payload, type=_Versioned).format)
        return msgspec.json.decode(payload, type=Verdict)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a verdict: {error}") from None


def check_format(written: int) -> None:
    if written > VERDICT_FORMAT:
        raise InputError(f"the verdict has format {written}, newer than {VERDICT_FORMAT}; upgrade shelfmatch")


def _kept_fields(listing: Listing) -> dict[str, str | float]:
    values = ((name, getattr(listing, name)) for name in KEPT_FIELDS)
    return {name: value[:MAX_TEXT] if isinstance(value, str) else value for name, value in values if value}
