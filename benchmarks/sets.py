"""Where the labelled sets are."""

import os
import sys
from pathlib import Path

from matching import LabelledSet
from matching.files import ReadOptions, read_labels

SETS = ("pricerunner", "abt-buy", "amazon-google", "walmart-amazon", "wdc", "cameras", "grocery-il")
TRADES, OTHER_TRADES = "trades", "other-trades"
"""Invented sets in this repository: one to train on, and one that is only ever tested on."""


def set_folder(name: str) -> Path:
    if name in (TRADES, OTHER_TRADES):
        return Path(__file__).parents[1] / "data" / name
    folder = Path(os.environ.get("SHELFMATCH_DATA", ""), name)
    if not folder.is_dir():
        sys.exit(f"error: the data set {name} is missing; set SHELFMATCH_DATA to the folder that holds it")
    return folder


def read_split(name: str, split: str) -> LabelledSet:
    folder = set_folder(name)
    return read_labels(folder / f"{split}.csv", folder / "catalog.csv", ReadOptions())
