"""Which labels are about the same product. They must never be on both sides of a split."""

import zlib
from dataclasses import replace

from scipy.cluster.hierarchy import DisjointSet

from matching.labels import Label, LabelledSet


def group_of(label: Label) -> int:
    name = label.family or min(label.right, default=label.listing.title.casefold())
    return zlib.crc32(name.encode(errors="replace"))


def with_families(labelled: LabelledSet) -> LabelledSet:
    """Labels may each name only some of a product's ids, so the ids that they link are joined up."""
    ids = [sorted({*label.right, label.itself} - {""}) for label in labelled.labels]
    linked = DisjointSet(each for same in ids for each in same)
    for same in ids:
        for each in same[1:]:
            linked.merge(same[0], each)
    families: dict[str, str] = {}
    for family in linked.subsets():
        families |= dict.fromkeys(family, min(family))
    labels = zip(labelled.labels, ids, strict=True)
    return replace(
        labelled,
        labels=[replace(label, family=families[same[0]]) if same else label for label, same in labels],
    )
