"""Product matching as a library. It uses no network."""

from matching.answers import Candidate, Match, Reason, Related, Relation, Status
from matching.catalog import Catalog, block_name
from matching.errors import InputError, ShelfmatchError
from matching.labels import Label, LabelledSet
from matching.records import Listing, Product

__all__ = [
    "Candidate",
    "Catalog",
    "InputError",
    "Label",
    "LabelledSet",
    "Listing",
    "Match",
    "Product",
    "Reason",
    "Related",
    "Relation",
    "ShelfmatchError",
    "Status",
    "block_name",
]
