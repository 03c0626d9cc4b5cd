"""The model, rules and verdicts that a command was given."""

from pathlib import Path

from matching import Catalog, Likeness, Matcher, Model, Rules
from matching.files import ReadOptions, read_verdicts
from matching.verdicts import Verdicts
from workers.terminal import say


def load_model(path: Path | None) -> Model:
    return Model.load(path) if path else Model.bundled()


def load_rules(path: Path | None) -> Rules:
    return Rules.load(path) if path else Rules.default()


def load_matcher(
    catalog: Catalog, model: Path | None, rules: Path | None, candidates: int, similar: Likeness | None = None
) -> Matcher:
    return Matcher(catalog, load_model(model), load_rules(rules), candidates=candidates, similar=similar)


def load_verdicts(path: Path, catalog: Catalog, options: ReadOptions) -> Verdicts:
    verdicts = read_verdicts(path, options)
    report_unknown_products(verdicts, catalog)
    return verdicts


def report_unknown_products(verdicts: Verdicts, catalog: Catalog) -> None:
    settled = (verdict.standing.product_id for verdict in verdicts.values())
    if unknown := [product_id for product_id in settled if product_id and product_id not in catalog]:
        say(
            f"{len(unknown):,} of the verdicts name a product that is not in the catalog, such as "
            f"{unknown[0]!r:.60}; their listings go to review"
        )
