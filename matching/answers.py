"""What comes out of the matcher."""

from typing import Literal

from msgspec import Struct

Status = Literal["matched", "related", "review", "unmatched"]
Relation = Literal["other_pack", "not_new", "bundle"]
Reason = Literal[
    "model",
    "gtin",
    "mpn",
    "verdict",
    "conflict",
    "ambiguous",
    "price_gap",
    "no_candidate",
    "withdrawn",
    "lapsed",
]


class Candidate(Struct, frozen=True, gc=False):
    """A product, and the probability that it is the listing's."""

    product_id: str
    score: float


class Related(Struct, frozen=True, gc=False):
    """The listing offers this product, at a price that cannot be compared as it is."""

    product_id: str
    relation: Relation
    pack_factor: float | None = None
    comparable_price: float | None = None


class Match(Struct, frozen=True, gc=False):
    """The answer for one listing. `product_id` is set for `matched` alone."""

    status: Status
    product_id: str | None
    confidence: float
    reason: Reason
    candidates: list[Candidate]
    related: Related | None = None
    left_block: bool = False
    """Whether the whole catalog was searched, and not only the listing's category."""
    similar: list[Candidate] | None = None
    """For `unmatched`, when asked for: comparable products, with a likeness from 0 to 1. Never a match."""

    @property
    def identified(self) -> str | None:
        """The product that the listing surely is, whether or not its price can be compared."""
        return self.related.product_id if self.related else self.product_id
