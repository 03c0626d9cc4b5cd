"""What the learning commands have in common."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from workers.terminal import say

if TYPE_CHECKING:
    from matching import Listing, Model
    from matching.evaluation import Scores
    from matching.files import ReadOptions

SaveOption = Annotated[
    Path | None,
    typer.Option(
        "--save", metavar="PATH", help="Write --model, or the bundled model, with this added to it."
    ),
]
TestOption = Annotated[
    Path | None,
    typer.Option("--test", metavar="FILE", help="Other labels for the same catalog, to measure on."),
]


def all_listings(path: Path, options: "ReadOptions") -> "list[Listing]":
    from matching.files import read_listings

    return list(read_listings(path, options, on_bad_row=lambda error: say(f"skipped {error}")))


def save_with(model: "Model", path: Path | None, **learned: Any) -> None:
    if path:
        model.with_extras(**learned).save(path)
        say(f"Wrote {path}")


def print_rankings(scores: "Mapping[str, Scores]") -> None:
    from matching.evaluation import FIGURES, format_share
    from matching.evaluation.rankings import RANKING_FIGURES
    from workers.cli.tables import show_table

    figures = [figure for figure in FIGURES if figure.field in RANKING_FIGURES]
    rows = [[name, *(format_share(getattr(each, f.field)) for f in figures)] for name, each in scores.items()]
    show_table(None, ["", *(figure.name for figure in figures)], rows)
