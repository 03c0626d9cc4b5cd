"""`shelfmatch dataset`: labelled pairs of names."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from workers.cli.options import (
    DEFAULT_CANDIDATES,
    ColumnOption,
    EncodingOption,
    LabelsArgument,
    LabelsCatalogOption,
    PairListingsOption,
)
from workers.cli.stopping import unwind_on_sigterm
from workers.terminal import progress_bar, say


def dataset(
    labels: LabelsArgument,
    catalog: LabelsCatalogOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write here: .csv, .tsv, .xlsx, .jsonl or .json."
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option("--rounds", "-n", metavar="N", min=0, help="Further rows for each listing.")
    ] = 10,
    hard: Annotated[
        bool, typer.Option("--hard", help="Take up to N nearest wrong products, instead of shuffling.")
    ] = False,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same shuffles.")] = 0,
    listings: PairListingsOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Write a data set of labelled pairs of names.

    Each listing is paired with its product, and then N times with the products of its category shuffled.
    A shuffle that lands on the right name is labelled 1. The columns are external_name, internal_name,
    category_label and match.
    """
    from matching import InputError
    from matching.evaluation.pairs import NamePair, hard_pairs, shuffled_pairs
    from matching.files import ReadOptions, check_not_an_input, read_labels, write_table
    from workers.cli.loading import load_matcher

    check_not_an_input(output, [labels, catalog, listings])
    labelled = read_labels(labels, catalog, ReadOptions.parse(column, encoding), listings=listings)
    if hard:
        pairs = hard_pairs(labelled, load_matcher(labelled.catalog, None, None, DEFAULT_CANDIDATES), rounds)
    else:
        without = sum(not label.right for label in labelled.labels)
        if without == len(labelled.labels):
            raise InputError(f"no listing in {labelled.name} has a product, so there is nothing to shuffle")
        if without:
            say(f"Listings with no product are left out ({without:,}); --hard gives them negatives")
        pairs = shuffled_pairs(labelled, rounds, seed)

    written: Counter[int] = Counter()
    hidden = output is None and sys.stdout.isatty()
    with unwind_on_sigterm(), progress_bar("Writing pairs", hidden=hidden) as advance:

        def counted() -> Iterator[NamePair]:
            for pair in pairs:
                written[pair.match] += 1
                advance(1)
                yield pair

        write_table(output, NamePair._fields, counted())
    say(f"{written.total():,} pairs, {written[1]:,} of them labelled 1")
