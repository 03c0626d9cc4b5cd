"""`shelfmatch categories`: where the sellers' categories lead in the catalog."""

from pathlib import Path
from typing import Annotated

import typer

from workers.cli.learning.shared import SaveOption, all_listings, save_with
from workers.cli.options import (
    CatalogOption,
    ColumnOption,
    EncodingOption,
    ModelOption,
    RulesOption,
    TableOption,
)


def categories(
    catalog: CatalogOption,
    listings: Annotated[
        Path | None, typer.Argument(metavar="[LISTINGS]", help="Learn from the confident matches of these.")
    ] = None,
    labels: Annotated[Path | None, typer.Option(metavar="FILE", help="Learn from these labels.")] = None,
    model: ModelOption = None,
    save: SaveOption = None,
    output: TableOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Learn which of your categories and products each seller's category leads to, and print the mapping.

    With neither listings nor labels, it prints the mapping that --model holds.
    """
    from matching import InputError, Matcher
    from matching.files import ReadOptions, check_not_an_input, read_catalog, read_labels
    from matching.learning.categories import CategoryTable
    from workers.cli.loading import load_model, load_rules
    from workers.cli.tables import show_table

    check_not_an_input(output, [catalog, listings, labels, rules, model])
    check_not_an_input(save, [catalog, listings, labels, rules])
    options, start = ReadOptions.parse(column, encoding), load_model(model)
    products = read_catalog(catalog, options)
    matches: list[tuple[str | None, str]] = []
    if listings:
        offers = all_listings(listings, options)
        answers = Matcher(products, start, load_rules(rules)).match(offers)
        pairs = zip(offers, answers, strict=True)
        matches += [(offer.category, match.product_id) for offer, match in pairs if match.product_id]
    if labels:
        known = read_labels(labels, products, options).labels
        matches += [(label.listing.category, product_id) for label in known for product_id in label.right]
    options.check_columns_found()

    table = CategoryTable.fit(products, matches) if listings or labels else start.extras.categories
    if table is None:
        raise InputError("the model holds no mapping; give listings or --labels to learn one from")
    if not table.routes:
        raise InputError(
            "no listing has both a category and a product, so there is nothing to learn; give more"
        )
    rows = [
        (
            name,
            route.matches,
            size,
            len(route.products),
            ", ".join(f"{b or '(none)'} ({n})" for b, n in route.blocks.items()),
        )
        for (name, route), size in zip(table.routes.items(), table.sizes(products), strict=True)
    ]
    header = ("seller_category", "matches", "products_in_scope", "single_products", "categories")
    show_table(output, header, sorted(rows, key=lambda row: -row[1]))
    save_with(start, save, categories=table)
