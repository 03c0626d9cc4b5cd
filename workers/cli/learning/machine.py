"""`shelfmatch machine`: the factorization machine on its own."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.learning.shared import TestOption, print_rankings
from workers.cli.options import ColumnOption, EncodingOption, LabelsArgument, LabelsCatalogOption, RulesOption

if TYPE_CHECKING:
    from matching.training.machine import Epoch

Refinement = StrEnum("Refinement", ["no-linear", "across-titles", "same-kind", "shared-vectors"])
_EQUIVALENTS_SHOWN = 20


def machine(
    labels: LabelsArgument,
    catalog: LabelsCatalogOption = None,
    test: TestOption = None,
    without: Annotated[
        list[Refinement] | None, typer.Option(help="Switch a refinement off, to measure it. Can be repeated.")
    ] = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Train the factorization machine alone, measure it, and list the words that it found alike.

    `shelfmatch train --learn machine` puts one in a model.
    """
    from matching.files import ReadOptions, read_labels
    from matching.learning.machine import Refinements
    from matching.training.machine_alone import Equivalent, MachineAlone
    from workers.cli.loading import load_rules
    from workers.cli.tables import show_table

    options = ReadOptions.parse(column, encoding)
    labelled = read_labels(labels, catalog, options)
    held_out = read_labels(test, labelled.catalog, options) if test else None
    refinements = Refinements(**{name.replace("-", "_"): False for name in without or ()})
    alone = MachineAlone(labelled, load_rules(rules), refinements, _print_epoch)
    print()
    equivalents = alone.equivalents()[:_EQUIVALENTS_SHOWN]
    show_table(None, Equivalent._fields, equivalents, empty="no two words stood for each other often enough")
    if held_out:
        print()
        print_rankings({"machine": alone.measure(held_out)})


def _print_epoch(epoch: "Epoch") -> None:
    train, validation = (f"loss {fit.loss:.3f}, F1 {fit.f1:.3f}" for fit in (epoch.train, epoch.validation))
    print(f"epoch {epoch.number:2}   train: {train}   validation: {validation}", flush=True)
