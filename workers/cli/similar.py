"""`shelfmatch similar`: comparable products, where there is no exact match."""

from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.likeness import (
    DEFAULT_ENCODER,
    EncoderOption,
    MethodOption,
    WeightOption,
    assignments,
    read_likeness,
)
from workers.cli.options import (
    CatalogOption,
    ColumnOption,
    EncodingOption,
    ModelOption,
    RulesOption,
    TableOption,
)
from workers.terminal import progress_bar, say

if TYPE_CHECKING:
    from matching import Catalog, Product


def similar(
    query: Annotated[str, typer.Argument(metavar="TITLE_OR_ID", help="A title, or the id of a product.")],
    catalog: CatalogOption,
    count: Annotated[int, typer.Option("--count", "-n", min=1, metavar="N", help="How many to list.")] = 10,
    method: MethodOption = "tfidf",
    weight: WeightOption = None,
    values: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="COLUMN=VALUE", help="A value to look for, as in price=49. Can be repeated."
        ),
    ] = None,
    output: TableOption = None,
    encoder: EncoderOption = DEFAULT_ENCODER,
    model: ModelOption = None,
    rules: RulesOption = None,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List the products that are most like a title or a product."""
    from matching import Model
    from matching.files import ReadOptions, check_not_an_input, read_catalog
    from matching.similar.likeness import columns_of
    from matching.similar.ranking import SimilarProducts
    from workers.cli.loading import load_rules
    from workers.cli.tables import show_table

    check_not_an_input(output, [catalog, model, rules])
    options = ReadOptions.parse(column, encoding)
    products = read_catalog(catalog, options)
    options.check_columns_found()
    wanted = assignments("--with", values)
    # A value that was worth giving is worth counting.
    likeness = read_likeness(count, method, [f"{name}=1" for name in wanted] + (weight or []), encoder)
    likeness.check_columns(products)
    asked = _asked(query, wanted, products)
    for name in sorted(likeness.shares.keys() - columns_of(asked).keys()):
        say(f"the query has no {name}, so that weight does not count; give one as --with {name}=VALUE")

    fusion = Model.load(model).extras.fusion if model else None
    with progress_bar("Encoding the catalog", len(products), hidden=not likeness.encoder) as advance:
        ranking = SimilarProducts(products, likeness, load_rules(rules), fusion, advance)
    [found] = ranking.rank([asked])
    shown = list(dict.fromkeys(["title", *likeness.shares]))
    rows = [
        [product_id, score, *(columns_of(products[product_id]).get(name) for name in shown)]
        for product_id, score in ((each.product_id, each.score) for each in found)
    ]
    show_table(
        output, ["product_id", "score", *shown], rows, empty="no product has anything in common with it"
    )


def _asked(query: str, wanted: dict[str, str], catalog: "Catalog") -> "Product":
    """The product with that id, or else one with that title, changed to have the `wanted` values."""
    from msgspec.structs import replace

    from matching import InputError
    from matching.messages import product_from_mapping
    from matching.similar.likeness import columns_of

    if not query.strip():
        raise InputError("the query is empty; give a title or a product's id")
    known = query in catalog
    asked = product_from_mapping(
        {"title": query} | (columns_of(catalog[query]) if known else {}) | wanted | {"id": "?"}
    )
    if "price" in wanted and asked.price is None:
        raise InputError(f"--with price={wanted['price']}: that is not a clear price; write it as 1299.00")
    if known and "price" not in wanted:
        asked = replace(asked, price=catalog[query].price, currency=catalog[query].currency)
    return replace(asked, id=query if known else "")
