"""Products that competitors sell and the catalog lacks, found by clustering unmatched listings."""

from matching.gaps.clusters import cluster
from matching.gaps.summary import Gap, find_gaps

__all__ = ["Gap", "cluster", "find_gaps"]
