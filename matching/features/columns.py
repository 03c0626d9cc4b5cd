"""How a feature is declared. Each group of features is a structured array with one named column apiece."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from matching.compiled import Array, Records

HELPS, EITHER, HARMS = 1, 0, -1


class Feature(NamedTuple):
    name: str
    direction: int
    """Whether more of it may only raise the score, or only lower it. This is what holds on new catalogs."""
    meaning: str
    """For `explain`. In a feature of each side, {own} and {other} are "listing" and "product" in turn."""


def row_type(features: Sequence[Feature]) -> np.dtype[Any]:
    return np.dtype([(feature.name, np.float32) for feature in features])


def as_matrix(rows: Records) -> Array:
    """The same memory, with a row for each pair. NaN means that there was nothing to compare."""
    columns = rows.dtype.itemsize // 4 * (rows.shape[1] if rows.ndim > 1 else 1)
    matrix: Array = rows.view(np.float32).reshape(len(rows), columns)
    return matrix
