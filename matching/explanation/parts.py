"""What an explanation holds."""

from msgspec import Struct

from matching.answers import Match
from matching.records import Product

Attributes = dict[str, list[str]]


class Span(Struct, frozen=True):
    """A stretch of a title. The spans of a title join up to it, less any markup."""

    text: str
    differs: bool
    """Whether the other side lacks it."""


class Influence(Struct, frozen=True):
    feature: str
    description: str
    effect: float
    """On the log odds: positive speaks for the match."""


class CandidateExplanation(Struct, frozen=True):
    product: Product
    score: float
    attributes: Attributes
    conflicts: list[str]
    """The attributes that the two sides state differently."""
    vetoes: list[str]
    """The conflicts that rule this product out, being in primary attributes."""
    listing_title: list[Span]
    product_title: list[Span]
    influences: list[Influence]
    """Strongest first."""


class AccessoryReading(Struct, frozen=True):
    """Log odds that the listing is an accessory: the prior, and what each word adds to it."""

    log_odds: float
    prior: float
    words: list[tuple[str, float]]


class Explanation(Struct, frozen=True):
    match: Match
    attributes: Attributes
    """The listing's."""
    rules: list[str]
    """The steps of the decision that applied, as sentences."""
    candidates: list[CandidateExplanation]
    accessory: AccessoryReading | None = None
    """With a model that has the accessory classifier."""
