"""The optional methods whose scores the second trees learn from."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from matching.labels import LabelledSet
from matching.learning.accessories import Accessories
from matching.learning.extras import Extras
from matching.learning.machine import Refinements
from matching.rules import Rules
from matching.training.accessory_rows import Row, fit_accessories, guess_rows
from matching.training.lessons import Lesson
from matching.training.machine import MachineFitter, titles_of
from matching.training.shortlists import FOLDS, Shortlists


class Additions(NamedTuple):
    """Each takes the place of the starting model's own, which is otherwise kept."""

    accessories: Accessories | None = None
    machine: Refinements | None = None
    """To train a factorization machine with."""

    @classmethod
    def of(
        cls,
        sets: Sequence[LabelledSet],
        rules: Rules,
        names: Collection[str],
        rows: Sequence[Row] | None = None,
    ) -> "Additions":
        """The methods in `names`. The classifier learns from `rows`, or else from guesses."""
        if rows is None and "accessories" in names:
            rows = [
                row
                for each in sets
                for row in guess_rows(each.catalog, [x.listing for x in each.labels], rules)
            ]
        return cls(
            None if rows is None else fit_accessories(rows, rules),
            Refinements() if "machine" in names else None,
        )


def add_extras(
    start: Extras, additions: Additions, lessons: Sequence[Lesson], shortlists: Shortlists
) -> Extras:
    """The extras of the new model. Their features are set in `shortlists`."""
    extras = replace(start, accessories=additions.accessories or start.accessories)
    if not (extras.has_features or additions.machine):
        return extras
    titles = titles_of(shortlists.parts)
    shortlists.extra = extras.describe(*titles)
    if additions.machine is None:
        return extras

    # A machine all but memorises its pairs, so each is scored by one that never saw its product's labels.
    fitter = MachineFitter(lessons, additions.machine)
    for fold in range(FOLDS):
        trial, held_out = (
            Extras(machine=fitter.fit(fitter.groups % FOLDS != fold)),
            shortlists.groups % FOLDS == fold,
        )
        shortlists.extra["machine_score"][held_out] = trial.describe(*titles)["machine_score"][held_out]
    return replace(extras, machine=fitter.fit(np.ones(len(fitter.right), np.bool_)))
