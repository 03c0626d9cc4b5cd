"""Fits the fusion of TF-IDF and a sentence encoder on labels."""

from collections.abc import Callable
from random import Random

import numpy as np

from matching.errors import InputError
from matching.labels import LabelledSet
from matching.rules import Rules
from matching.similar.encoder import Encoder
from matching.similar.fusion import Fusion
from matching.similar.measures import EmbeddingCosine, TermCosine

_MOST_LABELS, _MOST_SCORES = 2000, 50_000_000
"""Two numbers need no more labels than this, and a large catalog leaves room for fewer."""


def fit_fusion(
    labelled: LabelledSet, encoder: Encoder, rules: Rules, advance: Callable[[int], None] = lambda steps: None
) -> Fusion:
    catalog = labelled.catalog
    labels = [label for label in labelled.labels if any(map(catalog.__contains__, label.right))]
    if not labels:
        raise InputError("no label names a product, so there is nothing to fit; add some that do")
    labels = Random(0).sample(labels, min(len(labels), _MOST_LABELS, _MOST_SCORES // len(catalog) + 1))
    titles, asked = (
        [product.title.strip() for product in catalog],
        [label.listing.title.strip() for label in labels],
    )
    right = np.zeros((len(labels), len(catalog)), np.bool_)
    for at, label in enumerate(labels):
        right[at, [catalog.rows[product_id] for product_id in label.right if product_id in catalog]] = True
    x, y = TermCosine(titles, rules)(asked), EmbeddingCosine(titles, encoder, advance)(asked)
    return best_fusion(x, y, right, encoder.digest)


def best_fusion(x: np.ndarray, y: np.ndarray, right: np.ndarray, encoder: str) -> Fusion:
    """The form and weights with the best NDCG. Each array has a row per listing and a column per product."""

    def gain(fusion: Fusion) -> float:
        scores = fusion(x, y)
        best_right = np.where(right, scores, -1).max(axis=1, keepdims=True)
        ahead = ((scores >= best_right) & ~right).sum(axis=1)
        return float((1 / np.log2(ahead + 2)).mean())

    shares = [step / 20 for step in range(21)]
    linear, log = [Fusion("linear", a, encoder) for a in shares], [Fusion("log", a, encoder) for a in shares]
    return max(linear + log, key=gain)
