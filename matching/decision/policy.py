"""The rules and the model's threshold, resolved for each block of one catalog."""

import logging

import numpy as np

from matching.catalog import Catalog
from matching.compiled import Records
from matching.model.model import Model
from matching.rules import Rules
from matching.text import marks

PRIMARY = (
    *("brand", "model", "edition", "gtin", "accessory", "condition", "wording", "amount"),
    *("mass", "volume", "pack", "pieces", "storage", "length", "dose", "seats", "duration"),
    *("colour", "flavour", "formula", "size", "gender", "year"),
    *("material", "form", "finish", "position", "fitting", "variant"),
)
REVIEW_THRESHOLD = 0.2
MAX_PRICE_RATIO = 4.0

DURABLE, BY_TITLE, CONSUMABLE = -1, 0, 1
POLICY = np.dtype(
    [
        ("primary", np.int64),
        ("match_threshold", np.float32),
        ("review_threshold", np.float32),
        ("max_price_ratio", np.float32),
        ("consumable", np.int32),
    ]
)


def policies(catalog: Catalog, rules: Rules, model: Model) -> Records:
    for category in rules.categories:
        if category not in catalog.blocks and len(catalog):
            logging.getLogger("matching").warning(
                "The rules name the category %r, which has no product.", category
            )
    return np.array([_policy(block, rules, model) for block in catalog.blocks], POLICY)


def primary_marks(rules: Rules, block: str) -> int:
    return sum({marks.ATTRIBUTES[name] for name in rules.setting(block, "primary", PRIMARY)})


def _policy(block: str, rules: Rules, model: Model) -> tuple[int, float, float, float, int]:
    match_threshold = rules.setting(block, "match_threshold", model.threshold)
    consumable: bool | None = rules.setting(block, "consumable", None)
    return (
        primary_marks(rules, block),
        match_threshold,
        min(rules.setting(block, "review_threshold", REVIEW_THRESHOLD), match_threshold),
        rules.setting(block, "max_price_ratio", MAX_PRICE_RATIO),
        BY_TITLE if consumable is None else CONSUMABLE if consumable else DURABLE,
    )
