"""Fits trees with scikit-learn, and turns them into the arrays that serve them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from matching.compiled import Array, Records, float32
from matching.features.columns import Feature
from matching.features.layout import ALL_FEATURES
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


def fit_corrections(levels: Array, log_odds: Array, right: Array, weights: Array, growth: Growth) -> Any:
    """One Newton step of boosting on top of `log_odds`. The classifier cannot start from given scores."""
    chance = 1 / (1 + np.exp(-log_odds))
    curvature = np.maximum(chance * (1 - chance), 0.02)
    regressor = HistGradientBoostingRegressor(**growth.options(ALL_FEATURES))
    return regressor.fit(as_inputs(levels), (right - chance) / curvature, weights * curvature)


def export(estimator: Any) -> Forest:
    """scikit-learn has no public view of these trees. A test holds the export to its predictions."""
    splits: list[tuple[int, int, int, bool]] = []
    effects: list[tuple[float, float]] = []
    starts, leaves = [0, 0], [float(estimator._baseline_prediction.item())]  # A first tree with no split.
    for (predictor,) in estimator._predictors:
        nodes, values, waiting = predictor.nodes, [0.0], [(0, 0)]
        expected = _expected_values(nodes)
        while waiting:
            number, leaf = waiting.pop()
            node = nodes[number]
            if node["is_leaf"]:
                values[leaf] = node["value"]
                continue
            threshold = int(min(node["num_threshold"], LEVELS))
            splits.append((node["feature_idx"], threshold, leaf, not node["missing_go_to_left"]))
            effects.append(
                (expected[node["left"]] - expected[number], expected[node["right"]] - expected[number])
            )
            waiting += [(node["left"], leaf), (node["right"], len(values))]
            values.append(0.0)
        starts.append(len(splits))
        leaves += values
    return Forest(
        np.array(splits, SPLIT),
        np.array(starts, np.int64),
        np.array(leaves, np.float32),
        np.array(effects, np.float16).astype(np.float32).reshape(-1, 2),
    )


def _expected_values(nodes: Records) -> list[float]:
    """The mean leaf value of the training rows under each node. Children come after their parent."""
    expected: list[float] = nodes["value"].tolist()
    shape = nodes[["is_leaf", "left", "right", "count"]].tolist()
    for number, (is_leaf, left, right, count) in reversed(list(enumerate(shape))):
        if not is_leaf:
            expected[number] = (expected[left] * shape[left][3] + expected[right] * shape[right][3]) / count
    return expected
