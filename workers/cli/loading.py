"""What the commands that match on their own have in common."""

from pathlib import Path

from matching import Catalog, Likeness, Matcher, Model, Rules
from matching.files import ReadOptions, read_verdicts
from matching.verdicts import Verdicts
from workers.terminal import say


def load_matcher(
    catalog: Catalog, model: Path | None, rules: Path | None, candidates: int, similar: Likeness | None = None
) -> Matcher:
    return Matcher(
        catalog,
        Model.load(model) if model else None,
        Rules.load(rules) if rules else None,
        candidates=candidates,
        similar=similar,
    )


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
