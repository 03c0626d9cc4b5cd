"""`shelfmatch aliases`: sellers' other names for the catalog's brands."""

import json
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from workers.cli.learning.shared import SaveOption, all_listings, save_with
from workers.cli.options import CatalogOption, ColumnOption, EncodingOption, ModelOption, RulesOption
from workers.terminal import printable, say


def aliases(
    listings: Annotated[Path, typer.Argument(metavar="LISTINGS", help="Listings with a brand. No labels.")],
    catalog: CatalogOption,
    model: ModelOption = None,
    save: SaveOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Find sellers' other names for your brands, and print them with their evidence as a rules file."""
    from matching import InputError
    from matching.files import ReadOptions, check_not_an_input, read_catalog
    from matching.learning.aliases import as_synonyms, find_aliases
    from workers.cli.loading import load_model, load_rules

    check_not_an_input(save, [listings, catalog, rules])
    options, start = ReadOptions.parse(column, encoding), load_model(model)
    products = read_catalog(catalog, options)
    offers = all_listings(listings, options)
    options.check_columns_found()
    for path, items in ((catalog, products.products), (listings, offers)):
        if not any(item.brand for item in items):
            raise InputError(f"{path} has no brands; name their column with --column brand=NAME")

    found = find_aliases(products, offers, load_rules(rules))
    print("[synonyms]")
    for brand, group in groupby(found, lambda alias: alias.brand):
        print(f"{_quoted(brand)} = [")
        for alias in group:
            ground = f"name one of {alias.products:,} products" if alias.products else "start with the brand"
            print(f"    # {alias.joined:,} of {alias.listings:,} titles {ground}")
            print(f"    # such as: {' -> '.join(printable(title[:60]) for title in alias.example)}")
            print(f"    {_quoted(alias.name)},")
        print("]")
    say(f"aliases found: {len(found):,}")
    save_with(start, save, aliases=as_synonyms(found))


def _quoted(text: str) -> str:
    """A TOML string. What cannot be printed parts words as a space does, so it becomes one."""
    return json.dumps("".join(letter if letter.isprintable() else " " for letter in text), ensure_ascii=False)
