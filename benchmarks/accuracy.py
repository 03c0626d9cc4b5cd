"""Accuracy on the test splits: of the bundled model, and of models that never saw the set."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.sets import OTHER_TRADES, SETS, TRADES, read_split
from benchmarks.timing import print_table
from matching import LabelledSet, Matcher, Model
from matching.evaluation import RANKS, Scores, answer_labels, format_share, measure
from matching.training import train

FEW_LABELS = 200
_MODELS = Path("build", "left-out")


def run_bundled(names: Sequence[str]) -> None:
    _print_scores(
        "The bundled model", {name: _test(Model.bundled(), name) for name in (*names, OTHER_TRADES)}
    )


def run_left_out(names: Sequence[str]) -> None:
    _print_scores("Each set left out of training", {name: _test(left_out(name), name) for name in names})
    adapted = {name: train([_few_labels(name)], base=left_out(name)).model for name in names}
    _print_scores(
        f"The same, with {FEW_LABELS} of its labels", {name: _test(adapted[name], name) for name in names}
    )


def left_out(name: str) -> Model:
    """A model trained as the bundled one is, on the other sets. It is kept for as long as that one is."""
    path = _MODELS / Model.bundled().digest.hex()[:8] / f"{name}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        others = [read_split(other, "train") for other in (*SETS, TRADES) if other != name]
        train(others, base=None).model.save(path)
    return Model.load(path)


def _few_labels(name: str) -> LabelledSet:
    labelled = read_split(name, "train")
    return replace(labelled, labels=Random(0).sample(labelled.labels, FEW_LABELS))


def _test(model: Model, name: str) -> Scores:
    test = read_split(name, "test")
    # The labels of `cameras` count bundles and refurbished units as the product.
    return measure(
        answer_labels(Matcher(test.catalog, model, candidates=RANKS), test.labels, related=name == "cameras")
    )


def _print_scores(title: str, scores: dict[str, Scores]) -> None:
    figures = (("Best F1", "best_f1"), ("Precision", "precision"), ("Recall", "recall"))
    rows = (
        [name, *(format_share(getattr(each, field)) for each in scores.values())] for name, field in figures
    )
    print_table(title, ["", *scores], rows)
