"""`shelfmatch explain`: why one listing matched, or why not."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.options import (
    DEFAULT_CANDIDATES,
    CandidatesOption,
    CatalogOption,
    ColumnOption,
    EncodingOption,
    ModelOption,
    RulesOption,
)
from workers.terminal import printable, say

if TYPE_CHECKING:
    from matching import Explanation
    from matching.explanation import Span

_Field = Annotated[str | None, typer.Option(metavar="TEXT", help="The listing's field of this name.")]


def explain(
    title: Annotated[str, typer.Argument(help="The listing's title, or a whole listing as a JSON object.")],
    catalog: CatalogOption,
    brand: _Field = None,
    category: _Field = None,
    gtin: _Field = None,
    mpn: _Field = None,
    price: _Field = None,
    currency: _Field = None,
    condition: _Field = None,
    model: ModelOption = None,
    rules: RulesOption = None,
    candidates: CandidatesOption = DEFAULT_CANDIDATES,
    as_json: Annotated[bool, typer.Option("--json", help="Print the explanation as JSON.")] = False,
    column: ColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Say why a listing matched, or why not."""
    import msgspec

    from matching import InputError
    from matching.files import ReadOptions, read_catalog
    from matching.messages import listing_from_mapping
    from workers.cli.loading import load_matcher

    try:
        given = msgspec.json.decode(title, type=dict) if title.startswith('{"') else {"title": title}
    except msgspec.DecodeError as error:
        raise InputError(f"the listing starts as a JSON object but is not one: {error}") from error
    named = {"brand": brand, "category": category, "gtin": gtin, "mpn": mpn}
    named |= {"price": price, "currency": currency, "condition": condition}
    listing = listing_from_mapping({"id": "1"} | given | {name: text for name, text in named.items() if text})
    for name in listing.unreadable:
        say(f"warning: the {name} could not be read, and counts as absent")

    options = ReadOptions.parse(column, encoding)
    products = read_catalog(catalog, options)
    options.check_columns_found()
    explanation = load_matcher(products, model, rules, candidates).explain(listing)
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(explanation)).decode())
    else:
        print(*map(printable, _lines(listing.title, explanation)), sep="\n")


def _lines(title: str, explanation: "Explanation") -> Iterator[str]:
    match = explanation.match
    product_id = match.identified
    yield f"Listing  {title}"
    yield f"         {_attributes(explanation.attributes)}"
    yield f"Answer   {match.status}{f' to {product_id}' if product_id else ''} (reason: {match.reason})"
    for sentence in explanation.rules:
        yield f"         {sentence}"
    if reading := explanation.accessory:
        kind = "an accessory" if reading.log_odds > 0 else "a product"
        yield f"Reads as {kind} (log odds {reading.log_odds:+.1f}, from {reading.prior:+.1f} with no word)"
        yield f"         {'  '.join(f'{word} {effect:+.1f}' for word, effect in reading.words)}"
    for place, candidate in enumerate(explanation.candidates, 1):
        yield ""
        yield f"{place}. {candidate.product.id}  {candidate.product.title}  (score {candidate.score:.3f})"
        yield f"   {_attributes(candidate.attributes)}"
        for heading, text in (
            ("Only in the listing", _differences(candidate.listing_title)),
            ("Only in the product", _differences(candidate.product_title)),
            ("In conflict", ", ".join(candidate.conflicts)),
        ):
            if text:
                yield f"   {heading}: {text}"
        for influence in candidate.influences[: 8 if place == 1 else 3]:
            yield f"   {influence.effect:+5.1f}  {influence.description}"


def _attributes(attributes: dict[str, list[str]]) -> str:
    return "; ".join(f"{name}: {', '.join(values)}" for name, values in attributes.items()) or "no attributes"


def _differences(spans: "list[Span]") -> str:
    return " | ".join(span.text for span in spans if span.differs)
