"""Gradient-boosted trees as flat arrays, walked for many pairs at once.

Features are rounded to one byte and laid out by column. Each row carries the number of the leaf it is in,
and each split moves the rows of one leaf that lie above a threshold to a new one. That has no branches, so
the compiler handles 32 rows an instruction.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matching.compiled import Array, Records, float32, kernel, uint64

SPLIT = np.dtype(
    [("feature", np.uint16), ("threshold", np.uint8), ("leaf", np.uint8), ("moves_missing", np.uint8)],
    align=True,
)
MISSING = 0
"""The level of a feature with nothing to compare."""
LEVELS = 254
_BLOCK = 512
_LANES = 64


class Scale(NamedTuple):
    """Maps each feature's usual range onto the levels 1 to LEVELS."""

    low: Array
    step: Array


class Forest(NamedTuple):
    splits: Records
    """A tree's first split makes its leaf 1, its second leaf 2, and so on."""
    starts: Array
    """Where each tree's splits start. Its leaves start there too, plus the tree's number."""
    leaves: Array
    effects: Array
    """For each split, how it changes the expected score of the rows that stay and of those that move."""


def join_forests(forests: Sequence[Forest]) -> Forest:
    """The forest whose score is the sum of theirs."""
    sizes = np.concatenate([[0], *(np.diff(forest.starts) for forest in forests)])
    return Forest(
        np.concatenate([forest.splits for forest in forests]).astype(SPLIT),
        sizes.cumsum(),
        np.concatenate([forest.leaves for forest in forests]),
        np.concatenate([forest.effects for forest in forests]),
    )


def empty_levels(features: int, rows: int) -> Array:
    """Blocks of rows, each small enough to stay in the processor's cache, with a line for each feature."""
    width = min(_BLOCK, -(-max(rows, 1) // _LANES) * _LANES)
    return np.zeros((-(-rows // width), features, width), np.uint8)


def levels_as_matrix(levels: Array, rows: int) -> Array:
    return levels.transpose(0, 2, 1).reshape(-1, levels.shape[1])[:rows]


def matrix_as_levels(matrix: Array) -> Array:
    levels = empty_levels(matrix.shape[1], len(matrix))
    for block, start in zip(levels, range(0, len(matrix), levels.shape[2]), strict=True):
        part = matrix[start : start + levels.shape[2]]
        block[:, : len(part)] = part.T
    return levels


def predict(forest: Forest, levels: Array, rows: int) -> Array:
    """The log odds of each row."""
    scores = np.zeros((len(levels), levels.shape[2]), np.float32)
    _walk(forest, levels, np.empty(levels.shape[2], np.uint8), scores)
    return scores.ravel()[:rows]


def contributions(forest: Forest, row: Array) -> Array:
    """How far each feature moved one row's log odds, by the splits on the row's way down each tree."""
    splits, moved = forest.splits, np.zeros(len(row))
    levels = row[splits["feature"]]
    moves = np.where(levels == MISSING, splits["moves_missing"], levels > splits["threshold"]).astype(
        np.int64
    )
    starts, sizes = forest.starts[:-1], np.diff(forest.starts)
    leaf_of = np.zeros(len(starts), np.int64)
    for step in range(sizes.max(initial=0)):
        trees = np.flatnonzero(sizes > step)
        trees = trees[splits["leaf"][starts[trees] + step] == leaf_of[trees]]
        taken = starts[trees] + step
        np.add.at(moved, splits["feature"][taken], forest.effects[taken, moves[taken]])
        leaf_of[trees[moves[taken] == 1]] = step + 1
    return moved


@kernel
def write_levels(values: Array, chosen: Array, scale: Scale, first: int, line: Array, levels: Array) -> None:
    """Round the `chosen` rows of `values` into `levels`, as the features numbered from `first`."""
    low, step, width = scale.low[first:], scale.step[first:], levels.shape[2]
    for at in range(len(chosen)):
        row, block = values[chosen[at]], levels[at // width, first:]
        for feature in range(len(row)):
            level = (row[feature] - low[feature]) / step[feature] + float32(1.5)
            level = float32(1) if level < 1 else float32(LEVELS) if level > LEVELS else level
            line[feature] = np.int32(level if level == level else float32(MISSING))
        column = uint64(at % width)
        for feature in range(len(row)):
            block[feature, column] = line[feature]


@kernel
def _walk(forest: Forest, levels: Array, leaf_of: Array, scores: Array) -> None:
    for block in range(len(levels)):
        totals = scores[block]
        for tree in range(len(forest.starts) - 1):
            start = forest.starts[tree]
            for row in range(len(leaf_of)):
                leaf_of[row] = 0
            for number in range(start, forest.starts[tree + 1]):
                split = forest.splits[number]
                column, leaf, new_leaf = (
                    levels[block, split.feature],
                    split.leaf,
                    np.uint8(number - start + 1),
                )
                # Taking 1 off wraps MISSING round to 255, above every threshold.
                wrap = split.moves_missing
                threshold = np.uint8(split.threshold - wrap)
                for row in range(len(leaf_of)):
                    moves = (leaf_of[row] == leaf) & (np.uint8(column[row] - wrap) > threshold)
                    leaf_of[row] = new_leaf if moves else leaf_of[row]
            leaves = forest.leaves[start + tree :]
            for row in range(len(leaf_of)):
                totals[row] += leaves[leaf_of[row]]
