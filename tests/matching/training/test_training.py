import random
from dataclasses import replace

import pytest

from matching import Candidate, InputError, Label, LabelledSet, Listing, Match, Matcher, Model
from matching.evaluation import RANKS, Outcome, answer_labels, measure
from matching.files import read_labels
from matching.training import train
from matching.training.adaptation import with_routes
from matching.training.groups import group_of, with_families
from matching.training.thresholds import keep_precision, pick_threshold


def labelled(data_folder, name):
    return read_labels(data_folder / name / "train.csv", data_folder / name / "catalog.csv")


def best_f1(model, known):
    return measure(answer_labels(Matcher(known.catalog, model, candidates=RANKS), known.labels)).best_f1


def test_labels_improve_the_bundled_model_on_a_new_kind_of_catalog(data_folder):
    foods = labelled(data_folder, "foods")
    result = train([foods], base=Model.bundled())
    assert result.improved
    assert result.after.best_f1 > result.before.best_f1


def test_training_from_scratch_repeats_exactly(data_folder):
    known = labelled(data_folder, "abt-buy")
    half, rest = replace(known, labels=known.labels[:300]), replace(known, labels=known.labels[300:])
    first, second = (train([half], base=None).model for _ in range(2))
    assert first.digest == second.digest
    assert best_f1(first, rest) > 0.85


def test_a_handful_of_labels_does_no_harm(catalog):
    labels = [Label(Listing("Solano Olive Oil 750ml"), frozenset({"oil"})), Label(Listing("Garden gnome"))]
    result = train([LabelledSet("few", catalog, labels)], base=Model.bundled(), precision=0.99)
    assert not result.improved
    assert result.model.second is Model.bundled().second
    assert not result.threshold.supported
    assert result.model.threshold >= 0.99


def test_labels_that_name_no_product_are_refused(catalog):
    with pytest.raises(InputError, match="nothing to learn"):
        train([LabelledSet("none", catalog, [Label(Listing("Garden gnome"))])], base=Model.bundled())


def calibrated_outcomes(count, seed):
    draw, outcomes = random.Random(seed), []
    for _ in range(count):
        confidence = round(1 - draw.random() ** 4 / 2, 4)
        label = Label(Listing("x"), frozenset({"p"} if draw.random() < confidence else ()))
        outcomes.append(
            Outcome.of(label, Match("matched", "p", confidence, "model", [Candidate("p", confidence)]))
        )
    return outcomes


def test_the_threshold_gives_the_precision_on_new_listings():
    threshold = pick_threshold(calibrated_outcomes(5000, 0), 0.97, 0.9)
    fresh = [
        o.answer_is_right for o in calibrated_outcomes(20_000, 1) if o.match.confidence >= threshold.value
    ]
    assert threshold.supported
    assert 0.97 <= sum(fresh) / len(fresh) < 0.985


def test_pairs_that_link_two_ids_keep_them_in_one_fold(catalog):
    rights = [{"drill"}, {"drill", "tab"}, {"tab"}, {"oil"}]
    labels = [Label(Listing("x"), frozenset(right), complete=False) for right in rights]
    first, second, third, other = map(group_of, with_families(LabelledSet("pairs", catalog, labels)).labels)
    assert first == second == third != other


def test_more_answers_are_allowed_only_where_the_labels_show_their_precision():
    def above(threshold, outcomes):
        return [outcome for outcome in outcomes if outcome.match.confidence >= threshold]

    many, few = above(0.89, calibrated_outcomes(20_000, 0)), above(0.89, calibrated_outcomes(100, 0))
    assert keep_precision(many, many[:2000], 0.89) == 0.89
    assert keep_precision(few, few, 0.89) == 0.89
    cautious = [outcome for outcome in few if outcome.answer_is_right][:55]
    raised = keep_precision(few, cautious, 0.89)
    assert len(above(raised, few)) <= 55 < len(above(raised - 0.005, few))
    kept = [outcome.answer_is_right for outcome in above(keep_precision(many, cautious, 0.89), many)]
    assert len(cautious) < len(kept) < len(many) and sum(kept) / len(kept) >= 0.98


def test_only_sellers_own_categories_get_a_route(catalog):
    def routes(*categories):
        labels = [Label(Listing("oil", category=name), frozenset(["oil"])) for name in categories]
        table = with_routes(Model.bundled(), [LabelledSet("own", catalog, labels)]).extras.categories
        return table and {name: list(route.blocks) for name, route in table.routes.items()}

    assert routes("Oils", "Pantry", None) == {"oils": ["pantry"]}
    assert routes("Pantry", None) is None
