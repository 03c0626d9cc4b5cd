"""Fits trees with scikit-learn, and turns them into the arrays that serve them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from matching.compiled import Array, float32
from matching.features.columns import Feature
from matching.model.forest import LEVELS, MISSING, SPLIT, Forest, Scale


class Growth(NamedTuple):
    trees: int
    leaves: int
    learning_rate: float
    min_leaf: int = 40

    def options(self, features: Sequence[Feature]) -> dict[str, Any]:
        return {
            "max_iter": self.trees,
            "max_leaf_nodes": self.leaves,
            "learning_rate": self.learning_rate,
            "min_samples_leaf": self.min_leaf,
            "l2_regularization": 10.0,
            "max_features": 0.3,
            "monotonic_cst": [feature.direction for feature in features],
            "early_stopping": False,
            "random_state": 0,
        }


def fit_scale(values: Array) -> Scale:
    """Spread the levels over each column's range, less its rare extremes."""
    low, high = np.zeros(values.shape[1], np.float32), np.ones(values.shape[1], np.float32)
    for feature, column in enumerate(values.T):
        known = column[~np.isnan(column)]
        if len(known):
            low[feature], high[feature] = np.quantile(known, [0.0005, 0.9995])
    return Scale(low, np.maximum(high - low, 1) / float32(LEVELS - 1))


def as_inputs(levels: Array) -> Array:
    inputs = np.where(levels == MISSING, np.nan, levels)
    inputs[:, np.isnan(inputs).all(axis=0)] = 0  # scikit-learn cannot bin a column with no value.
    return inputs


def fit_classifier(
    levels: Array, right: Array, weights: Array, features: Sequence[Feature], growth: Growth
) -> Any:
    return HistGradientBoostingClassifier(**growth.options(features)).fit(as_inputs(levels), right, weights)


def export(estimator: Any) -> Forest:
    """scikit-learn has no public view of these trees. A test holds the export to its predictions."""
    splits: list[tuple[int, int, int, bool]] = []
    starts, leaves = [0, 0], [float(estimator._baseline_prediction.item())]  # A first tree with no split.
    for (predictor,) in estimator._predictors:
        nodes, values, waiting = predictor.nodes, [0.0], [(0, 0)]
        while waiting:
            number, leaf = waiting.pop()
            node = nodes[number]
            if node["is_leaf"]:
                values[leaf] = node["value"]
                continue
            threshold = int(min(node["num_threshold"], LEVELS))
            splits.append((node["feature_idx"], threshold, leaf, not node["missing_go_to_left"]))
            waiting += [(node["left"], leaf), (node["right"], len(values))]
            values.append(0.0)
        starts.append(len(splits))
        leaves += values
    return Forest(np.array(splits, SPLIT), np.array(starts, np.int64), np.array(leaves, np.float32))
