"""`shelfmatch evaluate`: how good a model is on labelled listings."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import (
    ColumnOption,
    EncodingOption,
    LabelsArgument,
    LabelsCatalogOption,
    ModelOption,
    PairListingsOption,
    RulesOption,
)
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching.evaluation import Scores

_BUNDLED = "bundled"


def evaluate(
    labels: LabelsArgument,
    catalog: LabelsCatalogOption = None,
    model: ModelOption = None,
    rules: RulesOption = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="PATH", help=f"A second model to compare with, or `{_BUNDLED}`."),
    ] = None,
    related: Annotated[
        bool, typer.Option("--count-related", help="Count the product of a `related` event as an answer too.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML page with plots and mistakes.")
    ] = None,
    listings: PairListingsOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Measure a model on labelled listings.

    Use labels that the model was not trained on, or the figures will flatter it.
    """
    from msgspec.structs import asdict

    from matching.evaluation import RANKS, answer_labels
    from matching.evaluation.report import Run, render_report
    from matching.files import ReadOptions, check_not_an_input, open_output, read_labels
    from workers.cli.loading import load_matcher

    models = [model]
    if baseline:
        models.append(None if baseline == _BUNDLED else Path(baseline))
    check_not_an_input(report, [labels, catalog, listings, rules, *models])
    labelled = read_labels(labels, catalog, ReadOptions.parse(column, encoding), listings=listings)

    runs = []
    with progress_bar("Matching", len(labelled.labels) * len(models)) as advance:
        for path in models:
            matcher = load_matcher(labelled.catalog, path, rules, RANKS)
            outcomes = answer_labels(matcher, labelled.labels, related=related, advance=advance)
            runs.append(Run(path.name if path else "bundled model", matcher.version, outcomes))

    if as_json:
        figures, *others = ({"model": run.version, **asdict(run.scores)} for run in runs)
        print(json.dumps(figures | {"baseline": others[0]} if others else figures, indent=2))
    else:
        _print_figures(*(run.scores for run in runs))
    if report:
        with open_output(report) as stream:
            stream.write(render_report(labels.name, labelled.catalog, *runs).encode(errors="replace"))
        say(f"Wrote {report}")


def _print_figures(scores: "Scores", baseline: "Scores | None" = None) -> None:
    from matching.evaluation import FIGURES, format_share

    statuses = ", ".join(f"{count:,} {status}" for status, count in scores.statuses.items())
    unjudged = f", {scores.unjudged:,} that the pairs say nothing about" if scores.unjudged else ""
    print(f"Listings  {scores.listings:,}, of which {scores.with_product:,} have a product")
    print(f"Statuses  {statuses}")
    print(f"Answers   {scores.right:,} right, {scores.wrong:,} wrong{unjudged}\n")
    if baseline:
        print(f"{'':24}{'model':>9}{'baseline':>9}")
    for figure in FIGURES:
        shares = (format_share(getattr(each, figure.field)) for each in (scores, baseline) if each)
        print(f"{figure.name:24}{''.join(f'{share:>9}' for share in shares)}   {figure.meaning}")
