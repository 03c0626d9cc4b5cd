"""What retrieval's budget loses in a huge catalog, against a search that reads every term."""

from benchmarks.large_catalog import large_catalog
from benchmarks.timing import print_table
from matching import LabelledSet, Rules
from matching.evaluation import format_share
from matching.retrieval.search import BUDGET
from matching.retrieval.shelf import Shelf

LISTINGS = 4000
UNLIMITED = 10**9


def run(products: int) -> None:
    print_table(
        f"The share of listings whose product is retrieved, among {products:,} generated products",
        ("Categories", "Default", "Exhaustive"),
        (
            [name, *_recalls(large_catalog(products, LISTINGS, categories=categories))]
            for name, categories in (("With", True), ("Without", False))
        ),
    )


def _recalls(labelled: LabelledSet) -> list[str]:
    shelf = Shelf(labelled.catalog, Rules.default())
    labels = [label for label in labelled.labels if label.right]
    query, recalls = shelf.read([label.listing for label in labels]), []
    for budget in BUDGET, UNLIMITED:
        pairs = shelf.search(query, budget=budget).pairs[["listing", "row"]].tolist()
        found = sum(shelf.catalog.products[row].id in labels[listing].right for listing, row in pairs)
        recalls.append(format_share(found / len(labels)))
    return recalls
