"""Product matching as a library. It uses no network."""

from matching.answers import Candidate, Match, Reason, Related, Relation, Status
from matching.catalog import Catalog, block_name
from matching.errors import InputError, ShelfmatchError
from matching.explanation import Explanation
from matching.labels import Label, LabelledSet
from matching.matcher import Matcher
from matching.model.model import Model
from matching.records import Listing, Product
from matching.rules import Rules
from matching.similar.likeness import Likeness

__all__ = [
    "Candidate",
    "Catalog",
    "Explanation",
    "InputError",
    "Label",
    "LabelledSet",
    "Likeness",
    "Listing",
    "Match",
    "Matcher",
    "Model",
    "Product",
    "Reason",
    "Related",
    "Relation",
    "Rules",
    "ShelfmatchError",
    "Status",
    "block_name",
]
