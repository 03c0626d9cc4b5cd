"""F1 on the papers' own pair splits, with a model trained on that split's training pairs alone."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score, precision_recall_curve

from benchmarks.sets import set_folder
from benchmarks.timing import print_table
from matching import LabelledSet, Model, Rules
from matching.compiled import Array
from matching.files import read_labels
from matching.model.scoring import score
from matching.retrieval.shelf import Shelf
from matching.training import train
from matching.training.lessons import UNKNOWN, lesson

SPLITS = ("abt-buy", "amazon-google", "walmart-amazon", "wdc")


def run() -> None:
    print_table("Published pairs", ("Split", "Validation F1", "Test F1"), map(_measure, SPLITS))


def _measure(name: str) -> list[str]:
    model = train([read_pairs(name, "train")], base=None).model
    threshold, validation = best_threshold(*judge(model, read_pairs(name, "valid")))
    right, scores = judge(model, read_pairs(name, "test"))
    return [name, f"{100 * validation:.1f}", f"{100 * f1_score(right, scores >= threshold):.1f}"]


def read_pairs(name: str, split: str) -> LabelledSet:
    folder = set_folder("published-pairs") / name
    pairs = read_labels(
        folder / f"pairs-{split}.csv", folder / "catalog.csv", listings=folder / "listings.csv"
    )
    if name != "wdc":
        return pairs
    # Both of its tables hold the same offers.
    return replace(pairs, labels=[replace(label, itself=label.listing.id) for label in pairs.labels])


def judge(model: Model, pairs: LabelledSet) -> tuple[Array, Array]:
    """Each labelled pair's truth and score. Retrieved products are its rivals, which the papers lacked."""
    asked = lesson(Shelf(pairs.catalog, Rules.default()), pairs.labels)
    score(model, asked.comparison)
    known = asked.truth != UNKNOWN
    return asked.truth[known], asked.comparison.pairs["score"][known]


def best_threshold(right: Array, scores: Array) -> tuple[float, float]:
    precision, recall, thresholds = precision_recall_curve(right, scores)
    f1 = (2 * precision * recall / np.maximum(precision + recall, 1e-9))[:-1]
    return float(thresholds[f1.argmax()]), float(f1.max())
