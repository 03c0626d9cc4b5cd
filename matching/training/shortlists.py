"""The shortlisted pairs of several lessons as one table: the rows that the second trees learn from."""

from collections.abc import Sequence

import numpy as np

from matching.compiled import Array, Records
from matching.features.rivals import describe_rivals, shortlist
from matching.features.word_weights import LEARNED_ROW, WordKeys, WordWeights, describe_learned, word_keys
from matching.learning.extras import no_features
from matching.model.forest import Forest, Scale, levels_as_matrix
from matching.model.scoring import levels_of, set_first_scores
from matching.training.lessons import UNKNOWN, Lesson
from matching.training.words import WordFitter

FOLDS = 5


class Shortlists:
    def __init__(self, lessons: Sequence[Lesson], scale: Scale, first: Forest) -> None:
        self.parts: list[tuple[Lesson, Array]] = []
        rivals, keys = [], []
        for lesson in lessons:
            set_first_scores(scale, first, lesson.comparison)
            chosen = shortlist(lesson.comparison)
            chosen = chosen[lesson.truth[chosen] != UNKNOWN]
            self.parts.append((lesson, chosen))
            rivals.append(describe_rivals(lesson.comparison, chosen))
            keys.append(word_keys(lesson.comparison, chosen))

        self.rivals = np.concatenate(rivals)
        self.lesson = np.repeat(np.arange(len(lessons)), [len(rows) for rows in rivals])
        self.right = np.concatenate([lesson.truth[chosen] for lesson, chosen in self.parts])
        self.groups = np.concatenate([lesson.groups[chosen] for lesson, chosen in self.parts])
        self.weights = np.array([lesson.weight for lesson in lessons])[self.lesson]
        self.extra = no_features(len(self.right))
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in keys)])
        self._keys = WordKeys(np.concatenate([part.keys for part in keys]), sizes.cumsum())

    def word_fitter(self, start: WordWeights) -> WordFitter:
        log_odds = self.rivals["first_score"] + self.learned(start)["learned_words"]
        groups = np.unique(self.groups, return_inverse=True)[1]
        return WordFitter(self._keys, log_odds, self.right, np.minimum(self.weights, 1), groups)

    def learned(self, words: WordWeights) -> Records:
        return describe_learned(self._keys, words)

    def learned_out_of_fold(self, fitter: WordFitter, start: WordWeights) -> Records:
        """Each pair's word features from other products' labels, or the trees would trust them too much."""
        rows = np.zeros(len(self.right), LEARNED_ROW)
        for fold in range(FOLDS):
            held_out = self.groups % FOLDS == fold
            rows[held_out] = self.learned(fitter.fit(np.flatnonzero(~held_out), start))[held_out]
        return rows

    def levels(self, scale: Scale, learned: Records) -> Array:
        """A row of all features' levels for each pair."""
        matrices = []
        for number, (lesson, chosen) in enumerate(self.parts):
            context = [rows[self.lesson == number] for rows in (self.rivals, learned, self.extra)]
            matrices.append(
                levels_as_matrix(levels_of(scale, lesson.comparison, chosen, context), len(chosen))
            )
        return np.concatenate(matrices)
