"""`shelfmatch train`: a model for your own catalog."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import ColumnOption, EncodingOption, PairListingsOption, RulesOption
from workers.cli.streaming.settings import with_settings
from workers.settings import Settings
from workers.terminal import say, status_line

if TYPE_CHECKING:
    from matching.training import Training

Addition = StrEnum("Addition", ["accessories", "machine"])
_COMPARED = ("precision", "recall", "best_f1", "recall_at_95_precision")


@with_settings
def train(
    settings: Settings,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH", help="Where to write the model.")],
    labels: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Listings with a product_id (empty: not in the catalog), labelled pairs, "
            "clustered offers, or verdicts. Can be repeated.",
        ),
    ] = None,
    from_verdicts: Annotated[
        bool, typer.Option("--from-verdicts", help="Learn from the verdicts and the catalog in Kafka.")
    ] = False,
    catalog: Annotated[
        list[Path] | None,
        typer.Option(
            envvar="SHELFMATCH_CATALOG",
            metavar="FILE",
            help="The products that the labels refer to: one file, or one for each --labels.",
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="0.99", help="Set the threshold that gives this precision on held-out products."
        ),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(
            envvar="SHELFMATCH_MODEL", metavar="PATH", help="Start from this model, not the bundled one."
        ),
    ] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from no model. It takes thousands of labels.")
    ] = False,
    learn: Annotated[
        list[Addition] | None,
        typer.Option(
            help="Also train the accessory classifier or the factorization machine. Can be repeated."
        ),
    ] = None,
    accessory_rows: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Train the accessory classifier on these, from `shelfmatch accessories`."
        ),
    ] = None,
    rules: RulesOption = None,
    listings: PairListingsOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Train a model on your labels, starting from the bundled one.

    It is checked on products left out of its training. If it does no better, the starting model is kept.
    """
    from dataclasses import replace

    from matching import InputError, training
    from matching.files import ReadOptions, check_not_an_input, read_labels
    from matching.training.accessory_rows import read_accessory_rows
    from workers.cli.loading import load_model, load_rules

    labels, catalogs = labels or [], catalog or []
    if not labels and not from_verdicts:
        raise InputError("there is nothing to learn from; give --labels FILE or --from-verdicts")
    if len(catalogs) not in (0, 1, len(labels)):
        raise InputError(f"{len(catalogs)} catalogs for {len(labels)} label files; give one, or one for each")
    check_not_an_input(output, [*labels, *catalogs, listings, accessory_rows, rules, model])
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"cannot write the model to {output}; name a file in a folder that exists")
    options, sets = ReadOptions.parse(column, encoding), []
    for number, path in enumerate(labels):
        labelled = read_labels(
            path, catalogs[number % len(catalogs)] if catalogs else None, options, listings=listings
        )
        sets.append(replace(labelled, name=f"{path.resolve().parent.name}/{path.name}"))
    if from_verdicts:
        from workers.verdicts.labels import labels_in_kafka

        sets.append(labels_in_kafka(settings))

    base = None if from_scratch else load_model(model)
    words = load_rules(rules)
    rows = read_accessory_rows(accessory_rows, options) if accessory_rows else None
    additions = training.Additions.of(sets, words, learn or (), rows)
    for labelled in sets:
        if base and labelled.name in base.trained_on:
            say(f"warning: the starting model knows {labelled.name}, so its figures will flatter it")
    with status_line() as show:
        result = training.train(
            sets, base=base, rules=words, precision=precision, additions=additions, progress=show
        )
    result.model.save(output)
    _report(result, precision)
    say(f"Wrote {output}")


def _report(result: "Training", precision: float | None) -> None:
    from matching.evaluation import FIGURES, format_share

    if result.before and result.after:
        print(f"{f'On {result.after.listings:,} held-out listings':32}{'current':>9}{'trained':>9}")
        for figure in FIGURES:
            if figure.field in _COMPARED:
                shares = [format_share(getattr(each, figure.field)) for each in (result.before, result.after)]
                print(f"{figure.name:32}{shares[0]:>9}{shares[1]:>9}")
        print(
            "The trained model is better on these products: roll it out."
            if result.improved
            else "Training showed no clear gain, so the file keeps the current model. Add more labels."
        )
    if threshold := result.threshold:
        seen = f"{threshold.right:,} of {threshold.answers:,} held-out answers were right"
        if threshold.supported:
            print(f"Threshold {threshold.value:.3f} gives a precision of {precision} or more: {seen}.")
        else:
            print(
                f"The labels are too few, or too often missed, to support a precision of {precision}: "
                f"that takes at least {threshold.answers_needed:,} held-out answers with no mistake. "
                f"The threshold is a cautious {threshold.value:.3f}, at which {seen}. "
                "It will answer far less often than the figures above, which are for the usual threshold."
            )
