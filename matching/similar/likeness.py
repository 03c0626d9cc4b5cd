"""What "similar" is to mean: how titles are compared, and how much each column counts."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from matching.catalog import Catalog
from matching.errors import InputError
from matching.messages.values import read_text
from matching.records import Listing, Product
from matching.similar.encoder import Encoder

Method = Literal["words", "tfidf", "embedding", "fused"]
NEEDS_ENCODER = ("embedding", "fused")
_TEXT_FIELDS = ("title", "brand", "category", "gtin", "mpn", "description")


@dataclass(frozen=True)
class Likeness:
    method: Method = "tfidf"
    weights: Mapping[str, float] = field(default_factory=dict)
    """By column name, in any letter case. The title has 1 unless it is given, and every other column 0."""
    count: int = 10
    encoder: Encoder | None = None

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise InputError(f"{self.method!r} is not a method; use one of {', '.join(get_args(Method))}")
        if self.method in NEEDS_ENCODER and self.encoder is None:
            raise InputError(f"the method {self.method!r} needs an encoder; give one, or use tfidf")
        if self.count < 1:
            raise InputError(f"{self.count} similar products were asked for; ask for 1 or more")
        for name, weight in self.weights.items():
            if not (math.isfinite(weight) and weight >= 0):
                raise InputError(f"the weight of {name!r} is {weight}; give a number from 0 up")
        if not self.shares:
            raise InputError("every weight is 0; give at least one column a weight")

    @property
    def shares(self) -> dict[str, float]:
        """The columns that count, with weights of at most 1."""
        weights = {"title": 1.0} | {name.casefold(): weight for name, weight in self.weights.items()}
        return {name: weight / max(weights.values()) for name, weight in weights.items() if weight > 0}

    def check_columns(self, catalog: Catalog) -> None:
        """Raises InputError for a weight on a column in which no product has a value."""
        for name in self.shares:
            if not any(name in columns_of(product) for product in catalog):
                known = sorted({column for product in catalog for column in columns_of(product)})
                raise InputError(f"the catalog has no column {name!r} to weigh; it has {', '.join(known)}")


def columns_of(item: Listing | Product) -> dict[str, str]:
    """Every value that the item has, as text, by its column's name in lower case."""
    if isinstance(item, Product):
        others = item.extra
    else:
        # Numbers stay text, since a field that is only passed through may hold one of any size.
        others = json.loads(bytes(item.received), parse_int=str, parse_float=str)
    columns = {name.casefold(): read_text(value) for name, value in (others or {}).items()}
    columns |= {name: getattr(item, name) for name in _TEXT_FIELDS}
    columns["price"] = f"{item.price} {item.currency or ''}" if item.price else None
    return {name: text.strip() for name, text in columns.items() if text and text.strip()}
