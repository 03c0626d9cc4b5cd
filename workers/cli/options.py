"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_CANDIDATES = 3

CatalogOption = Annotated[
    Path,
    typer.Option(
        "--catalog",
        envvar="SHELFMATCH_CATALOG",
        metavar="FILE",
        help="Your products, with an id and a title each: CSV, TSV, JSON Lines, JSON or xlsx.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model", envvar="SHELFMATCH_MODEL", metavar="PATH", help="A trained model, not the bundled one."
    ),
]
RulesOption = Annotated[
    Path | None,
    typer.Option(
        "--rules",
        envvar="SHELFMATCH_RULES",
        metavar="FILE",
        help="A TOML file of thresholds, primary attributes and synonyms.",
    ),
]
VerdictsOption = Annotated[
    Path | None,
    typer.Option(
        "--verdicts",
        metavar="FILE",
        help="A file of people's decisions, which overrule the model.",
    ),
]
CandidatesOption = Annotated[
    int,
    typer.Option(
        "--candidates",
        envvar="SHELFMATCH_CANDIDATES",
        metavar="N",
        min=1,
        max=50,
        help="How many of the best products each event lists.",
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="Read a field from a column with another name, as in title=Bezeichnung. Can be repeated.",
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        envvar="SHELFMATCH_ENCODING",
        metavar="NAME",
        help="For text that is not Unicode: cp1252 for every file, or catalog=cp1252 or listings=cp1252.",
    ),
]
TableOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write a .csv, .tsv, .xlsx or .json file; - for CSV on stdout."
    ),
]
LabelsArgument = Annotated[
    Path,
    typer.Argument(
        metavar="LABELS",
        help="Listings with a product_id (empty: not in the catalog), labelled pairs, or clustered offers.",
    ),
]
LabelsCatalogOption = Annotated[
    Path | None,
    typer.Option(
        "--catalog",
        envvar="SHELFMATCH_CATALOG",
        metavar="FILE",
        help="The products that the labels refer to. Pairs of names and clustered offers need none.",
    ),
]
PairListingsOption = Annotated[
    Path | None,
    typer.Option("--listings", metavar="FILE", help="The listings that labelled pairs of ids refer to."),
]
StrictOption = Annotated[
    bool, typer.Option("--strict", help="Stop at the first bad row, instead of reporting it and going on.")
]


def is_catalog_named(catalog: Path | None) -> bool:
    """Whether it was given to this command. One that is set for every command does not ask for files."""
    return catalog is not None and catalog != Path(os.environ.get("SHELFMATCH_CATALOG", ""))
