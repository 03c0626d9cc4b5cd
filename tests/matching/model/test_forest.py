import numpy as np

from matching.features.columns import EITHER, HELPS, Feature
from matching.model.forest import contributions, join_forests, matrix_as_levels, predict
from matching.training.trees import Growth, as_inputs, export, fit_classifier


def fitted():
    random = np.random.default_rng(0)
    levels = random.integers(1, 255, (3001, 6)).astype(np.uint8)
    levels[random.random(levels.shape) < 0.2] = 0
    signal = levels[:, 0] / 100 - (levels[:, 1] == 0) + (levels[:, 2] > 200) * (levels[:, 3] < 90)
    right = signal + random.normal(0, 0.3, len(levels)) > 1
    features = [Feature("", HELPS, "")] + [Feature("", EITHER, "")] * 5
    return levels, fit_classifier(levels, right, np.ones(len(levels)), features, Growth(30, 20, 0.2, 5))


def test_exported_trees_predict_as_scikit_learn_does():
    levels, classifier = fitted()
    forest, expected = export(classifier), classifier.decision_function(as_inputs(levels))
    blocks = matrix_as_levels(levels)
    np.testing.assert_allclose(predict(forest, blocks, len(levels)), expected, atol=1e-4)
    np.testing.assert_allclose(
        predict(join_forests([forest, forest]), blocks, len(levels)), 2 * expected, atol=1e-4
    )


def test_contributions_add_up_to_the_score():
    levels, classifier = fitted()
    scores, forest = classifier.decision_function(as_inputs(levels)), export(classifier)
    totals = [contributions(forest, row).sum() for row in levels[:20]]
    np.testing.assert_allclose(totals, scores[:20] - scores.mean(), atol=0.02)
