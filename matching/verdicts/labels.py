"""Verdicts as labels, for training and measuring."""

from collections.abc import Iterable

from matching.catalog import Catalog
from matching.labels import Label
from matching.verdicts.records import Verdict


def labels_from(verdicts: Iterable[Verdict], catalog: Catalog) -> list[Label]:
    """Leaves out verdicts whose listing is unknown, and those whose products are all delisted."""
    labels = []
    for verdict in verdicts:
        listing, standing = verdict.judged_listing(), verdict.standing
        wrong = frozenset(product_id for product_id in standing.excluded if product_id in catalog)
        if listing is None:
            continue
        if standing.product_id is None:
            if standing.in_no_entry or wrong:
                labels.append(Label(listing, wrong=wrong, complete=standing.in_no_entry))
        elif standing.product_id in catalog:
            labels.append(Label(listing, frozenset([standing.product_id]), wrong))
    return labels
