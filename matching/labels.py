"""Known right answers, for training and measuring."""

from collections.abc import Sequence
from dataclasses import dataclass

from matching.catalog import Catalog
from matching.records import Listing


@dataclass(frozen=True, slots=True)
class Label:
    """What is known about one listing.

    Any id in `right` is a right answer. With `complete`, every other product is wrong, so an empty
    `right` means "not in the catalog". Without it, as with labelled pairs, only those in `wrong` are.
    """

    listing: Listing
    right: frozenset[str] = frozenset()
    wrong: frozenset[str] = frozenset()
    complete: bool = True
    itself: str = ""
    """The listing's own id in the catalog, where both hold the same offers. It is never a candidate."""
    family: str = ""
    """Names the product across labels that give it different ids. Training fills it in."""

    def judge(self, product_id: str) -> bool | None:
        """Whether it is a right answer. None where labelled pairs say nothing about it."""
        if product_id in self.right:
            return True
        return False if self.complete or product_id in self.wrong else None


@dataclass(frozen=True, slots=True)
class LabelledSet:
    """Labels, with the catalog that their ids refer to."""

    name: str
    catalog: Catalog
    labels: Sequence[Label]
