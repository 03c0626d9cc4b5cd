from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace

from matching import Catalog, Label, LabelledSet, Listing, Model, Product, Rules
from matching.learning.extras import Extras
from matching.learning.machine import Machine, Refinements, row_count
from matching.learning.title_words import title_words
from matching.retrieval.shelf import Shelf
from matching.retrieval.vectors import parse_texts
from matching.training import Additions
from matching.training.additions import add_extras
from matching.training.lessons import lesson
from matching.training.machine import EPOCHS, titles_of
from matching.training.machine_alone import MachineAlone
from matching.training.shortlists import Shortlists

RULES = Rules.default()
GERMAN = {"black": "schwarz", "white": "weiss", "red": "rot", "green": "grün"}
SWITCHES = [Refinements(*switches) for switches in product([True, False], repeat=4)]


def words(*titles):
    return title_words(parse_texts(titles, RULES))


def kettles(models):
    catalog = Catalog(
        Product(f"{n} {colour}", f"Talo K{n} kettle {colour}") for n in range(100, 170) for colour in GERMAN
    )
    labels = [
        Label(Listing(f"Talo K{n} kettle {german}"), frozenset([f"{n} {colour}"]))
        for n in models
        for colour, german in GERMAN.items()
    ]
    return LabelledSet("kettles", catalog, labels)


def random_machine(refinements):
    random, rows = np.random.default_rng(0), row_count(0, refinements)
    linear = random.normal(size=(rows, 2)) * (not refinements.no_linear)
    arrays = (random.normal(size=(rows, 6)), linear, np.array([0.3]))
    return Machine(refinements, np.zeros(0, np.uint32), *(array.astype(np.float32) for array in arrays))


@pytest.mark.parametrize("refinements", SWITCHES)
def test_the_score_is_the_sum_over_pairs_of_words_and_a_step_follows_its_gradient(refinements):
    machine = random_machine(refinements)
    titles = words("Talo K20 kettle black 1.5 l"), words("Talo kettle white")
    sides = machine.sides(*titles)
    inputs = [
        (number, row, kind, len(side.rows) ** -0.5)
        for number, side in enumerate(sides)
        for row, kind in zip(side.rows, titles[number].words["kind"], strict=True)
    ]
    gradient = np.zeros_like(machine.vectors)
    expected = 0.3 + sum(value * machine.linear[row, side] for side, row, _, value in inputs)
    for (side, row, kind, value), (side_2, row_2, kind_2, value_2) in combinations(inputs, 2):
        if (side != side_2 or not refinements.across_titles) and (
            kind == kind_2 or not refinements.same_kind
        ):
            expected += value * value_2 * machine.vectors[row] @ machine.vectors[row_2]
            gradient[row] += value * value_2 * machine.vectors[row_2]
            gradient[row_2] += value * value_2 * machine.vectors[row]
    assert machine.log_odds(*titles)[0] == pytest.approx(expected, abs=1e-4)
    assert (sides[0].rows[0] == sides[1].rows[0]) == refinements.shared_vectors

    before, right = machine.vectors.copy(), expected < 0
    machine.run(sides, np.arange(1), np.array([right]), 0.001)
    push = 0.001 * (right - 1 / (1 + np.exp(-expected)))
    np.testing.assert_allclose(machine.vectors - before, push * gradient, atol=1e-5)
    assert machine.linear.any() != refinements.no_linear


def test_it_learns_that_schwarz_is_black():
    epochs = []
    alone = MachineAlone(kettles(range(100, 160)), RULES, Refinements(), epochs.append)
    assert len(epochs) == EPOCHS
    assert epochs[-1].validation.loss < epochs[0].validation.loss
    assert ("schwarz", "black") in [found[:2] for found in alone.equivalents()]
    assert alone.measure(kettles(range(160, 170))).top_1 > 0.9
    scores = alone.machine.log_odds(words(*["schwarz"] * 4), words(*GERMAN))
    assert scores.argmax() == 0


def test_the_trees_get_scores_from_machines_that_did_not_see_the_answer():
    random, model = np.random.default_rng(0), Model.bundled()
    twins = kettles(range(100, 170))
    # Nothing but memory can tell which colour these are.
    labels = [
        Label(
            Listing(f"Talo K{n} kettle {''.join(random.choice(list('bcdfgh'), 9))}"),
            frozenset([f"{n} {colour}"]),
        )
        for n in range(100, 170)
        for colour in GERMAN
    ]
    lessons = [lesson(Shelf(twins.catalog, RULES), labels)]
    shortlists = Shortlists(lessons, model.scale, model.first)
    extras = add_extras(Extras(), Additions(machine=Refinements()), lessons, shortlists)

    def lead(scores):
        return scores[shortlists.right == 1].mean() - scores[shortlists.right == 0].mean()

    remembered = extras.describe(*titles_of(shortlists.parts))["machine_score"]
    assert lead(shortlists.extra["machine_score"]) < 0.2 * lead(remembered)


def test_arrays_that_do_not_fit_are_refused():
    machine = random_machine(Refinements())
    with pytest.raises(ValueError, match="do not fit"):
        replace(machine, vectors=machine.vectors[:-1])
